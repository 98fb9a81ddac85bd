// This module gives a page of the app or the site its memory. The lessons, the answer boxes and the page itself are
// separate scripts, so the first one that asks makes the memory for all of them.

import { element } from "./dom.js";
import { GalleryProgress } from "./gallery.js";
import { Memory } from "./memory.js";
import { WorkPanel } from "./work_panel.js";

/** Return the memory of the page's course. Return null in a notebook or a saved page, which belong to no course. */
export function courseMemory() {
  const tag = document.querySelector("meta[name=stepwidgets-course]");
  return tag && (window.stepwidgetsMemory ??= openCourse(JSON.parse(tag.content)));
}

function openCourse(about) {
  // Unless the server names the course, the course is the folder in the page's address.
  const { pathname } = location;
  const folder = new URL(".", location.href).pathname;
  const inAddress = { id: folder, title: folder, page: decodeURIComponent(pathname.slice(folder.length)) };
  const memory = new Memory({ ...inAddress, ...about }, () => localStorage);
  addEventListener("storage", (event) => memory.records.hear(event) && memory.changed());
  addEventListener("pageshow", ({ persisted }) => persisted && memory.changed()); // The Back button shows an old page.
  showWork(memory);
  return memory;
}

/** Put the student's buttons at the end of the page, or above the gallery if the page has one. */
function showWork(memory) {
  const panel = new WorkPanel(memory);
  const page = document.querySelector("#rendered_cells, main");
  page.insertBefore(element("div.sw-work-end", {}, panel.node), page.querySelector(":scope > footer"));
  // Voila adds the gallery to the page later. The browser then tells this element, which is a part of the gallery.
  class GalleryTop extends HTMLElement {
    connectedCallback() {
      this.progress ??= new GalleryProgress(this.closest(".sw-gallery"), memory);
      this.replaceChildren(this.progress.node, panel.node);
    }
  }
  customElements.define("sw-progress", GalleryTop);
}
