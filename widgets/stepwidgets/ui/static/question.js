// The question that stands in place of the figures until the student commits to an answer.

import { element, setText } from "./dom.js";

export class QuestionView {
  constructor(kernel, onAnswered) {
    this.answer = async (answer) => {
      if (!(await kernel.ask({ answer })).error) onAnswered();
    };
    this.form = element("div.sw-question", { role: "group" });
    this.result = element("p.sw-note", { role: "status" });
    this.node = element("div.sw-prediction", {}, this.form);
  }

  show(question) {
    this.node.hidden = !question;
    this.form.hidden = !question?.waiting;
    // The status is there before it has words, so that they are announced, and only while predicting.
    if (!question) return this.result.remove();
    if (!this.result.parentNode) this.node.append(this.result);
    const [right, text] = question.marked ?? [false, ""];
    Object.assign(this.result.dataset, right ? { kind: "stable", sign: "✓" } : { kind: "oscillating", sign: "!" });
    setText(this.result, text);

    const key = JSON.stringify([question.prompt, question.options]);
    if (key === this.key) return;
    this.key = key;
    const button = (name, onclick) => element("button", { type: "button", onclick }, name);
    const onkeydown = (event) => event.key === "Enter" && this.answer(box.value);
    const box = element("input.sw-box", { "aria-label": "Your answer", autocomplete: "off", onkeydown });
    const inputs = question.options.length
      ? question.options.map((option) => button(option, () => this.answer(option)))
      : [box, question.unit, button("Commit", () => this.answer(box.value))];
    this.form.ariaLabel = question.prompt;
    this.form.replaceChildren(element("p", {}, question.prompt), element("div", {}, ...inputs));
  }
}
