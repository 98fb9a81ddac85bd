// These functions make addresses that another person can open.

/**
 * Return an address that does not depend on this server. A server on a hub belongs to one user, and a server on Binder
 * soon stops.
 * @param {URL} url
 * @param {string} baseUrl This is the path of the Jupyter server.
 * @param {?string} binder If Binder launched the server, this is the address that launched it.
 */
export function forOthers(url, baseUrl, binder) {
  for (const name of ["token", "access_token"]) url.searchParams.delete(name); // These are the passwords of Jupyter and marimo.
  const page = url.pathname.slice(baseUrl.length).replace(/^lab\/workspaces\/[^/]+/, "lab") + url.search + url.hash;
  if (binder) return `${binder}?urlpath=${encodeURIComponent(page)}`;
  const hub = baseUrl.match(/^(.*?)\/user\/[^/]+\//);
  return hub ? `${url.origin}${hub[1]}/hub/user-redirect/${page}` : url.href;
}

export const ONLY_HERE = "Only this computer can open this address. To share it with a class, publish the site, or run: stepwidgets serve --ip 0.0.0.0";

export function isLoopback(url) {
  return /^(localhost|127(\.\d+){3}|\[::1\]|0\.0\.0\.0)$/.test(url.hostname);
}

/** Replace a loopback host by `room`, which is the app's host on the local network if the app listens there. */
export function inRoom(url, room) {
  if (room && isLoopback(url)) url.hostname = room;
  return url;
}

/** Return the line of Python that shows the lesson with the settings of a link. */
export function pythonLine(link) {
  return `sw.from_link(${JSON.stringify(link)})`;
}

/** Return the HTML of an iframe that shows only the lesson at this address. */
export function embedCode(address, title) {
  const url = new URL(address);
  url.searchParams.set("embed", "1");
  const quoted = (text) => text.replace(/[&"<>]/g, (character) => `&${{ "&": "amp", '"': "quot", "<": "lt", ">": "gt" }[character]};`);
  return `<iframe src="${quoted(url.href)}" title="${quoted(title)}" width="960" height="600" style="max-width: 100%; border: 0"></iframe>`;
}
