// A VoteView has the button that starts a class vote, and the panel that shows the vote next to the lesson.

import { element, setText } from "./dom.js";
import { tallyParts } from "./tally.js";

const SERVE_A_CLASS = "stepwidgets serve --ip 0.0.0.0";
const NEEDS_THE_APP = [
  "Phones cannot vote through this page.",
  "A class vote needs the app, on a computer that the phones can reach without a login. Install stepwidgets on your own computer, run the command below, and open the lesson there. For your own course, add its folder to the command.",
];
const NEEDS_THE_NETWORK = [
  "Phones cannot reach this server.",
  "Only this computer can open the app. Connect the computer to the same network as the phones, stop the app, and start it again with the command below.",
];

export class VoteView {
  /** `onLeft` is called when the button that has the focus is about to disappear. */
  constructor(lesson, onLeft) {
    const { vote } = lesson;
    this.lesson = lesson;
    const button = (name, onclick, attributes = {}) => element("button", { type: "button", onclick, ...attributes }, name);
    const leaving = (action) => () => {
      onLeft();
      action();
    };
    this.button = button("Class vote", () => this.start(), { class: "sw-vote-button" });
    this.inMenu = button("CSV, the class's votes", () => vote.download());
    this.again = button("Vote again", leaving(() => vote.act("again")));
    this.reveal = button("Reveal", leaving(() => vote.act("reveal")), { class: "sw-primary" });
    this.cancel = button("Cancel vote", leaving(() => vote.close()));
    this.download = button("Download votes", () => vote.download());
    this.close = button("Close", leaving(() => vote.close()));

    this.code = element("img", { alt: "A QR code of the address for voting" });
    this.address = element("p.sw-vote-address");
    this.warning = element("p.sw-vote-trouble", {}, "Only this computer can open this address.");
    this.count = element("p.sw-vote-count");
    this.round = element("p");
    const enlarge = button(this.code, () => this.enlarge(), { class: "sw-vote-code", title: "Enlarge the QR code" });
    this.joining = element("div.sw-joining", {}, enlarge, this.address, this.warning, element("div", { "aria-live": "polite" }, this.count, this.round));
    this.tally = element("div.sw-tally");
    this.trouble = element("p.sw-vote-trouble", { role: "alert" });
    const buttons = element("div.sw-vote-buttons", {}, this.again, this.reveal, this.cancel, this.download, this.close);
    this.node = element("section.sw-vote", { "aria-label": "The class's vote", hidden: "" }, this.joining, this.tally, this.trouble, buttons);

    const onkeydown = (event) => event.stopPropagation(); // Escape closes the dialog, and leaves the projector on.
    this.dialog = element("dialog", { "aria-label": "How to vote", onclick: () => getSelection().isCollapsed && this.dialog.close(), onkeydown });
  }

  async start() {
    const { vote, kernel } = this.lesson;
    if (!vote.app) return this.advise(NEEDS_THE_APP);
    const room = await vote.openRoom();
    if (room.error) kernel.complain(room.error);
    else if (room.reachable || vote.rehearses) vote.start(room);
    else {
      const onclick = () => Object.assign(vote, { rehearses: true }).start(room);
      this.advise(NEEDS_THE_NETWORK, element("button", { type: "button", onclick }, "Try it on this computer"));
    }
  }

  advise([heading, advice], ...buttons) {
    const words = [element("strong", {}, heading), advice, element("code", {}, SERVE_A_CLASS)];
    this.openDialog("sw-qr sw-vote-advice", words.map((part) => element("p", {}, part)), buttons);
  }

  enlarge() {
    this.openDialog("sw-qr", [this.code.cloneNode(), this.address.cloneNode(true)], []);
  }

  openDialog(className, parts, buttons) {
    const close = element("button", { type: "button", onclick: () => this.dialog.close() }, "Close");
    for (const button of buttons) button.addEventListener("click", () => this.dialog.close());
    this.dialog.className = className;
    this.dialog.replaceChildren(...parts, element("div.sw-vote-buttons", {}, close, ...buttons));
    this.dialog.showModal();
  }

  /** Show the vote in the lesson's `node`. Return whether the space for the lesson has changed. */
  show(node) {
    const { vote, state } = this.lesson;
    const phase = (vote.poll && state.question?.vote) || "";
    const hasChanged = phase !== (node.dataset.vote ?? "");
    if (phase) node.dataset.vote = phase;
    else delete node.dataset.vote;
    this.node.hidden = !phase;
    this.button.disabled = phase === "open";
    this.inMenu.hidden = !(vote.key && vote.app);
    if (phase) this.showPoll(vote, phase === "open" || !vote.poll.tally);
    return hasChanged;
  }

  showPoll({ asked: { room }, poll: { voted, tally }, trouble }, isOpen) {
    for (const part of [this.joining, this.again, this.reveal, this.cancel]) part.hidden = !isOpen;
    for (const part of [this.tally, this.download, this.close]) part.hidden = isOpen;
    this.again.disabled = voted.length > 1; // If it disappeared, a double click would land on Reveal.
    if (this.code.src !== room.qr) this.showAddress(room);
    setText(this.count, `${voted.at(-1)} ${voted.at(-1) === 1 ? "has" : "have"} voted`);
    setText(this.round, voted.length > 1 ? `Second vote. The first vote had ${voted[0]}.` : "First vote. Answer on your own.");
    setText(this.trouble, trouble);
    if (tally !== this.shownTally) this.tally.replaceChildren(...(tally ? tallyParts(tally, voted) : []));
    this.shownTally = tally;
  }

  showAddress({ qr, address, reachable }) {
    const lines = address.replace(/^http:\/\//, "").split(/(?=\/vote\/\d+$)/);
    this.code.src = qr;
    this.address.replaceChildren(...lines.map((line) => element("span", {}, line)));
    this.address.style.setProperty("--sw-letters", lines[0].length);
    this.warning.hidden = reachable;
  }
}
