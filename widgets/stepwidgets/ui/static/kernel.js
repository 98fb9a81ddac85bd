// Requests to the kernel. One is in flight at a time, and changes made meanwhile merge into the
// next, so a fast drag never builds a queue.

import { uniqueId } from "./dom.js";

const SLOW_MS = 300;
const SILENT_MS = 15000;

export class Kernel {
  constructor(model, onChange) {
    this.model = model;
    this.onChange = onChange;
    this.sent = null;
    this.waiting = {};
    this.error = "";
    this.progress = "";
    model.on("msg:custom", (reply) => this.receive(reply));
  }

  /** The values that the user has chosen and the kernel has yet to confirm. */
  get unconfirmed() {
    return { ...this.sent?.values, ...this.waiting };
  }

  set(values) {
    Object.assign(this.waiting, values);
    this.flush();
    this.onChange();
  }

  flush() {
    if (this.sent || !Object.keys(this.waiting).length) return;
    this.sent = { id: uniqueId(), values: this.waiting };
    this.waiting = {};
    this.timers = [
      setTimeout(() => this.report("Computing…"), SLOW_MS),
      setTimeout(() => this.giveUp(), SILENT_MS),
    ];
    this.model.send(this.sent);
  }

  report(progress) {
    this.progress = progress;
    this.onChange();
  }

  complain(error) {
    this.error = error;
    this.onChange();
  }

  giveUp() {
    const error = "The kernel has not answered. It may be busy; if it has stopped, reload the page.";
    this.receive({ id: this.sent.id, error });
  }

  receive(reply) {
    if (reply.id !== this.sent?.id) return;
    this.timers.forEach(clearTimeout);
    this.sent = null;
    this.error = reply.error ?? "";
    this.flush();
    this.report("");
  }
}
