// This module has the anywidget entry point, and the state that all views of one lesson share.

import { Clock } from "./clock.js";
import { courseMemory } from "./course.js";
import { decode } from "./decode.js";
import { isEmbedded, competeForFrame } from "./embedding.js";
import { Kernel } from "./kernel.js";
import { LiveClock } from "./live.js";
import { followLinks, showLink, takePlace, withPlace } from "./links.js";
import { TourMemory } from "./tour_memory.js";
import { View } from "./view.js";
import { ClassVote } from "./vote.js";

function prefersStill() {
  return matchMedia("(prefers-reduced-motion: reduce)").matches;
}

/** Return whether nbconvert's page has rebuilt this widget from its saved state, so that it has no kernel. */
function isConverted(model) {
  return Boolean(document.querySelector('script[type="application/vnd.jupyter.widget-state+json"]')) && !model.widget_manager?.kernel;
}

export class Lesson {
  constructor(model) {
    this.model = model;
    this.converted = isConverted(model);
    this.views = [];
    this.clock = model.get("_about").live ? new LiveClock(this) : new Clock(() => this.draw());
    this.kernel = new Kernel(model, () => this.views.forEach((view) => view.showControls()));
    this.showing = Promise.resolve();
    // Nothing is drawn before the address has been read, since it may ask for a prediction.
    this.opening = true;
    this.nth = takePlace(model.get("_state").link, model.get("_about"));
    this.load();
    this.begin();
    model.on("change:_state", () => this.load());
    this.vote = new ClassVote(this);
    this.tourMemory = courseMemory() && new TourMemory(this, courseMemory());
    this.opened = Promise.resolve(this.converted || followLinks(this)).then(async () => {
      await this.tourMemory?.resume();
      await this.vote.resume();
      this.opening = false;
      competeForFrame(this, this.kernel.onChange);
      this.show();
      return this.showing.then(() => this.nth && this.kernel.tookLink && this.scrollTo());
    });
  }

  /** Return the link to the lesson's current settings. */
  get link() {
    return withPlace(this.state.link, this.nth);
  }

  /**
   * Scroll to the lesson if it starts low on the page. `scrollIntoView` would also move a page that embeds this page.
   */
  scrollTo() {
    const top = this.views[0]?.node.getBoundingClientRect().top;
    if (top > 0.6 * innerHeight && !isEmbedded()) scrollBy(0, top);
  }

  /** Play from the start, unless the tour's step pauses at a given time. */
  begin() {
    const pausedAt = this.state.step?.pausedAt ?? null;
    if (pausedAt === null) this.clock.begin(!prefersStill() && !(this.converted && this.clock.live));
    else if (this.clock.live) this.clock.begin(false);
    else this.clock.seek(Math.max(this.clock.start, Math.min(pausedAt, this.clock.end)));
  }

  load() {
    const before = this.state;
    /** @type {import("./types.js").State} */
    this.state = this.model.get("_state");
    // Going to the remembered place leaves the address as it is, because that may hold the link of another lesson.
    const isResuming = this.tourMemory?.isResuming;
    if (before && !this.state.caughtUp && !isResuming) showLink(this.link, Boolean(this.state.step) && !this.state.question);
    this.picture = decode(this.state);
    this.clock.load(this.picture.timeline);
    this.kernel.error = "";
    const answered = before?.question?.waiting && !this.state.question?.waiting;
    const arrived = before && this.state.step && before.step?.index !== this.state.step.index;
    if (arrived && this.clock.live) this.clock.restart();
    const released = !this.state.step && Number.isFinite(before?.step?.pausedAt);
    if (answered || arrived || released) this.begin();
    this.show();
    if (!this.opening) this.tourMemory?.repeatPrediction();
  }

  /**
   * Show the picture. This waits for bqplot's models, so pictures are queued and an old picture cannot replace a new
   * one.
   */
  show() {
    if (this.opening) return;
    this.showing = this.showing
      .then(() => Promise.all(this.views.map((view) => view.showPicture())))
      .then(() => this.viewsChanged())
      .catch(console.error);
  }

  /** Show a live lesson's next frame, which has the same layout as the previous picture. */
  showFrame(frame) {
    this.picture = decode(frame);
    this.clock.load(this.picture.timeline);
    for (const view of this.views) view.stage.swap(this.picture);
    this.draw();
  }

  draw() {
    if (this.opening) return;
    const lead = this.views.find((view) => view.visible) ?? this.views[0];
    for (const view of this.views) view.draw(lead);
  }

  viewsChanged() {
    this.clock.watch(!this.opening && this.views.some((view) => view.visible) && !this.state.question?.waiting);
    this.draw();
  }

  render(el) {
    const view = new View(this);
    this.views.push(view);
    el.classList.add("sw-root");
    el.append(view.node);
    this.show();
    return () => {
      this.views = this.views.filter((other) => other !== view);
      view.dispose();
      this.viewsChanged();
    };
  }
}

export default () => {
  let model, lesson;
  return {
    // anywidget allows initialize only two seconds, so the work waits for the first view.
    initialize: (context) => void (model = context.model),
    render: ({ el }) => (lesson ??= new Lesson(model)).render(el),
  };
};
