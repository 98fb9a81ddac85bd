// A WorkPanel says what the browser remembers, and has the buttons "Download my answers" and "Forget my work".

import { element, saveFile, setText } from "./dom.js";

export const MOST_NAME = 200; // `stepwidgets marks` accepts a name of this many characters.

export function counted(number, noun) {
  return `${number} ${noun}${number === 1 ? "" : "s"}`;
}

/** Return the words that say under which name an answer was given. */
export function underName({ student }) {
  return student.trim() ? `under the name “${student.trim()}”` : "without a name";
}

/** Return a name for the hand-in file that every system accepts. */
export function handInName(student) {
  const words = student.normalize("NFC").match(/[\p{L}\p{M}\p{N}]+/gu) ?? [];
  return `${[...["answers", ...words].join("-")].slice(0, 48).join("")}.json`;
}

function panelButton(name, onclick) {
  return element("button", { type: "button", onclick }, name);
}

export class WorkPanel {
  constructor(memory) {
    this.memory = memory;
    this.summary = element("p");
    this.trouble = element("p.sw-caution", { "aria-live": "polite" });
    this.dialogue = element("div.sw-work-dialogue", { "aria-live": "polite" });
    this.download = panelButton("Download my answers", () => (memory.name.trim() ? this.save() : this.askForName()));
    this.forget = panelButton("Forget my work", () => this.askToForget());
    const row = element("div.sw-work-row", {}, this.summary, this.download, this.forget);
    this.node = element("section.sw-work", { "aria-label": "Your work" }, row, this.trouble, this.dialogue);
    memory.addEventListener("change", () => this.show());
    this.show();
  }

  show() {
    const { name, trouble } = this.memory;
    const answers = this.memory.answers().own.length;
    const tours = this.memory.all("tour", { finished: true }).length;
    const work = `You have answered ${counted(answers, "exercise")} and finished ${counted(tours, "tour")}.`;
    const promise = trouble ? "" : "This browser remembers your name, your answers and your place in each tour.";
    setText(this.summary, name.trim() ? `You are working as “${name.trim()}”. ${work}` : answers + tours ? work : promise);
    setText(this.trouble, trouble);
    this.dialogue.replaceChildren(); // It was about the work as it was before.
  }

  say(text, ...more) {
    this.dialogue.replaceChildren(element("p", {}, text), ...more);
  }

  askForName() {
    const accept = () => {
      if (!box.value.trim()) return box.focus();
      this.memory.name = box.value;
      this.download.focus();
      this.save();
    };
    const onkeydown = (event) => event.key === "Enter" && !event.isComposing && (event.preventDefault(), accept());
    const box = element("input", { maxlength: MOST_NAME, autocomplete: "off", onkeydown });
    const row = element("div.sw-work-row", {}, element("label", {}, "Name for the file", box), panelButton("Save the file", accept));
    this.say("The file needs your name, so that your teacher knows whose answers it has.", row);
    box.focus();
  }

  save() {
    const [file, { others }] = [this.memory.handIn(), this.memory.answers()];
    saveFile(handInName(file.name), [`${JSON.stringify(file, null, 2)}\n`]);
    const items = others.map((answer) => element("li", {}, `${this.memory.titles.get(answer.page) ?? answer.page}: you answered ${underName(answer)}.`));
    // A file needs a name, so a student cannot go back to having none.
    const remedy = others.some(({ student }) => student.trim()) ? "Go back to the earlier name or answer again" : "Answer them again";
    const why = `The following answers are not in the file, because your present name gives other numbers. ${remedy}, and then download a new file.`;
    const leftOut = items.length ? [element("div.sw-caution", {}, why, element("ul", {}, ...items))] : [];
    const advice = items.length ? "" : " Hand it in as your teacher has asked.";
    this.say(`The file ${handInName(file.name)} has ${counted(file.answers.length, "answer")}.${advice}`, ...leftOut);
  }

  askToForget() {
    const finish = (forgets) => {
      if (forgets) this.memory.forget();
      this.say(forgets ? "Your work has been removed from this browser." : "Your work has been kept.");
      this.forget.focus();
    };
    const keep = panelButton("No, keep it", () => finish(false));
    const row = element("div.sw-work-row", {}, panelButton("Yes, forget it", () => finish(true)), keep);
    this.say("Remove your name, your answers and your place in every tour of this course from this browser? You cannot undo this.", row);
    keep.focus();
  }
}
