// A Fit sizes a lesson so that its verdicts and its player are visible without scrolling.

import { outputHeight, windowHeight } from "./host.js";

const LEAST = 215; // The figures keep this height in pixels, even if the player then needs scrolling.
const LEAST_PANEL = 70; // In the projector, each panel is at least this tall.
const MOST = 620;
const MOST_ABOVE = 190; // At most this height counts for the text above. A lesson farther down gets a whole screen.
const IN_NOTEBOOK = 150; // JupyterLab's menus and status bar take this height.
const OUTPUT_PADDING = 56; // An output of limited height needs this much for its padding and for the folds below the player.
const STACKED = 760; // In a narrower lesson, the cards are stacked vertically.
const NOTE_SIZES = [1, 0.92, 0.85]; // The page tries these font scales in turn, for the verdicts and the tour.
const TYPE_SIZES = [1, 0.93, 0.86, 0.8, 0.74]; // The projector tries these font scales in turn.

export class Fit {
  /** `last` is the last part of the lesson's `node` that must be in view. */
  constructor(node, last) {
    Object.assign(this, { node, last });
    const later = () => requestAnimationFrame(() => this.apply());
    this.observer = new ResizeObserver(later);
    this.observer.observe(node);
    // The figures must not move during a drag, although the tour's text and the verdicts change length.
    this.listening = new AbortController();
    const listen = (type, action) => addEventListener(type, action, { capture: true, signal: this.listening.signal });
    const letGo = () => {
      if (this.held) later();
      hold(false);
    };
    const hold = (held) => {
      const words = node.querySelector(".sw-tour-words");
      words.style.height = held ? `${words.getBoundingClientRect().height}px` : "";
      this.held = held;
    };
    const isDragged = (target) => node.contains(target) && target.matches("[type=range], .sw-handle, .sw-sketch");
    listen("pointerdown", (event) => hold(isDragged(event.composedPath()[0])));
    listen("pointerup", letGo);
    listen("pointercancel", letGo);
    listen("resize", later);
  }

  dispose() {
    this.observer.disconnect();
    this.listening.abort();
  }

  apply() {
    if (this.held) return;
    if (this.node.matches(".sw-projector")) this.fitType();
    else if (!this.node.matches(".sw-veiled, .sw-framed *")) NOTE_SIZES.some((size) => this.fitFigures(size));
  }

  fitType() {
    const { node } = this;
    for (const size of TYPE_SIZES) {
      node.style.setProperty("--sw-type", size);
      const isTall = (area) => !area.offsetHeight || area.offsetHeight >= LEAST_PANEL;
      if (node.scrollHeight <= node.clientHeight && [...node.querySelectorAll(".sw-area")].every(isTall)) return;
    }
  }

  /** Size the figures for this font scale, and return whether the verdicts fit on the screen. */
  fitFigures(noteSize) {
    const { node } = this;
    node.style.setProperty("--sw-note-type", noteSize);
    const figures = node.querySelector(".sw-figures:not([hidden])");
    if (!figures?.offsetHeight || node.clientWidth < STACKED) return true;
    const { top, width } = node.getBoundingClientRect();
    const above = node.closest("#rendered_cells, .sw-page") ? Math.min(MOST_ABOVE, top + scrollY) : IN_NOTEBOOK;
    // An error message is temporary, so the figures do not shrink to make room for it.
    const error = node.querySelector(".sw-error").getBoundingClientRect().height;
    const passing = error && error + parseFloat(getComputedStyle(node).rowGap);
    const others = this.last.getBoundingClientRect().bottom - top - figures.offsetHeight - passing;
    const height = Math.min(windowHeight() - above, outputHeight(node) - OUTPUT_PADDING);
    const room = Math.min(MOST, 0.42 * width, height - others - 8);
    node.style.setProperty("--sw-figures", `${2 * Math.floor(Math.max(LEAST, room) / 2)}px`);
    return room + this.last.offsetHeight >= LEAST;
  }
}
