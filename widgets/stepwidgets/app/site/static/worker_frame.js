// A WorkerFrame is used like a Worker, but it starts the worker from a sandboxed frame. Chromium gives such a frame a
// process of its own. A sandboxed frame cannot read the site or use its service worker, so the page downloads the
// worker's files. framed.js is the other end of this connection.

import { element } from "../../../page/static/dom.js";

// No event tells the page that a security policy has blocked the frame's script, or that the frame's process has ended.
// So the page asks the frame every second whether it is there, and gives up after this many questions without an answer.
const UNANSWERED = { atFirst: 5, later: 12 };

/** This function runs in the frame. It starts the worker, and gives it the port that leads to the page. */
function runInFrame({ data: source, ports: [toPage, pulse] }) {
  const worker = new Worker(`data:text/javascript,${encodeURIComponent(source)}`, { type: "module" });
  worker.postMessage(null, [toPage]);
  worker.onerror = () => pulse.postMessage(false);
  pulse.onmessage = () => pulse.postMessage(true);
}

/** Resolve with a file as a Blob, or with null. Unlike `fetch`, this request does not copy the file on the page's thread. */
function blobAt(url) {
  const request = Object.assign(new XMLHttpRequest(), { responseType: "blob" });
  request.open("GET", url);
  request.send();
  return new Promise((resolve) => (request.onloadend = () => resolve(request.status === 200 ? request.response : null)));
}

export class WorkerFrame {
  constructor(address) {
    const { port1, port2 } = new MessageChannel();
    this.port = port1;
    // A message that brings its own port for the reply asks for a file.
    this.port.onmessage = async (event) => {
      if (event.ports.length) event.ports[0].postMessage(await blobAt(event.data));
      else this.onmessage(event);
    };
    const srcdoc = `<script>onmessage = ${runInFrame}</script>`;
    this.frame = element("iframe.sw-worker", { sandbox: "allow-scripts", srcdoc, title: "Python", inert: "" });
    this.start(address, port2).catch(() => this.onerror());
  }

  async start(address, port) {
    const loaded = new Promise((resolve) => (this.frame.onload = resolve));
    document.body.append(this.frame);
    const source = await (await blobAt(address)).text();
    const pulse = this.watch();
    await loaded;
    this.frame.contentWindow?.postMessage(source, "*", [port, pulse]);
  }

  /** Start asking whether the frame is there. Return the port through which it must answer. */
  watch() {
    const { port1, port2 } = new MessageChannel();
    let left = UNANSWERED.atFirst;
    this.pulse = port1;
    this.pulse.onmessage = ({ data: isWorking }) => (isWorking ? (left = UNANSWERED.later) : this.onerror());
    this.asking = setInterval(() => (left-- ? this.pulse.postMessage(null) : this.onerror()), 1000);
    return port2;
  }

  postMessage(message) {
    this.port.postMessage(message);
  }

  terminate() {
    clearInterval(this.asking);
    this.pulse?.close();
    this.port.close();
    this.frame.remove();
  }
}
