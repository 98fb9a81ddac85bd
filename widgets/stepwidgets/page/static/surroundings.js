// A Surroundings object puts classes on the elements around a lesson, for the stylesheets. Rules with :has() could do
// the same, but the browser evaluates those again whenever an axis moves, which costs a third of the frame rate.

import { inOutputFrame } from "./host.js";
import { HostTheme } from "./host_theme.js";

export class Surroundings {
  constructor(node) {
    this.node = node;
    this.outer = [];
    this.theme = new HostTheme(node);
    node.classList.toggle("sw-in-output-frame", inOutputFrame());
    // This fires after the lesson is put in a page, and before it is painted.
    this.observer = new ResizeObserver(() => {
      this.mark();
      this.theme.follow();
    });
    this.observer.observe(node);
  }

  /** Mark the elements again only if the lesson's own classes have changed, because marking searches the whole page. */
  follow() {
    if (this.node.className !== this.markedFor) this.mark();
  }

  mark() {
    this.markedFor = this.node.isConnected ? this.node.className : null;
    for (let outer = this.node.parentElement; outer; outer = outer.parentElement) {
      if (!this.outer.includes(outer)) this.outer.push(outer);
    }
    for (const outer of this.outer) {
      outer.classList.toggle("sw-around", Boolean(outer.querySelector(".sw")));
      outer.classList.toggle("sw-withheld", Boolean(outer.querySelector(".sw-veiled, .sw-opening, .sw-may-ask")));
    }
    document.documentElement.classList.toggle("sw-covered", Boolean(document.querySelector(".sw-projector")));
  }

  dispose() {
    this.observer.disconnect();
    this.theme.dispose();
    this.node.remove();
    this.mark();
  }
}
