// The toolbar has the buttons that every lesson offers: Predict first, Projector, Copy link and Download.

import { Copier } from "./copier.js";
import { element, saveFile } from "./dom.js";
import { withScreen } from "./host.js";
import { QrCode } from "./qr.js";

const FORMATS = { CSV: "the numbers", SVG: "a drawing", PNG: "a picture", GIF: "an animation", HTML: "a page that plays offline" };

export class Toolbar {
  /** `first` is a button that goes before the toolbar's own buttons. */
  constructor(lesson, first) {
    this.lesson = lesson;
    const button = (name, onclick, attributes = {}) => element("button", { type: "button", onclick, ...attributes }, name);
    const mode = (name, text) => button(text, () => lesson.kernel.set({ [name]: !this.values[name] }));
    this.predict = mode("predict", "Predict first");
    this.projector = withScreen(mode("projector", "Projector"), () => lesson.kernel.set({ projector: false }));
    this.link = new Copier(lesson, "Copy link", "Link to these settings", (address) => address);
    this.qr = new QrCode(lesson);
    for (const node of [this.projector, this.link.button]) node.classList.add("sw-unembedded");

    const choices = Object.entries(FORMATS).map(([format, what]) =>
      button(`${format}, ${what}`, () => this.download(format), { "aria-label": `Download ${format}` }),
    );
    this.formats = element("div.sw-formats", { hidden: "" }, ...choices);
    this.opener = button("Download", () => this.offer(this.formats.hidden), { "aria-expanded": false });
    const onkeydown = (event) => {
      if (event.key !== "Escape" || this.formats.hidden) return;
      event.preventDefault();
      this.offer(false);
      this.opener.focus();
    };
    this.menu = element("div.sw-menu.sw-unembedded", { onkeydown }, this.opener, this.formats);
    this.closeMenu = (event) => event.composedPath().includes(this.menu) || this.offer(false);
    for (const type of ["pointerdown", "focusin"]) addEventListener(type, this.closeMenu);

    const parts = [first, this.predict, this.projector, this.qr.button, this.link.button, this.menu, this.link.outcome, this.link.byHand, this.qr.node];
    this.node = element("div.sw-toolbar", { role: "group", "aria-label": "Modes and sharing" }, ...parts);
  }

  /** Add a button after Predict first, and a choice to the Download menu. */
  add(button, choice) {
    this.predict.after(button);
    this.formats.append(choice);
  }

  dispose() {
    for (const type of ["pointerdown", "focusin"]) removeEventListener(type, this.closeMenu);
  }

  show(values) {
    this.values = values;
    this.predict.ariaPressed = values.predict;
    this.projector.ariaPressed = values.projector;
    this.link.show();
    this.qr.button.disabled = !this.lesson.state.link;
  }

  offer(open) {
    this.formats.hidden = !open;
    this.opener.ariaExpanded = open;
  }

  async download(format) {
    const { kernel, clock } = this.lesson;
    this.offer(false);
    this.opener.focus();
    const t = clock.playing ? clock.timeline.stops.at(-1) : clock.t;
    const { name, buffers, error } = await kernel.ask({ export: format, t }, { patient: true });
    if (!error) saveFile(name, buffers);
  }
}
