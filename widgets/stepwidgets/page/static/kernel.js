// A Kernel sends requests to Python. Only one change of settings is sent at a time. Changes that are made meanwhile are
// merged into the next request, so a fast drag never builds a queue.

import { uniqueId } from "./dom.js";
import { announceChange, inNotebook } from "./host.js";

const SLOW_MS = 300;
const SILENT_MS = 15000;

function noAnswerText() {
  return inNotebook()
    ? "The kernel has not answered, and may still be busy. If you have restarted the kernel, run this cell again."
    : "Python has not answered, and may still be busy. If nothing happens, reload the page. Your settings will be kept.";
}

export class Kernel {
  constructor(model, onChange) {
    this.model = model;
    this.onChange = onChange;
    this.open = new Map(); // This holds the callback of each unanswered request.
    this.patient = new Set(); // These requests never time out.
    this.sent = null;
    this.waiting = {};
    this.early = {}; // These changes wait until Python has loaded, in a page without Jupyter.
    this.earlyLink = null; // This link waits for Python too. It is stored with the function that follows it.
    this.error = "";
    this.progress = "";
    this.onAnswered = () => {}; // This is called with each request whose prediction has been marked.
    model.on("msg:custom", (reply, buffers) => {
      if ("progress" in reply) this.busy(reply.progress);
      this.open.get(reply.id)?.({ ...reply, buffers });
    });
    model.on("change:_absent", () => this.absenceChanged());
  }

  /** Return the values that the user has chosen and that the kernel has not yet confirmed. */
  get unconfirmed() {
    return { ...this.early, ...this.sent, ...this.waiting };
  }

  /** Return whether the picture shows other settings than the user has asked for, because Python has not loaded. */
  get behind() {
    return Boolean(this.earlyLink) || Object.keys(this.early).length > 0;
  }

  absenceChanged() {
    const absent = this.model.get("_absent");
    if (absent?.forGood) this.early = {};
    else if (!absent && this.earlyLink) this.earlyLink.follow();
    else if (!absent && this.behind) this.set(this.unconfirmed);
    this.onChange();
  }

  /**
   * Send a request, and resolve with its reply. An error in the reply is shown to the user. A `patient` request blocks
   * no other request, so it never times out.
   */
  ask(request, { patient = false } = {}) {
    const id = uniqueId();
    if (patient) this.patient.add(id);
    return new Promise((resolve) => {
      const slow = setTimeout(() => this.busy(this.progress || "Computing…"), SLOW_MS);
      this.open.set(id, (reply) => {
        clearTimeout(slow);
        this.open.delete(id);
        this.patient.delete(id);
        this.error = reply.error ?? "";
        resolve(reply);
        if (!reply.error && "answer" in request) this.onAnswered(request);
        if (!reply.error && ["values", "answer", "link"].some((kind) => kind in request)) announceChange(this.model);
        queueMicrotask(() => this.busy(""));
      });
      this.onChange();
      try {
        this.model.send({ id, ...request });
      } catch {
        this.open.get(id)({ error: noAnswerText() }); // The connection has been closed.
      }
    });
  }

  /** Show what the kernel is doing. If the kernel then stays silent, stop waiting and tell the user. */
  busy(progress) {
    clearTimeout(this.silence);
    if (this.open.size) this.silence = setTimeout(() => this.giveUp(), SILENT_MS);
    this.progress = progress;
    this.onChange();
  }

  giveUp() {
    for (const [id, answer] of this.open) if (!this.patient.has(id)) answer({ error: noAnswerText() });
    if (this.open.size) this.complain(this.error || `The download will start when it is ready. ${noAnswerText()}`);
  }

  /** Change the settings, and resolve once the kernel has answered all changes so far. */
  set(values) {
    Object.assign(this.waiting, values);
    this.onChange();
    if (!this.sent) this.settled = this.sendChanges();
    return this.settled;
  }

  /** Go to a step of the tour. A step has its own settings, so changes that are still waiting are dropped. */
  goTo(step) {
    if (step !== null) this.waiting = {};
    return step === null ? this.set({ tour_step: null }) : this.setAfresh({ tour_step: step });
  }

  setAfresh(values) {
    this.early = {};
    return this.set(values);
  }

  async sendChanges() {
    while (Object.keys(this.waiting).length) {
      [this.sent, this.waiting] = [{ ...this.early, ...this.waiting }, {}];
      const early = this.early;
      const { later } = await this.ask({ values: this.sent });
      const wanted = later && early === this.early; // `this.early` is replaced when a preset or a step is chosen.
      this.early = wanted && !this.model.get("_absent")?.forGood ? this.sent : {};
    }
    this.sent = null;
    this.onChange();
  }

  complain(error) {
    this.error = error;
    this.onChange();
  }
}
