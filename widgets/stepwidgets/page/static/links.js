// This module keeps a lesson's settings in the address bar, and restores them from there. Python parses the link.

import { inOutputFrame } from "./host.js";
import { forOthers, inRoom } from "./sharing.js";

const LINK = /=|%3D|%253D/i; // The anchor of a heading contains none of these.
const TAKEN = "stepwidgets-link-taken"; // This event informs the other lessons on the page.
const NTH = /(&v=\d+)&nth=(\d+)/; // This ends the link of the second or a later lesson of one kind on a page.
const elsewhereText = (name) =>
  `This link is for another lesson, “${name}”. Open the page of that lesson. Then add the end of this link, starting at #, to the address of that page.`;

export const kindOf = (link) => link?.match(/#lesson=([^&]*)/)?.[1];

/**
 * Return the lesson's position among the lessons of its kind on the page. Only the app and the site have a fixed order,
 * so elsewhere the position is 0.
 */
export function takePlace(link, { framers }) {
  if (!framers) return 0;
  (window.stepwidgetsKinds ??= []).push(kindOf(link));
  return window.stepwidgetsKinds.filter((kind) => kind === kindOf(link)).length;
}

export function withPlace(link, nth) {
  return link && nth > 1 ? `${link}&nth=${nth}` : link;
}

/**
 * Offer the fragment of the page's address to this lesson, unless another lesson has accepted it. Resolve once the
 * lesson has accepted or refused it.
 */
export function followLinks(lesson) {
  if (inOutputFrame()) return;
  const { kernel, nth } = lesson;
  const askedLink = history.state?.stepwidgetsAsked; // A browser keeps this through a reload, but a link does not carry it.
  let complaint = null;
  const offer = async (link) => {
    if (!LINK.test(link)) return "";
    if (nth && kindOf(link) === kindOf(lesson.link) && nth !== Number(link.match(NTH)?.[2] ?? 1)) return link;
    const { elsewhere, error, later } = await kernel.ask({ link: link.replace(NTH, "$1"), asked: link === askedLink });
    if (!elsewhere) Object.assign(kernel, { tookLink: true, earlyLink: later ? { link, follow: () => offer(link) } : null });
    if (!elsewhere && !error) kernel.early = {};
    if (error) kernel.complain(`${error} The lesson shows its own settings instead.`);
    if (!elsewhere) {
      dispatchEvent(new CustomEvent(TAKEN, { detail: (window.stepwidgetsTaken = link) }));
      return "";
    }
    if (window.stepwidgetsTaken !== link) kernel.complain((complaint = elsewhereText(elsewhere)));
    return link;
  };
  // JupyterLab may already have removed the fragment from the address, but not from this record.
  const opened = new URL(performance.getEntriesByType("navigation")[0]?.name ?? location.href).hash;
  // By the time of this event, a delayed showLink may have written over the address.
  addEventListener("hashchange", ({ newURL }) => lesson.views.length && offer(new URL(newURL).hash));
  addEventListener(TAKEN, () => kernel.error === complaint && kernel.complain(""));
  // A link is accepted only once, so that running a cell again gives the settings in the cell.
  return (window.stepwidgetsLink = (window.stepwidgetsLink ?? Promise.resolve(opened || location.hash)).then(offer));
}

/** Return the full address of a link, in a form that another person can open. */
export function address(link, { binder, room }) {
  const config = JSON.parse(document.getElementById("jupyter-config-data")?.textContent ?? "{}");
  return forOthers(inRoom(new URL(link, location.href), room), config.baseUrl ?? "/", binder);
}

let pending = null;

/**
 * Write the link in the address bar. Browsers limit how often the address may change, so this happens at most three
 * times a second. `asked` says that the student has answered the tour step's question and has moved on to other settings,
 * so that a reload must not ask again.
 */
export function showLink(link, asked = false) {
  if (!link || inOutputFrame()) return;
  if (pending === null) {
    const address = new URL(link, location.href);
    history.replaceState({ ...history.state, stepwidgetsAsked: asked && address.hash }, "", address);
    setTimeout(() => {
      const latest = pending;
      pending = null;
      showLink(...latest);
    }, 350);
    pending = [];
  } else pending = [link, asked];
}
