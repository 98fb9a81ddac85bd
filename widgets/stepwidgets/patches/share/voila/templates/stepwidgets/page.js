// This script adjusts Voila's page settings before Voila's own script reads them.
{
  const node = document.getElementById("jupyter-config-data");
  // Null selects the MathJax that Voila bundles. Inside a Jupyter server the default is a CDN's.
  const config = { ...JSON.parse(node.textContent), fullMathjaxUrl: null, mathjaxConfig: null };
  // Extensions for Jupyter's own applications slow the page, and some break it. Any other extension may provide
  // widgets.
  const unwanted = /^(@jupyter(-notebook|-server|hub|lab|lite)?\/|@voila-dashboards\/jupyterlab-preview$|jupyterlab_pygments$)/;
  config.federated_extensions = config.federated_extensions.filter(({ name }) => !unwanted.test(name));
  // The token is the server's password. The page has it in its settings, so the address need not show it.
  const address = new URL(location.href);
  if (address.searchParams.has("token")) {
    address.searchParams.delete("token");
    history.replaceState(history.state, "", address);
  }
  // Follow the system's light or dark setting, unless the address asks for a theme. Links then keep that theme.
  const theme = new URLSearchParams(location.search).get("theme");
  const dark = theme ? /dark/i.test(theme) : matchMedia("(prefers-color-scheme: dark)").matches;
  config.jupyterLabTheme = dark ? "JupyterLab Dark" : "JupyterLab Light";
  Object.assign(document.body.dataset, { jpThemeLight: !dark, jpThemeName: config.jupyterLabTheme });
  const keepTheme = ({ target }) => {
    const link = target.closest?.("a[href]");
    if (link?.origin === location.origin) link.search = new URLSearchParams({ theme });
  };
  if (theme) for (const type of ["pointerdown", "focusin", "click"]) addEventListener(type, keepTheme, true);
  // An embedded lesson fills the page once it has loaded. Until then, the text is hidden.
  if (new URLSearchParams(location.search).has("embed")) document.body.classList.add("sw-to-embed");
  // A Jupyter server caches the path of a theme's file by name alone, for Voila and JupyterLab together, and refuses
  // the file to whichever asks second. Adding "./" gives the same file another name.
  config.themesUrl += "/.%2F";
  node.textContent = JSON.stringify(config);
}
