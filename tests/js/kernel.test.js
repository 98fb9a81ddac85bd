import assert from "node:assert/strict";
import test from "node:test";

import { Kernel } from "../../widgets/stepwidgets/page/static/kernel.js";

globalThis.document = { querySelector: () => null };

test("a slow download still arrives, while a change that gets no answer is given up", async (t) => {
  t.mock.timers.enable({ apis: ["setTimeout"] });
  const [sent, listeners] = [[], {}];
  const model = { get: () => null, on: (event, listener) => (listeners[event] = listener), send: (request) => sent.push(request) };
  const kernel = new Kernel(model, () => {});
  const download = kernel.ask({ export: "PNG" }, { patient: true });
  const change = kernel.ask({ values: { h: 1 } });
  for (const ms of [1000, 60000]) t.mock.timers.tick(ms);
  assert.match((await change).error, /has not answered/);
  listeners["msg:custom"]({ id: sent[0].id, name: "a.png" }, []);
  assert.equal((await download).name, "a.png");
  assert.equal(kernel.error, "");
});
