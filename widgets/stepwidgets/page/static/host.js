// This module finds out what the page around a lesson can do. widget/host.py does the same for the kernel.

/**
 * Return whether the lesson is in a frame that holds only outputs, as in Colab and VS Code. The address of such a frame
 * does not lead to the notebook, and the frame is as tall as its content. Jupyter, the app and the site have an address
 * of their own, even when another page embeds them.
 */
export function inOutputFrame() {
  return window.top !== window && !document.querySelector("#jupyter-config-data, body.sw-plain");
}

/** Return whether the user can run the lesson's cell again. In the app and the site, the user reloads the page instead. */
export function inNotebook() {
  return !document.querySelector("#rendered_cells, body.sw-plain");
}

/** Return the height of the window in which the user sees the lesson. In an output frame this is an estimate. */
export function windowHeight() {
  return inOutputFrame() ? 0.85 * screen.availHeight : innerHeight;
}

/** Yield an element and those around it, also beyond a shadow DOM such as marimo's. */
export function* outwards(node) {
  for (let outer = node; outer; outer = outer.parentElement ?? outer.getRootNode().host) yield outer;
}

/** Return the height above which the host gives an output a scroll bar of its own, as marimo's editor does. */
export function outputHeight(node) {
  const limits = [...outwards(node)].map((outer) => getComputedStyle(outer).maxHeight).filter((limit) => limit.endsWith("px"));
  return Math.min(...limits.map(parseFloat));
}

/** Return whether the projector can cover the window now. An output frame must first fill the screen. */
export function hasScreen() {
  return !inOutputFrame() || Boolean(document.fullscreenElement);
}

/**
 * In an output frame, make a button switch the full screen on and off, or hide the button if the host forbids that.
 * `onLeft` is called when the full screen ends. Return the button.
 */
export function withScreen(button, onLeft) {
  if (!inOutputFrame()) return button;
  button.hidden = !document.fullscreenEnabled;
  const toggle = async (event) => {
    if (!event.isTrusted) return;
    event.stopImmediatePropagation();
    if (document.fullscreenElement) return document.exitFullscreen();
    await document.documentElement.requestFullscreen();
    document.addEventListener("fullscreenchange", function left() {
      if (document.fullscreenElement) return;
      document.removeEventListener("fullscreenchange", left);
      onLeft();
    });
    button.click();
  };
  button.addEventListener("click", toggle, { capture: true });
  return button;
}

const withoutBqplot = new WeakSet(); // These lessons have tried to load bqplot and failed.

/**
 * Return the bqplot models of a figure and its marks, or null if the canvas must draw the panel. That is so when Python
 * has made no figure, and when the page cannot load bqplot. An output frame does not try, because it would fetch
 * bqplot from the internet, and may wait for a minute.
 */
export async function bqplotModels(model, figure) {
  if (!figure || inOutputFrame() || withoutBqplot.has(model)) return null;
  try {
    const models = await Promise.all([figure.id, ...figure.marks].map((id) => model.widget_manager.get_model(id)));
    // In place of a model whose script is missing, ipywidgets makes one that shows an error.
    if (models[0].get("_view_name") === "Figure" && models[0].get("scale_x").get("_view_name") === "LinearScale") return models;
  } catch (error) {
    console.warn("This page cannot load bqplot, so the lesson draws on a canvas.", error);
  }
  withoutBqplot.add(model);
  return null;
}

/** Tell a host such as marimo that the lesson has changed, so that it runs the cells that use the lesson again. */
export function announceChange(model) {
  if (!model.get("_about")?.rerunsCells) return;
  model.set("_changes", (model.get("_changes") ?? 0) + 1);
  model.save_changes();
}
