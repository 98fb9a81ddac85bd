// This class talks to the worker in which Python runs. A worker has its own thread, so Python cannot freeze the page.

import { unpack } from "../../../page/static/decode.js";
import { WorkerFrame } from "./worker_frame.js";

const REPEAT_MS = 5000; // Progress is repeated, so that a lesson does not time out during a long download.
const UNLOADED = "Python could not be loaded. Check your connection, and reload the page.";
const STOPPED = "Python has stopped. Reload the page to continue with the same settings.";
// With at most four cores, a process of Chromium has only three helper threads. Compiling Python can fill all of them
// for half a second, and a page in the same process cannot be painted during that time.
const NEEDS_OWN_PROCESS = navigator.hardwareConcurrency <= 4 && navigator.userAgent.includes("Chrome/");

export class Python extends EventTarget {
  /** `setup` has the addresses of the files that Python needs, and the notebook's code. */
  constructor(setup) {
    super();
    Object.assign(this, { setup, open: new Map(), count: 0, fault: "", libraries: [], hasArrived: false, ready: false });
    this.started = new Promise((resolve) => (this.onStarted = resolve));
  }

  /** Return whether Python is using the processor, because it is starting or is answering a request. */
  get isBusy() {
    return this.ready ? this.open.size > 0 : this.hasArrived && !this.fault;
  }

  /**
   * Start Python, and resolve when it is ready or has failed. `hear(key, news)` gets each message that is not a reply.
   */
  start(hear) {
    this.hear = hear;
    this.startIn(NEEDS_OWN_PROCESS ? WorkerFrame : Worker);
    return this.started;
  }

  startIn(KindOfWorker) {
    this.worker = new KindOfWorker(this.setup.worker, { type: "module" });
    this.worker.onerror = () => this.stop();
    this.worker.onmessage = ({ data }) => this.receive(data);
    this.worker.postMessage({ setup: this.setup, base: location.href });
  }

  receive({ id, key, packed, libraries, arrived, ready, failed }) {
    clearInterval(this.repeating);
    if (failed) this.stop();
    if (arrived) this.hasArrived = true;
    if (libraries) this.dispatchEvent(Object.assign(new Event("loaded"), { libraries: (this.libraries = libraries) }));
    if (ready) this.onStarted((this.ready = true));
    const message = packed && unpack(packed);
    if (key) this.hear(key, message);
    if (message?.progress) this.repeating = setInterval(() => this.hear(key, message), REPEAT_MS);
    this.open.get(id)?.(message);
    this.open.delete(id);
  }

  stop() {
    this.worker.terminate();
    // A host's security policy may forbid the frame, but still allow an ordinary worker.
    if (this.worker instanceof WorkerFrame && !this.ready) return this.startIn(Worker);
    this.fault = this.ready ? STOPPED : UNLOADED;
    for (const answer of this.open.values()) answer({ reply: { error: this.fault } });
    this.open.clear();
    this.onStarted();
  }

  /** Resolve with the result of Session.serve, however long Python takes to load. */
  async ask(key, request) {
    await this.started;
    if (this.fault) return { reply: { error: this.fault } };
    const id = ++this.count;
    this.worker.postMessage({ id, key, request: JSON.stringify(request) });
    return new Promise((resolve) => this.open.set(id, resolve));
  }
}
