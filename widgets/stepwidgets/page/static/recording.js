// A Recording looks up the runs that recording.py has computed in advance. Each recorded run is called a take.
// A grid lists the recorded values of some controls, and its takes may come in files that are called parts.

import { unpack } from "./decode.js";

const PARTS_AT_ONCE = 3;
const PLAIN_NUMBER = /^[-+]?(\d+\.?\d*|\.\d+)(e[-+]?\d+)?$/i;
const TYPED_NUMBER = /^(?:.*[=≈])?([-+]?(?:\d+\.?\d*|\.\d+))([eE][-+]?\d+)?(?:\/(\d+\.?\d*))?(.*?)\.?$/;

function alike(a, b) {
  if (a === b) return true;
  if (typeof a === "number" && typeof b === "number") return false;
  const [x, y] = [String(a ?? null), String(b ?? null)];
  return x === y || (PLAIN_NUMBER.test(x) && PLAIN_NUMBER.test(y) && Number(x) === Number(y));
}

/** Return whether two sets of settings give the same run. The projector does not change a run, so it is ignored. */
export function agree(a, b) {
  return Object.keys({ ...a, ...b }).every((name) => name === "projector" || alike(a[name], b[name]));
}

/**
 * Return the parts of a link that has the exact form that Python writes. Any other link gives null, and needs Python.
 */
