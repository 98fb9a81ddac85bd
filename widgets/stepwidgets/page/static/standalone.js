// This is the entry point of a saved page. The page has no Python, so it offers only the controls that were varied.

import { Lesson } from "./lesson.js";
import { Recording } from "./recording.js";
import { StandIn } from "./stand_in.js";

class Saved extends StandIn {
  /** A saved page has no tour, so each run asks its own question. */
  get present() {
    return this.take;
  }

  adapted(state) {
    const controls = super.adapted(state).controls.map((spec) => {
      const stops = spec.recorded;
      if (!stops) return { ...spec, hidden: true };
      return { ...spec, stops, hidden: false, folded: false, options: spec.options?.filter(([value]) => stops.includes(value)) };
    });
    return { ...state, controls, link: null, step: null, tourLength: 0, picture: this.offered(state.picture) };
  }

  offered(picture) {
    const untouchable = (panel) => ({ ...panel, handles: [], sketch: null, touchable: false });
    return { ...picture, cards: picture.cards.map((card) => ({ ...card, panels: card.panels.map(untouchable) })) };
  }

  async replay(request) {
    return "link" in request ? {} : super.replay(request);
  }
}

const { index, files } = JSON.parse(document.getElementById("recording").textContent);
const stored = (name) => new Response(Uint8Array.from(atob(files[name]), (character) => character.charCodeAt(0)));
const saved = new Saved(new Recording(index, stored), index.about.live ? { why: "This is a recording, which starts again every few seconds." } : null);
saved.open().then(() => new Lesson(saved).render(document.getElementById("lesson")));

// A converted notebook shows this page in a frame, which should be as tall as the page.
if (window.frameElement?.matches(".sw-converted")) {
  document.documentElement.classList.add("sw-framed");
  new ResizeObserver(() => (frameElement.style.height = `${document.body.offsetHeight}px`)).observe(document.body);
}
