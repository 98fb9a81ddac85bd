import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import test from "node:test";

import { pageToGoOn } from "../../widgets/stepwidgets/page/static/gallery.js";
import { Memory } from "../../widgets/stepwidgets/page/static/memory.js";
import { TourMemory } from "../../widgets/stepwidgets/page/static/tour_memory.js";
import { handInName } from "../../widgets/stepwidgets/page/static/work_panel.js";

const STORED = JSON.parse(readFileSync(new URL("../fixtures/memory_v1.json", import.meta.url)));
const NAME_KEY = 'stepwidgets:["built-in","name"]';

class Storage extends Map {
  isFull = false;
  key = (index) => [...this.keys()][index];
  getItem = (key) => this.get(key) ?? null;
  removeItem = (key) => this.delete(key);
  get length() {
    return this.size;
  }
  setItem(key, text) {
    if (this.isFull) throw new Error("The quota has been exceeded.");
    this.set(key, text);
  }
}

const filled = () => new Storage(Object.entries(STORED));
const open = (storage, page = "02_decay.ipynb", files = [page], id = "built-in") =>
  new Memory({ id, title: "A course", page, pages: files.map((file) => [file, file]) }, () => storage);
const answer = (memory, exercise, typed, personal = true) => memory.keep("answer", { exercise, personal, student: memory.name, answer: typed, task: "A task" });
const handedIn = (memory) => memory.handIn().answers.map(({ answer }) => answer);

function tourOf(memory, tourLength = 6) {
  globalThis.window = {};
  const state = { link: "#lesson=decay&v=1", tourLength, step: { index: 0 } };
  return new TourMemory({ state, kernel: { onChange() {} } }, memory);
}

test("the work of version 1 opens whole", () => {
  const memory = open(filled());
  assert.deepEqual([memory.name, memory.trouble, handedIn(memory), tourOf(memory).place], ["Ada Lovelace", "", ["31.4 ms"], 2]);
  assert.equal(memory.all("prediction", { step: 3 }).length, 1);
  assert.equal(memory.progress().get("02_decay.ipynb").isDone, false);
});

test("courses at one host are kept apart, and are forgotten apart", () => {
  const storage = filled().set("another program", "1");
  const [course, inside] = ["/a/", "/a/b/"].map((id) => open(storage, undefined, undefined, id));
  assert.equal(course.name, "");
  course.name = "Bo";
  inside.name = "Cy";
  course.forget();
  assert.deepEqual([course.name, inside.name, open(storage).name, storage.get("another program")], ["", "Cy", "Ada Lovelace", "1"]);
});

test("two tabs keep each other's answers", () => {
  const storage = new Storage();
  const [first, second] = ["a", "b"].map((page) => open(storage, page, ["a", "b"]));
  answer(first, "x", "1");
  answer(second, "x", "2");
  answer(first, "y", "3");
  assert.deepEqual(handedIn(second), ["1", "2", "3"]);
});

test("after any changes of name, the file has exactly the latest answers for the present name", () => {
  let seed = 1;
  const pick = (items) => items[(seed = (seed * 48271) % 2147483647) % items.length];
  const people = { "": 0, Ada: 1, " ADA ": 1, "Zoë B": 2, "zoe\u0308\u00a0 b": 2, Zoe: 3 };
  const [memory, latest] = [open(new Storage()), [{}, {}, {}, {}]];
  for (let turn = 0; turn < 300; turn++) {
    memory.name = pick(Object.keys(people));
    const [own, exercise, typed] = [latest[people[memory.name]], pick(["x", "y", "fixed"]), pick(["", `${turn}`])];
    answer(memory, exercise, typed, exercise !== "fixed");
    for (const each of exercise === "fixed" ? latest : [own]) each[exercise] = typed;
    assert.deepEqual(handedIn(memory).sort(), Object.values(own).filter(Boolean).sort());
    const leftOut = ["x", "y"].filter((name) => !own[name] && latest.some((other) => other[name]));
    assert.deepEqual(memory.answers().others.map((other) => other.exercise).sort(), leftOut);
  }
});

test("work follows a notebook that is renumbered, and an answer follows one that is renamed", () => {
  const renumbered = open(filled(), "7 Decay.ipynb", ["02_heat.ipynb", "7 Decay.ipynb"]);
  assert.deepEqual([tourOf(renumbered).place, renumbered.handIn().answers[0].page], [2, "7 Decay.ipynb"]);
  for (const memory of [renumbered, open(filled(), "cooling.ipynb")]) {
    assert.equal(memory.answerTo("decay_limit").own.answer, "31.4 ms");
    answer(memory, "decay_limit", "1");
    assert.deepEqual(handedIn(memory), ["1"]);
  }
  assert.equal(open(filled(), "twin.ipynb", ["02_decay.ipynb", "twin.ipynb"]).answerTo("decay_limit").own, undefined);
});

