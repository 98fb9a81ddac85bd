// This is the entry point of a page of the site. Its lessons play from recordings until Python has loaded.

import { AnswerForm } from "../../../page/static/answer_form.js";
import { Clock } from "../../../page/static/clock.js";
import { courseMemory } from "../../../page/static/course.js";
import { isEmbedded } from "../../../page/static/embedding.js";
import { Lesson } from "../../../page/static/lesson.js";
import { Recording } from "../../../page/static/recording.js";
import { StandIn } from "../../../page/static/stand_in.js";
import { keepOffline } from "./offline.js";
import { Python } from "./python.js";

const PICTURE_MS = 150; // The first picture gets this much time before the recorded sliders start to use the network.
const SLIDERS_MS = 2000; // On a slow network, they get at most this much time before Python uses it too.
const ENOUGH_CORES = 4; // With fewer cores, Python and a full frame rate together would delay the sliders.

const pause = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

function comingWords({ live }) {
  return live
    ? "This is a recording. When Python has loaded, all the controls will work, and you can touch the scene."
    : "Python is still loading. Until then, you see runs that were computed in advance.";
}

function failedWords({ live }, cause) {
  return `${cause} ${live ? "This is a recording. " : ""}The presets and the tour still play, but the faded controls do not work.`;
}

/** Draw the lesson in each of its `places`, and then resolve with its StandIn. */
async function openLesson(index, places) {
  const recording = new Recording(index, (name) => fetch(`assets/${name}`));
  const standIn = new StandIn(recording, { why: comingWords(index.about), coming: true });
  await standIn.open();
  const lesson = new Lesson(standIn);
  for (const place of places) lesson.render(place);
  await lesson.opened;
  return standIn;
}

function openAnswerBox(place, python) {
  const about = JSON.parse(place.dataset.answer);
  const ask = async (request) => (await python.ask(about.key, request)).reply;
  const form = new AnswerForm(about, { ask, isLoading: () => !python.ready }, courseMemory());
  place.replaceChildren(form.node);
  return form;
}

/** Resolve when the page is visible. Otherwise every hidden frame of a slide deck would start its own Python. */
function comesIntoView() {
  return new Promise((resolve) => new IntersectionObserver((seen) => seen.at(-1).isIntersecting && resolve()).observe(document.body));
}

function keepTheme() {
  const theme = new URLSearchParams(location.search).get("theme");
  for (const link of theme ? document.querySelectorAll("main a[href]") : []) {
    if (link.origin === location.origin && !link.search) link.search = new URLSearchParams({ theme });
  }
}

async function startPage({ lessons, python: setup }) {
  keepTheme();
  courseMemory();
  const python = new Python(setup);
  if (navigator.hardwareConcurrency < ENOUGH_CORES) Clock.isSparing = () => python.isBusy;
  const boxes = [...document.querySelectorAll("[data-answer]")].map((place) => openAnswerBox(place, python));
  const standIns = new Map();
  for (const [key, index] of Object.entries(lessons)) {
    const places = [...document.querySelectorAll("[data-lesson]")].filter((place) => place.dataset.lesson === key);
    const failed = () => places.forEach((place) => (place.textContent = "This lesson could not be loaded. Check your connection, and reload the page."));
    await openLesson(index, places).then((standIn) => standIns.set(key, standIn), failed);
  }
  document.body.classList.remove("sw-to-embed", "sw-guarded");

  if (standIns.size || boxes.length) {
    if (isEmbedded()) await comesIntoView();
    await pause(PICTURE_MS);
    const fetched = Promise.all([...standIns.values()].map((standIn) => standIn.fetchAhead()));
    await Promise.race([fetched, pause(SLIDERS_MS)]);
    await python.start((key, news) => standIns.get(key)?.hear(news));
    const takeOver = ([key, standIn]) => standIn.takeOver((request) => python.ask(key, request), (cause) => failedWords(standIn.recording.about, cause));
    await Promise.all([...standIns].map(takeOver));
  }
  keepOffline(python);
}

startPage(JSON.parse(document.getElementById("page").textContent));
