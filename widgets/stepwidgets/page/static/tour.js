// A TourView shows the text of the tour's current step, and the buttons that move through the tour.

import { element, setText, unbroken } from "./dom.js";

/** @import { State } from "./types.js" */

export class TourView {
  /** `memory` is a TourMemory, or null. `onLeft` is called when the button that has the focus is about to disappear. */
  constructor(kernel, memory, onLeft) {
    this.memory = memory;
    const button = (name, target, attributes = {}) => {
      const onclick = () => {
        const from = kernel.unconfirmed.tour_step ?? this.index ?? null;
        const step = target(from);
        if (step === null || this.index === undefined) onLeft();
        kernel.goTo(step);
        memory?.moved(from, step);
      };
      return element("button", { type: "button", onclick, ...attributes }, name);
    };
    this.back = button("Back", (index) => Math.max(0, index - 1));
    this.next = button("Next", (index) => (index + 1 < this.length ? index + 1 : null), { class: "sw-primary" });
    this.start = button("Start the tour", () => 0);
    this.resume = button("", () => memory.place);
    this.entrances = new DocumentFragment(); // The toolbar shows these buttons.
    this.entrances.append(this.start, ...(memory ? [this.resume] : []));
    this.place = element("span.sw-place");
    this.text = element("p.sw-tour-text");
    this.task = element("strong");
    this.then = element("span");
    this.todo = element("p.sw-task", {}, this.task, " ", this.then);
    this.remark = element("p.sw-remark");
    this.words = element("div.sw-tour-words", { "aria-live": "polite" }, this.text, this.todo, this.remark);
    const buttons = element("div.sw-tour-buttons", {}, this.place, this.back, this.next, button("Free play", () => null));
    this.node = element("section.sw-tour", { "aria-label": "Tour" }, this.words, buttons);
  }

  /** @param {State} state */
  show({ step, tourLength, values, question }) {
    Object.assign(this, { index: step?.index, length: tourLength });
    this.node.hidden = !step;
    this.start.hidden = Boolean(step) || !tourLength || values.predict;
    const place = this.start.hidden ? null : this.memory?.place;
    this.resume.hidden = !place;
    setText(this.resume, place ? `Continue at step ${place + 1}` : "");
    for (const part of ["text", "task", "then", "remark"]) setText(this[part], unbroken(step?.[part] ?? ""));
    if (!step) return;
    setText(this.place, `Step ${step.index + 1} of ${tourLength}`);
    this.todo.hidden = !step.task && !step.then;
    this.todo.dataset.sign = question?.marked?.[0] === false ? "·" : step.done ? "✓" : "→";
    this.back.ariaDisabled = step.index === 0; // A disabled button would lose the focus.
  }
}
