// A QuestionView shows a question next to the start of the scene, until the student commits to an answer.

import { element, setText, unbroken, uniqueId } from "./dom.js";

const LOOKS = {
  right: { kind: "stable", sign: "✓" },
  wrong: { kind: "oscillating", sign: "!" },
  notAsked: { kind: "undecided", sign: "?" },
};

export class QuestionView {
  constructor(kernel, onAnswered) {
    this.answer = async (answer) => {
      if (!(await kernel.ask({ answer })).error) onAnswered();
    };
    this.form = element("div.sw-question", { role: "group" });
    this.result = element("p.sw-note", { role: "status" });
    this.node = element("div.sw-prediction", {}, this.form);
  }

  /** Show the question or its result. If there is nothing to predict, `notAsked` gives the reason. */
  show(question, notAsked) {
    this.node.hidden = !question && !notAsked;
    this.form.hidden = !question?.waiting;
    // While the student predicts, the status element is in the page before it has text, so that screen readers announce
    // the text.
    if (this.node.hidden) return this.result.remove();
    if (!this.result.parentNode) this.node.append(this.result);
    const [right, text] = question?.marked ?? [false, notAsked];
    Object.assign(this.result.dataset, notAsked ? LOOKS.notAsked : right ? LOOKS.right : LOOKS.wrong);
    setText(this.result, unbroken(text));
    if (question) this.ask(question);
    for (const button of this.form.querySelectorAll("button")) button.disabled = question?.vote === "open";
  }

  /** If the feedback is out of view or under a slider, scroll it to the top, so that the figures come below it. */
  reveal() {
    const { top, bottom } = this.result.getBoundingClientRect();
    const covered = parseFloat(getComputedStyle(this.result).scrollMarginTop);
    const isOut = top < covered || bottom > innerHeight;
    this.result.scrollIntoView({ block: isOut ? "start" : "nearest", behavior: "instant" });
  }

  ask({ prompt, options, meanings, unit }) {
    const key = JSON.stringify([prompt, options, meanings]);
    if (key === this.key) return;
    this.key = key;
    const inputs = options.length ? this.choices(options, meanings) : this.numberBox(unit);
    this.form.ariaLabel = prompt;
    this.form.replaceChildren(element("p", {}, unbroken(prompt).replaceAll("/ω", "/\u2060ω")), inputs);
  }

  choices(options, meanings) {
    const rows = options.map((option, i) => {
      const id = uniqueId();
      const onclick = () => this.answer(option);
      const button = element("button", { type: "button", "aria-describedby": id, onclick }, option);
      return [button, element("span", { id }, meanings[i])];
    });
    return element("div.sw-options", {}, ...rows.flat());
  }

  numberBox(unit) {
    const commit = () => this.answer(box.value);
    const onkeydown = (event) => event.key === "Enter" && commit();
    const box = element("input.sw-box", { "aria-label": "Your answer", autocomplete: "off", onkeydown });
    return element("div.sw-guess", {}, box, unit, element("button", { type: "button", onclick: commit }, "Commit"));
  }
}
