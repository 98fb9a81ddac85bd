// A View is one appearance of a lesson on the page. A lesson that is displayed twice has two views.

import { Absence } from "./absence.js";
import { Controls } from "./controls.js";
import { element, setText } from "./dom.js";
import { EmbedButton, fillsFrame, isEmbedded } from "./embedding.js";
import { Fit } from "./fit.js";
import { shareKeys } from "./keys.js";
import { Listing } from "./listing.js";
import { Player } from "./player.js";
import { Projector } from "./projector.js";
import { QuestionView } from "./question.js";
import { Stage } from "./stage.js";
import { Surroundings } from "./surroundings.js";
import { Toolbar } from "./toolbar.js";
import { TourView } from "./tour.js";
import { VoteView } from "./vote_view.js";

export class View {
  constructor(lesson) {
    const { model, clock, kernel } = lesson;
    const about = model.get("_about");
    this.lesson = lesson;
    this.visible = false;
    this.controls = new Controls(lesson.state.controls, about.presets, lesson, (values) => {
      kernel.setAfresh(values);
      if (clock.playing || clock.live) clock.restart();
    });
    this.player = new Player(clock);
    this.stage = new Stage(lesson);
    if (clock.live) this.stage.node.append(this.player.pace);
    this.tour = new TourView(kernel, lesson.tourMemory, () => this.projector.focus());
    this.toolbar = new Toolbar(lesson, this.tour.entrances);
    this.question = new QuestionView(kernel, () => this.showFeedback());
    this.vote = new VoteView(lesson, () => this.projector.focus());
    this.toolbar.add(this.vote.button, this.vote.inMenu);
    this.listing = new Listing();
    this.absence = new Absence(lesson);
    this.embedding = new EmbedButton(lesson);
    this.toolbar.node.hidden = Boolean(about.varied); // Only a saved page has `varied`.
    this.error = element("p.sw-error", { role: "alert" });
    this.progress = element("p.sw-progress", { "aria-live": "polite" });

    // Without its controls, a lesson shows only the figures, the verdicts and the player.
    const optional = (...nodes) => (about.controls && !lesson.converted ? nodes : []);
    const playing = element("div.sw-playing", {}, this.player.node, this.player.caption);
    playing.hidden = lesson.converted && clock.live;
    this.node = element(
      "div.sw.sw-opening",
      { role: "group", "aria-label": about.title },
      element("div.sw-head", {}, this.tour.node, ...optional(this.controls.presets, this.toolbar.node)),
      ...optional(this.controls.main),
      this.absence.node,
      this.error,
      element("div.sw-body", {}, this.question.node, this.stage.node),
      playing,
      this.vote.node,
      this.vote.dialog,
      ...optional(element("div.sw-folds", {}, this.controls.more, this.listing.node, this.embedding.node)),
      this.progress,
    );
    this.projector = new Projector(this.node, lesson);
    this.fit = new Fit(this.node, playing);
    this.surroundings = new Surroundings(this.node);
    this.stopSharingKeys = shareKeys(this.node);

    this.observer = new IntersectionObserver((entries) => {
      this.visible = entries.at(-1).isIntersecting;
      this.showControls();
      lesson.viewsChanged();
    });
    this.observer.observe(this.node);
  }

  dispose() {
    this.observer.disconnect();
    this.stopSharingKeys();
    for (const part of [this.stage, this.fit, this.toolbar, this.projector, this.surroundings]) part.dispose();
  }

  showControls() {
    const { state, kernel, opening } = this.lesson;
    this.node.dataset.waiting = Boolean(opening || kernel.sent || kernel.open.size);
    if (opening) return;
    const values = { ...state.values, ...kernel.unconfirmed };
    this.controls.show(state, kernel.unconfirmed);
    this.tour.show(state);
    this.toolbar.show(values);
    this.question.show(state.question, state.notAsked);
    if (this.vote.show(this.node)) requestAnimationFrame(() => this.fit.apply());
    this.node.classList.remove("sw-opening");
    this.node.classList.toggle("sw-touring", Boolean(state.step));
    this.node.classList.toggle("sw-veiled", Boolean(state.question?.waiting));
    this.player.node.classList.toggle("sw-pointed", state.step?.pointsAt === "player");
    const first = this === this.lesson.views[0];
    this.projector.show(first && (isEmbedded() ? fillsFrame(this.lesson) : values.projector), isEmbedded());
    this.absence.show(this.node);
    this.embedding.copier.show();
    this.node.classList.toggle("sw-refused", Boolean(kernel.error));
    setText(this.error, kernel.error);
    setText(this.progress, kernel.progress);
    this.surroundings.follow();
  }

  async showPicture() {
    const { model, picture, state } = this.lesson;
    this.showControls();
    this.listing.show(model.get("_code_shown"));
    const shown = this.stage.show(picture, state.figures, state.step?.pointsAt, state.question?.marked?.[1]);
    this.fit.apply();
    await shown;
  }

  /** Bring the feedback on an answer into view. An answer changes the layout, so this waits for the new picture. */
  async showFeedback() {
    this.projector.focus();
    await this.lesson.showing;
    this.node.style.setProperty("--sw-pinned", this.node.querySelectorAll(".sw-pinned:not([hidden])").length);
    this.question.reveal();
  }

  draw(lead) {
    this.player.draw();
    this.stage.draw(this.lesson.clock.t, lead.stage);
  }
}
