// A Copier is a button that copies a text made from the link to the current settings. An output frame has no
// address that others could open, so there the button copies the line of Python that restores the settings.

import { copyText, element, setText } from "./dom.js";
import { inOutputFrame } from "./host.js";
import { address } from "./links.js";
import { isLoopback, ONLY_HERE, pythonLine } from "./sharing.js";

export const NOT_YET = "A link to these settings needs Python, which is still loading. Try again in a moment.";
const PASTE_IT = "Run this line in a cell to get the same settings. It needs: import stepwidgets as sw";

/** Return the address of the current settings once the kernel has them, or null if Python is still loading. */
export async function presentAddress(lesson, tidied = (link) => link) {
  const { kernel, model } = lesson;
  await kernel.settled;
  return kernel.behind ? null : address(tidied(lesson.link), model.get("_about"));
}

export class Copier {
  /** The button copies `text(address)`, and then shows `remark`. */
  constructor(lesson, name, label, text, remark = "") {
    Object.assign(this, { lesson, text, remark });
    if (inOutputFrame()) [name, label] = ["Copy as Python", "Python for these settings"];
    const onblur = () => setText(this.outcome, ""); // The message may cover a control.
    this.button = element("button", { type: "button", onclick: () => this.copy(), onblur }, name);
    this.outcome = element("span.sw-outcome", { "aria-live": "polite" });
    this.byHand = element("input.sw-box.sw-address", { readonly: "", hidden: "", "aria-label": label });
  }

  show() {
    const { link } = this.lesson.state;
    this.button.disabled = !link;
    this.button.title = link ? "" : "This lesson has no link, because it runs code from its notebook. A link can store only settings.";
    if (this.copied === link && this.behind === this.lesson.kernel.behind) return;
    setText(this.outcome, "");
    this.byHand.hidden = true;
  }

  async copy() {
    this.button.focus(); // A typed value is sent when its box loses the focus, and a tap may not move the focus.
    const present = await presentAddress(this.lesson);
    Object.assign(this, { copied: this.lesson.state.link, behind: !present });
    if (!present) return this.say("Nothing was copied.", NOT_YET);
    if (inOutputFrame()) return this.say(await copyText(pythonLine(this.copied), this.byHand), PASTE_IT);
    const caveat = `${this.remark} ${isLoopback(new URL(present)) ? ONLY_HERE : ""}`.trim();
    this.say(await copyText(this.text(present), this.byHand), caveat);
  }

  /** Show a message next to the button, since the lesson's other messages may be far away. */
  say(outcome, caveat) {
    setText(this.outcome, `${outcome} ${caveat}`.trim());
    this.outcome.classList.toggle("sw-caveat", Boolean(caveat));
  }
}