function partsOf(link) {
  if (!/^#lesson=[^+]*&v=1$/.test(link)) return null;
  const pairs = [...new URLSearchParams(link.slice(1))];
  const { lesson, ...values } = Object.fromEntries(pairs.slice(0, -1));
  return Object.keys(values).length === pairs.length - 2 ? { lesson, values } : null;
}

/** Return what Question.mark would return, or null for an answer that only Python can read, such as a formula. */
export function marked({ options, accepted, within, units, right, wrong }, answer) {
  if (options) return options[answer] ?? null;
  if (/\d\s+\d|[1-9]\d*,\d{3}(?!\d)/.test(answer)) return null;
  const text = answer.replace(/\s/g, "").replace(/[−–]/g, "-").replace(/(\d),(\d)/, "$1.$2");
  const [, top, exponent, bottom, unit] = TYPED_NUMBER.exec(text.replace(/[×x*·]10\^\(?([-+]?\d+)\)?/, "e$1")) ?? [];
  if (!top || !Object.hasOwn(units, unit)) return null;
  const said = (Number(top + (exponent ?? "")) / (bottom ?? 1)) * units[unit];
  if (!Number.isFinite(said)) return null;
  if (accepted.some((number) => Math.abs(said - number) <= within * Math.abs(number))) return [true, right];
  return [false, wrong.replace("{said}", String(Number(said.toPrecision(3))).replace("-", "−"))];
}

export class Recording {
  /** `fetchFile(name)` resolves with a Response. */
  constructor(index, fetchFile) {
    Object.assign(this, index, { fetchFile, files: new Map(), wanted: [] });
    this.fetchers = Array(PARTS_AT_ONCE).fill(Promise.resolve());
    // Until its part has arrived, a take has only the data by which it is found.
    for (const { settings, past, link, values, parts } of this.grids) {
      for (const part of parts) {
        const moves = part.at.map((at) => Object.fromEntries(Object.keys(values).map((name, axis) => [name, at[axis]])));
        part.takes = moves.map((moved) => ({ settings: { ...settings, ...moved }, past, link, moved, part }));
      }
    }
    this.takes = [...this.takes, ...this.grids.flatMap((grid) => grid.parts.flatMap((part) => part.takes))];
  }

  file(name) {
    const read = async () => {
      const response = await this.fetchFile(name);
      if (!response.ok) throw new Error(`${name} is missing`);
      const unzipped = new Response(response.body.pipeThrough(new DecompressionStream("gzip")));
      return unpack(new Uint8Array(await unzipped.arrayBuffer()));
    };
    if (!this.files.has(name)) {
      this.files.set(name, read());
      this.files.get(name).catch(() => this.files.delete(name)); // A later attempt may succeed.
    }
    return this.files.get(name);
  }

  /** Fetch a part, and complete its takes. */
  async fetchPart(part) {
    part.tried = true;
    const { takes, lengths, buffer } = await this.file(part.file);
    if (part.arrived) return;
    let offset = buffer.byteOffset;
    for (const [name, length] of lengths) {
      const bytes = new Uint8Array(buffer.buffer, offset, length);
      this.files.set(name, { then: (resolve) => resolve(unpack(bytes)) }); // A message is read only when it is shown.
      offset += length;
    }
    takes.forEach((take, i) => Object.assign(part.takes[i], take));
    part.arrived = true;
  }

  /** Return the grids along which the controls can move from this take. */
  gridsAt({ settings, past }) {
    const moved = (values) => Object.fromEntries(Object.keys(values).map((name) => [name, settings[name]]));
    const isOnIt = ({ values }) => Object.keys(values).length < 2 || Object.keys(values).every((name) => values[name].includes(settings[name]));
    return this.grids.filter((grid) => grid.past === past && isOnIt(grid) && agree({ ...grid.settings, ...moved(grid.values) }, settings));
  }

  /** Return the recorded values that each control can reach from this take. */
  stopsAt(take) {
    return Object.assign({}, ...this.gridsAt(take).map((grid) => grid.values).reverse());
  }

  /**
   * Fetch the parts that can be reached from this take by moving at most `most` controls, with the fewest moves and the
   * nearest stops first. Resolve when none is left. A part that fails is tried again only when a control reaches it.
   */
  async fetchAround({ settings, past }, most = Infinity) {
    const offered = this.stopsAt({ settings, past });
    const ranked = this.gridsAt({ settings, past }).flatMap(({ values, parts }) => {
      const axes = Object.entries(values).map(([name, stops]) => [stops, stops.findIndex((stop) => stop >= settings[name])]);
      // Each control that must move counts 1, and the length of the moves adds less than 1.
      const cost = (at) => axes.reduce((sum, [stops, here], axis) => {
        const length = Math.abs(stops.indexOf(at[axis]) - here);
        return sum + Math.sign(length) + length / stops.length / axes.length;
      }, 0);
      // A control offers the finer stops of a later grid only after Python has loaded, so those can wait.
      const later = Object.keys(values).some((name) => offered[name] !== values[name]) ? 1 : 0;
      return parts.filter((part) => !part.tried).map((part) => [later + Math.min(...part.at.map(cost)), part]);
    });
    this.wanted = ranked.filter(([cost]) => cost < most + 1).sort(([a], [b]) => a - b).map(([, part]) => part);
    const work = async () => {
      for (let part; (part = this.wanted.shift()); ) await this.fetchPart(part).catch(() => {});
    };
    this.fetchers = this.fetchers.map((fetcher) => fetcher.then(work));
    await Promise.all(this.fetchers);
  }

  /** Return the take that these changes lead to from the `present` take. This mirrors how Python applies a change. */
  after(present, changes) {
    const step = changes.tour_step ?? null;
    const arriving = step !== null && step !== present.settings.tour_step ? { ...this.steps[step], predict: false } : {};
    const wanted = { ...present.settings, ...arriving, ...changes, ...(changes.predict && { tour_step: null }) };
    if (agree(present.settings, wanted)) return present;
    const past = (wanted.tour_step !== null && wanted.tour_step === present.settings.tour_step && present.past) || undefined;
    return this.takes.find((take) => take.past === past && agree(take.settings, wanted));
  }

  /**
   * Return the take or the other lesson that a link leads to, if there is one. A setting that the link omits comes from
   * its tour step, or else from the defaults.
   */
  follow(link) {
    const { lesson, values } = partsOf(link) ?? {};
    if (!values || !/^(true|false)$/.test(values.projector ?? "false")) return {};
    if (lesson !== this.name) return { elsewhere: lesson.slice(0, 40).replaceAll("_", " ") };
    const written = (take) => take?.link && { predict: "false", ...partsOf(take.link).values, ...take.moved };
    const step = this.takes.find(({ settings }) => alike(settings.tour_step, values.tour_step) && agree(settings, { ...settings, ...this.steps[values.tour_step] }));
    const wanted = { ...("tour_step" in values ? written(step) : this.defaults), ...values };
    const inStep = this.takes.filter((take) => take.link && !take.past && alike(take.settings.tour_step, values.tour_step));
    return { take: inStep.find((take) => agree(written(take), wanted)), projector: values.projector === "true" };
  }
}
