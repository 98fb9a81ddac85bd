// A StandIn replaces the widget's model in a page without Jupyter. It answers from a recording until Python has loaded,
// and replies `later` to a request that was not recorded. After that, a recorded stop of a slider is still shown at
// once, and Python is told in the background.

import { Film } from "./film.js";
import { agree, marked } from "./recording.js";

const PYTHON_FAILED = "This button needs Python, which could not start. Reload the page to try again.";
const PYTHON_LOADING = "This button needs Python, which is still loading. Try again in a moment.";
const NOT_RECORDED = "These settings need Python, which could not start. Reload the page to try again.";

const movesSliders = (values) => !("tour_step" in values) && Object.values(values).every(Number.isFinite);
const isMissing = (take) => take?.part && !take.part.arrived;

export class StandIn {
  /** `absent` explains why the page has no Python, in the form `{ why, coming, forGood }`. */
  constructor(recording, absent) {
    this.recording = recording;
    this.parts = { _about: recording.about, _absent: absent };
    this.listeners = [];
    this.python = null;
    this.projector = Boolean(recording.takes[0].settings.projector);
    this.turn = Promise.resolve(); // Requests are answered in order.
    this.untold = null; // The page shows these values from the recording, and Python has not yet been told.
    this.telling = Promise.resolve();
    this.asked = 0; // Python has not yet answered this many requests.
  }

  get(name) {
    return this.parts[name];
  }

  on(event, listener) {
    this.listeners.push([event, listener]);
  }

  emit(event, ...details) {
    for (const [name, listener] of this.listeners) if (name === event) listener(...details);
  }

  change(name, value) {
    this.parts[name] = value;
    this.emit(`change:${name}`);
  }

  open() {
    return this.show(this.recording.takes[0]);
  }

  /** Return the place in the recording that the page shows. */
  get present() {
    const { values, step } = this.unadapted;
    if (this.python) return { settings: { ...values, tour_step: step?.index ?? null } };
    return this.mark && step ? { ...this.take, past: true } : this.take;
  }

  /** From now on, fetch the runs that the sliders can reach. Resolve when any one slider can be moved. */
  async fetchAhead() {
    this.fetchesAhead = true;
    await this.recording.fetchAround(this.present, 1);
    this.recording.fetchAround(this.present);
  }

  inTurn(work) {
    return (this.turn = this.turn.then(work));
  }

  send(request) {
    const reply = ({ buffers = [], ...rest }) => this.emit("msg:custom", { id: request.id, ...rest }, buffers);
    const unfetched = () => ({ error: "This part of the lesson could not be loaded. Check your connection, and try again." });
    this.inTurn(async () => {
      if (!this.python) reply(await this.replay(request).catch(unfetched));
      else if (await this.replayForPython(request).catch(() => false)) reply({});
      else this.askPython(request).then(reply);
    });
  }

  /**
   * Give Python the settings that the page shows, and then let it answer. The recording answers meanwhile, so this is
   * repeated until the page has not changed. `python(request)` resolves with `{ reply, state, code, buffer }`. If Python
   * fails, `excuse(cause)` returns the text of the notice.
   */
  async takeOver(python, excuse) {
    this.excuse = excuse;
    while (!this.python) {
      const [shown, place] = [this.get("_state"), this.place()];
      if (this.take.past) await python(this.answered);
      const { reply, ...news } = await python(place);
      await this.inTurn(() => {
        if (reply.error) return this.loseFor(reply.error);
        if (shown !== this.get("_state")) return;
        this.python = python;
        this.showAgain();
        this.hearIfDifferent(news);
        this.change("_absent", null);
      });
      if (reply.error) return;
    }
  }

  /** Return the request that takes Python to the take that the page shows. */
  place() {
    return { catchUp: { ...this.take.settings, projector: this.projector }, answer: this.answer };
  }

  /** Go on without Python, with only the recorded controls. */
  loseFor(cause) {
    this.python = null;
    this.change("_absent", { why: this.excuse(cause), forGood: true });
    this.showAgain();
  }

  /** Apply everything that Python has sent, apart from the reply itself. */
  hear({ state, code, buffer, progress }) {
    if (progress !== undefined) this.emit("msg:custom", { progress });
    if (code) this.parts._code_shown = code;
    if (state && this.python) this.publish({ ...state, buffer });
  }

  /** Keep the recorded picture of a run that Python has repeated, unless the notebook's code has changed a setting. */
  hearIfDifferent(news) {
    if (news.state && !agree(news.state.values, this.get("_state").values)) this.hear(news);
  }

  async askPython(request) {
    this.asked++;
    await this.telling;
    const { reply, ...news } = this.python ? await this.python(request) : { reply: { error: NOT_RECORDED } };
    this.asked--;
    this.hear(news);
    return { ...reply, buffers: [news.buffer] };
  }

