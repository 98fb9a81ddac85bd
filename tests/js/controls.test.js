import assert from "node:assert/strict";
import { test } from "node:test";

import { Clock, latest } from "../../widgets/stepwidgets/page/static/clock.js";
import { recordedStop, sliderStops } from "../../widgets/stepwidgets/page/static/controls.js";
import { Kernel } from "../../widgets/stepwidgets/page/static/kernel.js";
import { tickValues } from "../../widgets/stepwidgets/page/static/axes.js";

globalThis.cancelAnimationFrame = () => {};

test("a linear slider stops at round values, and at a typed one beyond its end", () => {
  assert.deepEqual(sliderStops({ low: 0, high: 0.3, least: 0, most: 0.45, step: 0.1 }), [0, 0.1, 0.2, 0.3, 0.4, 0.45]);
});

test("a logarithmic slider has the same stops in each decade", () => {
  const stops = sliderStops({ low: 0.01, high: 1, least: 0.01, most: 1 });
  const first = stops.filter((stop) => stop <= 0.1).map((stop) => Number((10 * stop).toPrecision(6)));
  assert.deepEqual(stops.filter((stop) => stop >= 0.1), first);
});

test("a huge typed value adds a bounded number of stops", () => {
  assert.ok(sliderStops({ low: 0, high: 1, least: 0, most: 1e12, step: 0.1 }).length < 2100);
});

test("a slider that is moved a little goes on to the next recorded value, and otherwise to the nearest", () => {
  const moves = [[2, 2.1], [2, 1.9], [1, 2.2], [1, 7], [8, 9], [2, 2]];
  assert.deepEqual(moves.map(([start, wanted]) => recordedStop([1, 2, 4, 8], start, wanted)), [4, 1, 2, 8, 8, 2]);
});

test("ticks are round and inside the limits", () => {
  assert.deepEqual(tickValues([-3, 11], {}, 3), [0, 5, 10]);
  assert.deepEqual(tickValues([0.005, 20], { log: true }, 5), [0.01, 0.1, 1, 10]);
  assert.deepEqual(tickValues([0, 2], { whole: true }, 8), [0, 1, 2]);
});

test("the latest time that has come is found", () => {
  assert.deepEqual([-1, 0, 1, 1.5, 9].map((t) => latest([0, 1, 1, 2], t)), [-1, 0, 2, 2, 3]);
});

test("the clock plays in the timeline's seconds, steps between stops, and stays at the end", () => {
  const clock = new Clock(() => {});
  clock.load({ stops: [0, 1, 2, 4], seconds: 8 });
  clock.advance(3);
  assert.equal(clock.t, 1.5);
  clock.step(-1);
  assert.equal(clock.t, 1);
  clock.seek(4);
  clock.load({ stops: [0, 3, 6], seconds: 8 });
  assert.equal(clock.t, 6);
});

test("changes made while one is in flight merge into one request", async () => {
  const sent = [];
  let reply;
  const model = { get: () => null, on: (event, listener) => event === "msg:custom" && (reply = listener) };
  const kernel = new Kernel({ ...model, send: (request) => sent.push(request) }, () => {});
  const done = kernel.set({ h: 1 });
  kernel.set({ h: 2 });
  kernel.set({ h: 3, k: 5 });
  assert.deepEqual(kernel.unconfirmed, { h: 3, k: 5 });
  reply({ id: sent[0].id });
  await new Promise(setImmediate);
  reply({ id: sent[1].id, error: "k is too large" });
  await done;
  assert.deepEqual(sent.map(({ values }) => values), [{ h: 1 }, { h: 3, k: 5 }]);
  assert.deepEqual([kernel.error, kernel.unconfirmed], ["k is too large", {}]);
});
