// The projector shows a lesson over the whole window, with keys for the player and the tour. An embedded lesson fills
// its frame in the same way, but does not take the focus.

import { hasScreen } from "./host.js";

const TYPING = "input:not([type=range], [type=checkbox]), textarea, select";
const FOCUSABLE = "button:enabled, input, select, textarea, summary, [tabindex='0']";

export class Projector {
  constructor(node, lesson) {
    const { clock, kernel } = lesson;
    this.node = node;
    node.tabIndex = -1;
    node.addEventListener("keydown", (event) => {
      const { key, target } = event;
      if (event.ctrlKey || event.metaKey || event.altKey || event.defaultPrevented) return;
      if (key.startsWith("Arrow")) event.stopPropagation(); // Otherwise the slide that contains the lesson would change.
      const direction = { ArrowLeft: -1, ArrowRight: 1 }[key];
      const page = this.on && lesson.state.step && { PageUp: -1, PageDown: 1 }[key]; // A presenter's remote control sends these keys.
      if (key === "Tab" && this.modal) this.tab(event.shiftKey ? -1 : 1);
      else if (key === "Escape" && this.modal) kernel.set({ projector: false });
      else if (target.matches(TYPING)) return;
      else if (page) node.querySelectorAll(".sw-tour-buttons button")[page > 0 ? 1 : 0].click();
      else if (key === " " && !target.matches("button, summary, input[type=checkbox]")) clock.toggle();
      else if (direction && !target.matches("input, pre")) clock.step(direction);
      else return;
      event.preventDefault();
      event.stopPropagation();
    });
    // After the mouse has used a control, the keys belong to the player again. An open menu would close without the focus.
    const keepsFocus = (target) => target.matches(`${TYPING}, [aria-expanded="true"]`);
    node.addEventListener("click", (event) => this.on && event.detail && !keepsFocus(event.target) && this.focus());
    // When a control disappears, the focus moves to the page behind the projector.
    this.recall = (event) => {
      if (!this.modal || event.composedPath().includes(node)) return;
      this.focus();
      if (event.key === "Escape") kernel.set({ projector: false });
    };
    addEventListener("keydown", this.recall, true);
  }

  dispose() {
    removeEventListener("keydown", this.recall, true);
  }

  focus() {
    this.node.focus({ preventScroll: true });
  }

  /** Move the focus through the lesson's own controls, and never to the page behind the projector. */
  tab(direction) {
    const stops = [...this.node.querySelectorAll(FOCUSABLE)].filter((stop) => stop.checkVisibility());
    const at = stops.indexOf(this.node.getRootNode().activeElement);
    stops.at((at < 0 ? Math.min(0, direction) : at + direction) % stops.length).focus();
  }

  /** Turn the projector on or off. A popover can cover JupyterLab's panels and still keep its place in the document. */
  show(on, embedded) {
    on &&= hasScreen();
    if (on === Boolean(this.on) || !this.node.isConnected) return;
    Object.assign(this, { on, modal: on && !embedded });
    this.node.classList.toggle("sw-embedded", on && embedded);
    this.node.classList.toggle("sw-projector", on);
    this.node.popover = on ? "manual" : null;
    if (on) this.node.showPopover();
    if (!embedded) this.focus();
  }
}
