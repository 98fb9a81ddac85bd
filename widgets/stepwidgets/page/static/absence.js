// This notice tells the student that a page without Jupyter has no Python, and what that means for the picture.

import { element, setText } from "./dom.js";
import { showLink } from "./links.js";

function absenceText({ why, forGood }, { earlyLink, behind }, fetching) {
  if (earlyLink && forGood) return `${why} The settings in this link cannot be shown without Python.`;
  if (earlyLink) return "The settings in this link need Python, which is still loading…";
  if (behind && fetching) return "The run for your change is loading. The faded picture shows the earlier settings.";
  return behind ? "Your change will be made when Python has loaded. The faded picture shows the earlier settings." : why;
}

export class Absence {
  constructor(lesson) {
    this.lesson = lesson;
    const onclick = () => {
      lesson.kernel.earlyLink = null;
      showLink(lesson.link);
      lesson.show();
    };
    this.words = element("span", { "aria-live": "polite" });
    this.skip = element("button", { type: "button", onclick }, "Open the lesson with its own settings");
    this.node = element("p.sw-absence", {}, this.words, this.skip);
    const { model, kernel } = lesson;
    model.on("fetched", () => kernel.behind && kernel.set(kernel.unconfirmed));
    model.on("unfetched", () => kernel.onChange());
  }

  /** Update the notice, and the classes of the lesson's `node`. */
  show(node) {
    const { model, kernel, state } = this.lesson;
    const absent = model.get("_absent");
    const link = kernel.earlyLink?.link;
    // When Python arrives, the notice keeps its space until the layout changes, so that the figures do not jump.
    const layout = `${state.step?.index} ${state.values.predict} ${state.values.projector}`;
    const needed = Boolean(absent) || kernel.behind;
    this.layout = needed || layout === this.layout ? layout : null;
    this.node.hidden = !this.layout;
    this.node.style.visibility = needed ? "" : "hidden";
    this.skip.hidden = !link;
    if (needed) setText(this.words, absenceText(absent ?? {}, kernel, model.get("_fetching")));
    node.classList.toggle("sw-absent", Boolean(absent));
    node.classList.toggle("sw-never", Boolean(absent?.forGood));
    node.classList.toggle("sw-coming", Boolean(absent?.coming));
    node.classList.toggle("sw-early", kernel.behind);
    node.classList.toggle("sw-linked", Boolean(link));
    node.classList.toggle("sw-may-ask", /predict|tour_step/i.test(link ?? "") && !absent?.forGood);
  }
}
