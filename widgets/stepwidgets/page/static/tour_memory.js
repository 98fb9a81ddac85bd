// A TourMemory remembers a student's place and predictions in the tour of one lesson. It stores only what the student
// does with the tour's own buttons, so opening a page or following a link changes nothing.

import { isEmbedded } from "./embedding.js";
import { kindOf } from "./links.js";

export class TourMemory {
  constructor(lesson, memory) {
    Object.assign(this, { lesson, memory });
    const name = kindOf(lesson.state.link) ?? lesson.model.get("_about").title;
    const names = (window.stepwidgetsTours ??= []);
    if (lesson.state.tourLength) names.push(name);
    this.tour = { lesson: name, nth: names.filter((other) => other === name).length };
    this.firstStep = lesson.state.step?.index ?? null; // The notebook opens the lesson at this step, or in free play.
    this.since = 0; // Predictions from before this time are not used, because the student has started the tour again.
    this.isResuming = false;
    if (this.firstStep !== null) memory.expect("tours", `${name} ${this.tour.nth}`);

    lesson.kernel.onAnswered = (request) => request.recalled || this.keepPrediction(request.answer);
    this.kept = this.recalled("tour"); // A live lesson asks for the place in every frame, so the record is kept here.
    memory.addEventListener("change", () => this.follow());
  }

  recalled(kind, wanted = {}) {
    return this.memory.all(kind, { page: this.memory.page, ...this.tour, ...wanted }).at(-1);
  }

  /** Return the index of the remembered step, or null. The teacher may have shortened the tour since. */
  get place() {
    const [step, { tourLength }] = [this.kept?.step, this.lesson.state];
    return step && tourLength ? Math.min(step, tourLength) - 1 : null;
  }

  /** When the work has been forgotten, open the tour anew, so that the next student does not go on from here. */
  async follow() {
    const { kernel, state } = this.lesson;
    const before = this.kept;
    this.kept = this.recalled("tour");
    kernel.onChange();
    if (!before || this.kept) return;
    this.since = 0;
    if (!state.step) return;
    await kernel.goTo(null);
    if (this.firstStep !== null) await kernel.goTo(this.firstStep);
  }

  /**
   * Note a move from one step to another, where null means free play. The place goes back only if the student moves back
   * from that place. So a link or another tab that is at an earlier step does not undo any progress.
   */
  moved(from, to) {
    const [place, steps] = [this.place, this.lesson.state.tourLength];
    const reached = to ?? from;
    if (reached === null) return;
    if (from === null && to === 0) this.since = Infinity;
    const index = from === null || from === place ? reached : Math.max(reached, place ?? 0);
    const finished = reached === steps - 1 || Boolean(this.kept?.finished);
    this.memory.keep("tour", { ...this.tour, step: index + 1, steps, finished });
  }

  /**
   * Return what identifies the question on screen, or null if it is not the student's own question in a tour. In the
   * projector or a slide the question is for the class, and a lecturer's rehearsal must not answer it.
   */
  get question() {
    const { step, question, link, values } = this.lesson.state;
    const isOwn = step && question && !question.vote && !values.projector && !isEmbedded();
    return isOwn ? { step: step.index + 1, link: link ?? "", prompt: question.prompt } : null;
  }

  keepPrediction(answer) {
    if (!this.question) return;
    if (!this.kept) this.moved(this.question.step - 1, this.question.step - 1);
    this.memory.keep("prediction", { ...this.tour, ...this.question, answer });
    this.since = Math.min(this.since, this.recalled("prediction").time);
  }

  /** Go to the remembered step, unless a link, an embedding page or the notebook asks for something else. */
  async resume() {
    const { kernel } = this.lesson;
    const [{ error }, place] = [kernel, this.place];
    this.isResuming = true;
    const isFree = !kernel.tookLink && !isEmbedded() && this.firstStep !== null;
    if (isFree && place !== null && place !== this.firstStep) await kernel.goTo(place);
    kernel.complain(error); // A reply removes the message about a link that could not be followed.
    await this.repeatPrediction();
    this.isResuming = false;
  }

  /** If the student has answered the waiting question before, give that answer again, so that it is marked again. */
  async repeatPrediction() {
    const { kernel, state } = this.lesson;
    const isLeaving = kernel.behind || Object.keys(kernel.waiting).length > 0;
    const earlier = state.question?.waiting && this.question && !isLeaving && this.recalled("prediction", this.question);
    if (!earlier || earlier.time < this.since) return;
    const { error } = kernel;
    await kernel.ask({ answer: earlier.answer, recalled: true });
    kernel.complain(error); // If the answer is no longer one of the options, the question is simply asked again.
  }
}
