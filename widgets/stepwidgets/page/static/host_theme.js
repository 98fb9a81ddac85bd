// The stylesheets use Jupyter's marks for the theme. In any other host, a HostTheme sets these marks around the lesson,
// from the colours that the page really has.

import { outwards } from "./host.js";

export const THEME_CHANGED = "stepwidgets-theme"; // This event asks each canvas to draw again.

/** Return the red, green, blue and alpha of any CSS colour, each from 0 to 255. */
function channelsOf(colour) {
  const context = new OffscreenCanvas(1, 1).getContext("2d", { willReadFrequently: true });
  context.fillStyle = colour;
  context.fillRect(0, 0, 1, 1);
  return context.getImageData(0, 0, 1, 1).data;
}

function isDarkColour(colour) {
  const [red, green, blue] = channelsOf(colour);
  return 0.3 * red + 0.59 * green + 0.11 * blue < 128;
}

/** Return the colour behind an element. A frame may be transparent, and then the colour of its text is the only clue. */
function colourBehind(node) {
  for (const outer of outwards(node)) {
    const colour = getComputedStyle(outer).backgroundColor;
    if (channelsOf(colour)[3] === 255) return colour;
  }
  return isDarkColour(getComputedStyle(node).color) ? "#fff" : "#111";
}

export class HostTheme {
  constructor(node) {
    this.node = node;
    this.observer = new MutationObserver(() => requestAnimationFrame(() => this.follow()));
    for (const outer of [document.documentElement, document.body]) this.observer.observe(outer, { attributes: true });
  }

  follow() {
    const root = this.node.parentElement;
    if (!root?.isConnected) return;
    const jupyters = document.body.dataset.jpThemeLight;
    const theme = jupyters ?? colourBehind(root);
    if (theme === this.theme) return;
    this.theme = theme;
    if (!jupyters) {
      root.dataset.jpThemeLight = !isDarkColour(theme);
      root.style.setProperty("--jp-layout-color0", theme);
      root.style.setProperty("--jp-content-font-color1", isDarkColour(theme) ? "#eceff3" : "#1b1f24");
    }
    dispatchEvent(new Event(THEME_CHANGED));
  }

  dispose() {
    this.observer.disconnect();
  }
}
