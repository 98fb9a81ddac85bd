// The projector: a lesson over the whole window, with keys for the player.

const TYPING = "input:not([type=range]), textarea, select";

export class Projector {
  constructor(node, { clock, kernel }) {
    this.node = node;
    node.tabIndex = -1;
    node.addEventListener("keydown", (event) => {
      const { key, target } = event;
      if (event.ctrlKey || event.metaKey || event.altKey) return;
      const direction = { ArrowLeft: -1, ArrowRight: 1 }[key];
      if (key === "Escape" && this.on) kernel.set({ projector: false });
      else if (target.matches(TYPING)) return;
      else if (key === " " && !target.matches("button, summary")) clock.toggle();
      else if (direction && !target.matches("input, pre")) clock.step(direction);
      else return;
      event.preventDefault();
      event.stopPropagation();
    });
    // After the mouse has used a control, the keys belong to the player again.
    node.addEventListener("click", (event) => this.on && event.detail && !event.target.matches(TYPING) && this.focus());
  }

  focus() {
    this.node.focus({ preventScroll: true });
  }

  /** As a popover it escapes JupyterLab's panels without leaving its place in the document. */
  show(on) {
    if (on === Boolean(this.on) || !this.node.isConnected) return;
    this.on = on;
    this.node.classList.toggle("sw-projector", on);
    this.node.popover = on ? "manual" : null;
    if (on) this.node.showPopover();
    this.focus();
  }
}
