// An AnswerForm shows an exercise whose answer is a number. Python makes each student's task, and marks the answer.
// The name and the answer are kept in a Memory, and the boxes always show what that holds.

import { element, setText } from "./dom.js";
import { MOST_NAME, underName } from "./work_panel.js";

const MOST_ANSWER = 1000; // An answer may have this many characters.

export class AnswerForm {
  /**
   * The first argument is the result of `AnswerSheet.about`. `python.ask({ student, typed })` resolves with the result
   * of `AnswerSheet.reply`, or with `{ error }`. `python.isLoading()` says whether a reply will take long.
   */
  constructor({ exercise, unit, personal, task }, python, memory) {
    Object.assign(this, { exercise, personal, python, memory });
    this.known = { student: "", task }; // This is the latest task from Python, and the name that it is for.
    this.wanted = { student: "", typed: null }; // This is the request whose reply the form should show.
    this.reply = { task, said: "" };

    const oninput = () => (memory.name = this.name.value);
    this.name = element("input", { maxlength: MOST_NAME, autocomplete: "off", placeholder: personal ? "to get your own numbers" : "", oninput });
    const onkeydown = (event) => event.key === "Enter" && !event.isComposing && this.check();
    this.answer = element("input", { maxlength: MOST_ANSWER, autocomplete: "off", oninput: () => this.keep(), onkeydown });
    this.task = element("p.sw-answer-task");
    this.feedback = element("p", { role: "alert" });
    this.caution = element("p.sw-caution", { "aria-live": "polite" });
    const button = element("button", { type: "button", onclick: () => this.check() }, "Check");
    this.node = element(
      "div.sw-answer",
      {},
      element("div.sw-work-row", {}, element("label", {}, "Your name", this.name)),
      this.task,
      element("div.sw-work-row", {}, element("label", {}, "Your answer", this.answer), element("span.sw-answer-unit", {}, unit), button),
      this.feedback,
      this.caution,
    );
    memory.expect("exercises", exercise);
    this.listening = new AbortController();
    memory.addEventListener("change", () => this.follow(), { signal: this.listening.signal });
    this.follow();
  }

  dispose() {
    this.listening.abort();
  }

  /** Return the task for the present name. Until Python has sent it, this is the remembered task, or else "". */
  presentTask() {
    if (!this.personal || this.known.student === this.memory.name) return this.known.task;
    return this.memory.answerTo(this.exercise).own?.task ?? "";
  }

  /** Store the answer that is in the box, with the name and the task that the student sees. */
  keep(task = this.presentTask()) {
    const { exercise, personal, memory } = this;
    memory.keep("answer", { exercise, personal, student: memory.name, answer: this.answer.value, task });
  }

  check() {
    if (this.answer.value.trim()) this.keep();
    this.request(this.answer.value);
  }

  /** Show what the memory holds. An answer that comes from the memory, and not from the keyboard, is marked at once. */
  follow() {
    const student = this.memory.name;
    const answer = this.memory.answerTo(this.exercise).own?.answer ?? "";
    const isRecalled = answer.trim() !== this.answer.value.trim();
    if (this.name.value !== student) this.name.value = student;
    if (isRecalled) this.answer.value = answer;
    const { typed } = this.wanted;
    if (isRecalled || student !== this.wanted.student) this.request(answer || null);
    else if (typed !== null && typed !== this.answer.value) this.request(null);
    else this.show();
  }

  /** Ask Python for the task, and for the mark of `typed` unless that is null. Only one request is sent at a time. */
  async request(typed) {
    this.wanted = { student: this.memory.name, typed };
    const isKnown = typed === null && this.presentTask() === this.known.task;
    this.reply = isKnown ? { said: "" } : null;
    this.show();
    if (this.isAsking) return;
    this.isAsking = true;
    while (!this.reply) {
      const asked = this.wanted;
      const reply = await this.python.ask(asked);
      if (asked !== this.wanted) continue;
      this.reply = reply;
      if (!reply.error) this.known = { student: asked.student, task: reply.task };
    }
    this.isAsking = false;
    // An answer that was typed before Python had loaded has no task yet.
    if (this.memory.answerTo(this.exercise).own?.task === "" && this.presentTask()) this.keep();
    this.show();
  }

  show() {
    const task = this.presentTask();
    // The last task stays in place, unseen, so that the boxes do not jump while the student types a name.
    setText(this.task, task || this.known.task);
    this.task.classList.toggle("sw-outdated", !task);
    const waiting = this.python.isLoading() ? "Python is still loading…" : "";
    setText(this.feedback, this.reply ? (this.reply.error ?? this.reply.said) : waiting);
    setText(this.caution, [this.doubt(task), this.memory.trouble].filter(Boolean).join(" "));
  }

  /** Return a warning if the student's answer was not given for the numbers that will be marked, and otherwise "". */
  doubt(task) {
    const { own, other } = this.memory.answerTo(this.exercise);
    if (!own && other) return `You answered “${other.answer.trim()}” ${underName(other)}. The numbers in the task depend on the name, so answer again.`;
    if (own?.task && own.task !== task) return "This exercise has changed since you answered it. Read it again, and then press Check.";
    return own && this.personal && !this.memory.name.trim() ? "Type your name before you answer, because your name changes the numbers in the task." : "";
  }
}