test("blocked storage is reported, and the page's work can still be handed in", () => {
  const memory = new Memory({ id: "", page: "a" }, () => assert.fail("Access is denied."));
  memory.name = "Ada";
  answer(memory, "x", "1");
  assert.deepEqual(handedIn(memory), ["1"]);
  assert.match(memory.trouble, /will not be remembered/);
  memory.forget();
  assert.equal(memory.name, "");
});

test("full storage is reported and left as it is, and is used again when it has room", () => {
  const storage = Object.assign(filled(), { isFull: true });
  const memory = open(storage);
  answer(memory, "x", "1");
  assert.deepEqual([handedIn(memory), Object.fromEntries(storage)], [["31.4 ms", "1"], STORED]);
  assert.match(memory.trouble, /may be full/);
  storage.isFull = false;
  answer(memory, "y", "2");
  assert.deepEqual([handedIn(open(storage)), memory.trouble], [["31.4 ms", "1", "2"], ""]);
});

test("work that a tab could not store is dropped when another tab forgets", () => {
  const storage = Object.assign(filled(), { isFull: true });
  const memory = open(storage);
  answer(memory, "x", "1");
  open(storage).forget();
  memory.records.hear({ key: NAME_KEY, newValue: null });
  storage.isFull = false;
  memory.name = "Bo";
  assert.deepEqual([...storage.keys()], [NAME_KEY]);
});

test("a damaged record is reported and set aside, and the others still open", () => {
  for (const text of ["", "{", "null", "[]", '{"version":1,"kind":"name","name":7,"time":1}', '{"version":1,"kind":"toString"}']) {
    const storage = filled().set(NAME_KEY, text);
    const memory = open(storage);
    assert.match(memory.trouble, /damaged/);
    memory.name = "Ada Lovelace";
    assert.deepEqual([handedIn(open(storage)), memory.trouble, [...storage.values()].includes(text)], [["31.4 ms"], "", true]);
  }
});

test("a record of a newer version is reported and never written over", () => {
  const storage = filled().set(NAME_KEY, '{"version":2}');
  const memory = open(storage);
  memory.name = "Bo";
  assert.deepEqual([memory.name, storage.get(NAME_KEY)], ["Bo", '{"version":2}']);
  assert.match(memory.trouble, /newer version/);
});

test("the place goes back only from the place itself, and fits a tour that has become shorter", () => {
  const memory = open(filled());
  const tour = tourOf(memory);
  for (const [from, to, place] of [[0, 1, 2], [1, null, 2], [2, 1, 1], [3, 4, 4], [4, 5, 5], [null, 0, 0], [3, 4, 4]]) {
    tour.moved(from, to);
    assert.equal(tour.place, place);
  }
  assert.equal(memory.handIn().tours[0].finished, true);
  assert.deepEqual([tourOf(memory, 3).place, tourOf(memory, 0).place], [2, null]);
});

test("a page is done when its tour is finished and each exercise is answered", () => {
  const memory = open(filled());
  for (const exercise of ["decay_limit", "decay_limit", "new"]) memory.expect("exercises", exercise);
  const isDone = () => memory.progress().get(memory.page).isDone;
  tourOf(memory).moved(4, 5);
  assert.equal(isDone(), false);
  answer(memory, "new", "1");
  assert.equal(isDone(), true);
});

test("the student goes on with the latest page, or else with the next that is not done", () => {
  const goOn = (done) => pageToGoOn(["a", "b", "c"], new Map(Object.entries(done).map(([page, isDone]) => [page, { isDone }])));
  const cases = [{}, { home: false }, { c: false, b: false }, { b: true }, { a: true, c: true }, { a: true, b: true, c: true }];
  assert.deepEqual(cases.map(goOn), ["a", "a", "b", "c", "b", undefined]);
});

test("any name gives a short and harmless file name", () => {
  assert.deepEqual(["../Zoë O'Neil", "李 明", "?"].map(handInName), ["answers-Zoë-O-Neil.json", "answers-李-明.json", "answers.json"]);
  assert.ok(Buffer.byteLength(handInName("𠀀".repeat(100))) < 200);
});
