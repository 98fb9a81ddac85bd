// A QrCode shows the current link as a QR code over the projector. Python computes the code.

import { NOT_YET, presentAddress } from "./copier.js";
import { element, setText } from "./dom.js";
import { inOutputFrame } from "./host.js";
import { isLoopback, ONLY_HERE } from "./sharing.js";

const QUIET = 4; // A scanner needs a border of this many light squares around the code.

export class QrCode {
  constructor(lesson) {
    this.lesson = lesson;
    this.button = element("button.sw-qr-button", { type: "button", onclick: () => this.open() }, "QR code");
    this.button.hidden = inOutputFrame();
    this.squares = element("path");
    this.picture = element("svg", { role: "img", "aria-label": "A QR code of the link" }, this.squares);
    this.words = element("p");
    const close = () => this.node.close();
    const onkeydown = (event) => event.stopPropagation(); // Escape closes the dialog, and leaves the projector on.
    const parts = [this.picture, this.words, element("button", { type: "button" }, "Close")];
    this.node = element("dialog.sw-qr", { "aria-label": "QR code", onclick: close, onkeydown }, ...parts);
  }

  async open() {
    const address = await presentAddress(this.lesson, (link) => link.replace("&projector=true", ""));
    if (!address) return this.lesson.kernel.complain(NOT_YET);
    const { rows } = await this.lesson.kernel.ask({ qr: address });
    if (!rows) return;
    const runs = (row, y) => [...row.matchAll(/1+/g)].map((run) => `M${run.index} ${y}h${run[0].length}v1h-${run[0].length}z`);
    this.squares.setAttribute("d", rows.flatMap(runs).join(""));
    this.picture.setAttribute("viewBox", `${-QUIET} ${-QUIET} ${rows.length + 2 * QUIET} ${rows.length + 2 * QUIET}`);
    const url = new URL(address);
    setText(this.words, isLoopback(url) ? ONLY_HERE : decodeURI(url.host + url.pathname));
    this.node.showModal();
  }
}
