// A ClassVote runs a vote from the lecturer's page. The lesson's kernel supplies the question and holds the settings,
// and the app's server counts the votes.

import { saveFile } from "./dom.js";

const VOTE_KEY = "stepwidgets-vote-key"; // All tabs of the lecturer's browser share the key, so phones follow every lesson.
const COUNT_EVERY_MS = 1000;
const VOTE_PATIENCE_MS = 15000;
const NO_SERVER = "The server cannot be reached. Check the connection, and try again.";
const VOTE_REPLACED = "This vote has ended, because another tab has cancelled it or has asked a new question.";
const QUESTION_CHANGED = "The lesson now has another question or answer at these settings, so the vote has ended.";

/** Read a stored value, or write it if one is given. A browser may forbid this, and a reload then loses the vote. */
function voteStorage(storage, name, value) {
  try {
    if (value === undefined) return JSON.parse(window[storage].getItem(name));
    if (value === null) window[storage].removeItem(name);
    else window[storage].setItem(name, JSON.stringify(value));
  } catch {
    return null;
  }
}

export class ClassVote {
  constructor(lesson) {
    this.lesson = lesson;
    /** This holds the room's address and key, the question and its settings. It is null if there is no vote. */
    this.asked = null;
    /** This is what the server last said about the question. */
    this.poll = null;
    this.trouble = "";
    this.turn = Promise.resolve();
    let before = null;
    lesson.model.on("change:_state", () => {
      const now = lesson.model.get("_state").question?.vote;
      // The tally must not stay next to a run with other settings.
      if (before && !now) this.inTurn(() => lesson.state.question?.vote || this.forget());
      before = now;
    });
  }

  /** Return the address of the app that serves this page, or null if phones cannot vote through this page's server. */
  get app() {
    const { room, binder } = this.lesson.model.get("_about");
    const { baseUrl } = JSON.parse(document.getElementById("jupyter-config-data")?.textContent ?? "{}");
    return room && baseUrl && !binder ? new URL(baseUrl, location.href).href : null;
  }

  get key() {
    return this.asked?.room.key ?? voteStorage("localStorage", VOTE_KEY) ?? this.room?.key;
  }

  get storedAs() {
    return `stepwidgets-vote ${location.pathname} ${this.lesson.model.get("_about").title} ${this.lesson.nth}`;
  }

  /** Run one action after another, and then show the outcome. */
  inTurn(action) {
    const done = this.turn.then(action);
    this.turn = done.catch(console.error).then(() => this.lesson.kernel.onChange());
    return done;
  }

  async tell(action, details) {
    const body = JSON.stringify({ action, key: this.key, number: this.asked?.number, ...details });
    const request = { method: "POST", headers: { "Content-Type": "application/json" }, body };
    try {
      const response = await fetch(`${this.app}vote/lecturer`, { ...request, signal: AbortSignal.timeout(VOTE_PATIENCE_MS) });
      return { ...(await response.json()), gone: response.status === 403 };
    } catch {
      return { error: NO_SERVER };
    }
  }

  /** Find or open the lecturer's room, and resolve with its address or with an error. */
  openRoom() {
    return this.inTurn(async () => {
      const room = await this.tell("open", { app: this.app });
      if (!room.error) voteStorage("localStorage", VOTE_KEY, (this.room = room).key);
      return room;
    });
  }

  start(room) {
    return this.inTurn(async () => {
      const { kernel } = this.lesson;
      await kernel.settled;
      const { error, question, settings, before } = await kernel.ask({ vote: "open" });
      if (error) return;
      const poll = await this.tell("ask", { question, key: room.key });
      if (poll.error) return this.release(poll.error);
      this.asked = { room, question, settings, before, number: poll.number };
      await this.hear(poll);
    });
  }

  /** Restore the vote that this tab had before it was reloaded. The lesson waits for this before it draws. */
  resume() {
    return this.inTurn(async () => {
      if (!this.app || !(this.asked = voteStorage("sessionStorage", this.storedAs))) return;
      const poll = await this.tell("look");
      const isReload = performance.getEntriesByType("navigation")[0]?.type === "reload";
      if (poll.gone || poll.phase === "cancelled" || (poll.phase === "revealed" && !isReload)) return this.forget();
      const { error, question } = await this.lesson.kernel.ask({ vote: "open", settings: this.asked.settings });
      if (["prompt", "answer"].some((part) => question?.[part] !== this.asked.question[part])) return this.release(error ?? QUESTION_CHANGED);
      await this.hear(poll.error ? { ...this.asked.poll, phase: "open" } : poll);
    });
  }

  /** Send "again", "reveal" or "look" to the server. */
  act(action) {
    return this.inTurn(async () => this.asked && this.hear(await this.tell(action)));
  }

  async hear(poll) {
    if (poll.gone || poll.phase === "cancelled") return this.release(poll.error ?? VOTE_REPLACED);
    this.trouble = poll.error ?? "";
    if (!poll.error) this.poll = poll;
    voteStorage("sessionStorage", this.storedAs, { ...this.asked, poll: this.poll });
    clearTimeout(this.timer);
    if (this.poll.phase === "revealed") await this.lesson.kernel.ask({ vote: "reveal" });
    else this.timer = setTimeout(() => this.act("look"), COUNT_EVERY_MS);
  }

  /** End the vote. After Reveal, the lesson returns to the tour or the free play that the vote interrupted. */
  close() {
    return this.inTurn(() => {
      const { before, settings } = this.asked ?? {};
      return this.release("", this.poll?.phase === "revealed" && before.predict !== settings.predict ? before : undefined);
    });
  }

  async release(complaint, settings) {
    await this.forget();
    await this.lesson.kernel.ask({ vote: "end", settings });
    if (complaint) this.lesson.kernel.complain(complaint);
  }

  async forget() {
    clearTimeout(this.timer);
    if (this.asked && this.poll?.phase !== "revealed") await this.tell("cancel");
    Object.assign(this, { asked: null, poll: null, trouble: "" });
    voteStorage("sessionStorage", this.storedAs, null);
  }

  async download() {
    const { csv, error } = await this.tell("download");
    if (error) this.lesson.kernel.complain(error);
    else saveFile("votes.csv", ["\ufeff", csv]); // Without this mark, Excel does not read the file as UTF-8.
  }
}
