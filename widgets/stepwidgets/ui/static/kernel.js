// Requests to the kernel. One change of settings is in flight at a time, and changes made meanwhile
// merge into the next, so a fast drag never builds a queue.

import { uniqueId } from "./dom.js";

const SLOW_MS = 300;
const SILENT_MS = 15000;
const SILENT = "The kernel has not answered. It may be busy; if it has stopped, reload the page. The address holds your settings.";

export class Kernel {
  constructor(model, onChange) {
    this.model = model;
    this.onChange = onChange;
    this.open = new Map(); // each unanswered request's callback
    this.sent = null;
    this.waiting = {};
    this.error = "";
    this.progress = "";
    model.on("msg:custom", (reply, buffers) => {
      if ("progress" in reply) this.busy(reply.progress);
      this.open.get(reply.id)?.({ ...reply, buffers });
    });
  }

  /** The values that the user has chosen and the kernel has yet to confirm. */
  get unconfirmed() {
    return { ...this.sent, ...this.waiting };
  }

  /** Send a request, and resolve with its reply. An error in the reply is shown. */
  ask(request) {
    const id = uniqueId();
    return new Promise((resolve) => {
      const slow = setTimeout(() => this.busy(this.progress || "Computing…"), SLOW_MS);
      this.open.set(id, (reply) => {
        clearTimeout(slow);
        this.open.delete(id);
        this.error = reply.error ?? "";
        resolve(reply);
        queueMicrotask(() => this.busy(""));
      });
      this.onChange();
      this.model.send({ id, ...request });
    });
  }

  /** Show what the kernel is doing. If nothing more is heard, stop waiting and say so. */
  busy(progress) {
    clearTimeout(this.silence);
    if (this.open.size) this.silence = setTimeout(() => this.open.forEach((answer) => answer({ error: SILENT })), SILENT_MS);
    this.progress = progress;
    this.onChange();
  }

  async set(values) {
    Object.assign(this.waiting, values);
    this.onChange();
    if (this.sent) return;
    while (Object.keys(this.waiting).length) {
      [this.sent, this.waiting] = [this.waiting, {}];
      await this.ask({ values: this.sent });
    }
    this.sent = null;
    this.onChange();
  }

  complain(error) {
    this.error = error;
    this.onChange();
  }
}
