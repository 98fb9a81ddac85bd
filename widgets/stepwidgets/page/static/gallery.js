// A GalleryProgress marks the gallery's cards with what the student has done, and says where to go on.

import { element } from "./dom.js";
import { counted } from "./work_panel.js";

/** Return the page to go on with: the one with the latest work, or else the next one that is not done. */
export function pageToGoOn(pages, progress) {
  const latest = Math.max(0, pages.indexOf([...progress.keys()].findLast((page) => pages.includes(page))));
  return [...pages.slice(latest), ...pages.slice(0, latest)].find((page) => !progress.get(page)?.isDone);
}

function progressWords({ tour, finished, answered, exercises }) {
  const toured = tour ? `Tour at step ${tour.step} of ${tour.steps}.` : finished ? "Tour finished." : "";
  if (exercises > 1) return `${toured} ${Math.min(answered, exercises)} of ${exercises} exercises answered.`;
  return `${toured} ${answered ? "Exercise answered." : exercises ? "Exercise not answered yet." : ""}`;
}

export class GalleryProgress {
  constructor(gallery, memory) {
    Object.assign(this, { gallery, memory, node: element("p.sw-go-on") });
    memory.addEventListener("change", () => this.show());
    this.show();
  }

  show() {
    const cards = new Map([...this.gallery.querySelectorAll("a[data-page]")].map((card) => [card.dataset.page, card]));
    const progress = this.memory.progress();
    const hasBegun = [...cards.keys()].some((page) => progress.has(page));
    const next = cards.get(pageToGoOn([...cards.keys()], progress));
    for (const old of this.gallery.querySelectorAll(".sw-start, .sw-done, .sw-so-far")) old.remove();
    for (const [page, card] of cards) {
      const [work, tags] = [progress.get(page), card.querySelector("small")];
      if (work) tags.prepend(element("em.sw-so-far", {}, progressWords(work).trim()));
      const badge = work?.isDone ? element("span.sw-done", {}, "Done") : card === next && element("span.sw-start", {}, hasBegun ? "Continue here" : "Start here");
      if (badge) tags.insertBefore(badge, tags.querySelector("span"));
    }
    const done = [...cards.keys()].filter((page) => progress.get(page)?.isDone).length;
    const onward = next ? [element("a", { href: next.href, target: "_self" }, `Continue with ${next.querySelector("strong").textContent}`)] : [];
    this.node.hidden = !hasBegun;
    this.node.replaceChildren(...(hasBegun ? [...onward, element("span", {}, done ? `You have done ${counted(done, "lesson")}.` : "")] : []));
  }
}