  /**
   * Show a recorded stop of a slider in Python's place, and resolve with whether there was one. A question, a remark or
   * a live scene depends on what the student did before, so only Python knows how it goes on.
   */
  async replayForPython({ values }) {
    const { question, step } = this.get("_state");
    if (!values || !movesSliders(values) || this.asked || question || step?.remark || this.recording.about.live) return false;
    const take = this.recording.after(this.present, values);
    if (!take?.state || take.marks || !this.recording.files.has(take.state)) return false;
    this.projector = this.get("_state").values.projector;
    await this.show(take);
    if (!this.untold) this.telling = this.telling.then(() => this.tell());
    this.untold = { ...this.untold, ...values };
    return true;
  }

  async tell() {
    const values = this.untold;
    this.untold = null;
    const { reply, ...news } = (await this.python?.({ values })) ?? { reply: {} };
    if (reply.error) this.loseFor(reply.error);
    else if (!this.untold) this.hearIfDifferent(news);
  }

  async replay(request) {
    if ("frame" in request) {
      if (request.restart) this.film.rewind();
      const { picture, buffer } = this.film.frame(request.frame && !this.get("_state").question?.waiting);
      return { picture: this.offered(picture), buffers: [buffer] };
    }
    if ("values" in request) return this.replayChange(request.values);
    if ("answer" in request) return this.replayAnswer(request.answer);
    if (!("link" in request)) return { error: this.get("_absent").forGood ? PYTHON_FAILED : PYTHON_LOADING };
    const { take, projector, elsewhere } = this.recording.follow(request.link);
    if (isMissing(take)) await this.recording.fetchPart(take.part).catch(() => {});
    if (take?.marks && request.asked) return { later: true }; // This take would ask an answered question again.
    if (!take?.state) return elsewhere ? { elsewhere } : { later: true };
    this.projector = projector;
    await this.show(take);
    return {};
  }

  async replayChange(values) {
    const { present } = this;
    const after = (changes) => {
      const found = this.recording.after(present, changes);
      return found === present ? this.take : found;
    };
    const take = after(values);
    const forGood = this.get("_absent")?.forGood;
    this.parts._fetching = null;
    if (isMissing(take) && movesSliders(values) && !forGood) return this.fetchFor(take);
    if (isMissing(take)) await this.recording.fetchPart(take.part);
    if (take?.error) return { error: take.error };
    // The tour and the projector still work while other changes wait for Python.
    const modes = Object.fromEntries(Object.entries(values).filter(([name]) => ["tour_step", "predict"].includes(name)));
    const shown = take ?? after(modes) ?? this.take;
    const projector = values.projector ?? this.projector;
    if (shown !== this.take || projector !== this.projector) {
      this.projector = projector;
      await this.show(shown);
    }
    return take ? {} : forGood ? { error: NOT_RECORDED } : { later: true };
  }

  /** Reply `later` at once, so that a slow network cannot hold up the next move, and say when the take has arrived. */
  fetchFor(take) {
    this.parts._fetching = take;
    const finish = (event) => () => {
      if (this.get("_fetching") !== take) return;
      this.parts._fetching = null;
      this.emit(event);
    };
    this.recording.fetchPart(take.part).then(finish("fetched"), finish("unfetched"));
    return { later: true };
  }

  async replayAnswer(answer) {
    const mark = marked(this.take.marks, answer);
    if (!mark) return { error: "This page cannot read your answer. Type a plain number, such as 0.25, in the unit that is shown next to the box." };
    await this.recording.file(this.take.answered);
    Object.assign(this, { answer, mark });
    this.answered = this.place();
    await this.show(this.take);
    return {};
  }

  async show(take) {
    if (isMissing(take)) await this.recording.fetchPart(take.part);
    const mark = take === this.take && !this.python ? this.mark : null;
    const [state, code] = await Promise.all([mark ? take.answered : take.state, take.code].map((name) => this.recording.file(name)));
    if (!mark) this.answer = this.mark = null;
    if (`${take.reels}` !== `${this.take?.reels}`) this.film = new Film(this.recording, take.reels, state);
    this.take = take;
    this.parts._code_shown = code.pieces;
    const link = state.link?.replace("&projector=true", "").replace(/(&tour_step=\d+)?&v=\d+$/, this.projector ? "&projector=true$&" : "$&");
    const question = state.question && { ...state.question, marked: mark };
    this.publish({ ...state, link, question, values: { ...state.values, projector: this.projector } });
  }

  publish(state) {
    this.unadapted = state;
    this.change("_state", this.python ? state : this.adapted(state));
    if (this.fetchesAhead) this.recording.fetchAround(this.present);
  }

  /** Show the same state again, after Python has arrived or failed. */
  showAgain() {
    this.publish({ ...this.unadapted, caughtUp: true });
  }

  /** Return the state to show without Python. A control then stops only at its recorded values, if it has any. */
  adapted(state) {
    const recorded = this.recording.stopsAt(this.present);
    const recordedOnly = !this.get("_absent")?.coming;
    return { ...state, controls: state.controls.map((spec) => ({ ...spec, recorded: recorded[spec.name], recordedOnly })) };
  }

  offered(picture) {
    return picture;
  }
}
