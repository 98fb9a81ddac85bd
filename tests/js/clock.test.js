import assert from "node:assert/strict";
import test from "node:test";

import { Clock } from "../../widgets/stepwidgets/page/static/clock.js";

/** Play a run of 10 s for 2 s on a screen with 60 frames a second. Return the time reached, and the frames drawn. */
function play(isSparing) {
  let next;
  globalThis.requestAnimationFrame = (callback) => (next = callback);
  globalThis.cancelAnimationFrame = () => {};
  Clock.isSparing = () => isSparing;
  let drawn = 0;
  const clock = new Clock(() => drawn++);
  clock.load({ stops: [0, 10], seconds: 10 });
  clock.begin(true);
  clock.watch(true);
  drawn = -1; // The first frame only starts the clock.
  for (let frame = 0; frame <= 120; frame++) next((frame * 1000) / 60);
  return [Number(clock.t.toFixed(9)), drawn];
}

test("a sparing clock draws fewer frames, and still plays at the same speed", () => {
  assert.deepEqual(play(false), [2, 120]);
  assert.deepEqual(play(true), [2, 24]);
});
