// These are the sliders, choices and presets. Each control shows the kernel's value, unless the user has made a change
// that the kernel has not yet confirmed.

import { element, resize, setText, uniqueId } from "./dom.js";

// These round numbers cover one decade, and are about evenly spaced on a logarithmic scale.
const DECADE = [
  10, 11, 12, 13, 14, 15, 16, 17, 18, 19, 20, 22, 24, 25, 26, 28, 30, 32, 35, 38, 40, 42, 45, 48, 50, 55, 60, 65,
  70, 75, 80, 85, 90, 95,
];

const LATE = 0.85; // After this fraction of a run, too little time is left to show the effect of an event.
const MOST_ROWS = 10; // A text box with more lines than this scrolls.
const MOST_PINNED = 4; // At most this many sliders stay at the top of a phone's screen.

/** Return the stop that is nearest to the value. */
export function nearestStop(stops, value) {
  return stops.reduce((best, stop) => (Math.abs(stop - value) < Math.abs(best - value) ? stop : best));
}

/**
 * Return the recorded value for a slider that has been moved from the value `start` to the value `wanted`. It lies on
 * the side to which the slider was moved, so even a small move or an arrow key has an effect.
 */
export function recordedStop(recorded, start, wanted) {
  const ahead = recorded.filter((stop) => Math.sign(stop - start) === Math.sign(wanted - start));
  return nearestStop(ahead.length ? ahead : recorded, wanted);
}

/** Return the values at which a slider stops. If a typed value has widened the range, the new part has stops too. */
export function sliderStops({ low, high, least, most, step, home = low, stops: given }) {
  if (given) return given;
  const stops = new Set([least, low, home, high, most]);
  if (step) {
    const width = Math.max(step, (most - least) / 2000);
    for (let i = Math.ceil(least / width); i * width < most; i++) stops.add(Number((i * width).toPrecision(12)));
  } else {
    for (let power = Math.floor(Math.log10(least || low)) - 1; 10 ** power < most; power++) {
      for (const digits of DECADE) stops.add(Number(`${digits}e${power}`));
    }
  }
  return [...stops].filter((value) => least <= value && value <= most).sort((a, b) => a - b);
}

/** Call `action` on Enter. JupyterLab cancels the line break or the change event that would normally follow. */
function onEnter(event, action) {
  if (event.key !== "Enter") return;
  event.preventDefault();
  action();
}

/**
 * Return the player's time, for an event that should happen now. At the start of the run or near its end, the player
 * first moves to a quarter of the run.
 */
function presentMoment(clock) {
  if (clock.t <= 0 || clock.t > LATE * clock.end) clock.seek(clock.end / 4, clock.playing);
  const grain = 10 ** (Math.floor(Math.log10(clock.end)) - 2);
  return Number((Math.max(1, Math.round(clock.t / grain)) * grain).toPrecision(12));
}

function numberControl(first, set, clock) {
  const id = uniqueId();
  let stops = [];
  let range = "";
  let typing = false;
  const submit = () => {
    if (!typing) return;
    typing = false;
    set(box.value);
  };
  let held = false; // The range does not change while the user holds the slider.
  let latest = [];
  let start = 0; // A drag began at this value.
  const move = () => {
    const [{ recorded }, value] = latest;
    const wanted = stops[slider.value];
    if (!recorded) return set(wanted);
    // A recorded value may lie between two stops, and then the nearer of them stands for it.
    const from = held ? start : Number(value);
    set(wanted === nearestStop(stops, from) ? nearestStop(recorded, from) : recordedStop(recorded, from, wanted));
  };
  const letGo = () => {
    held = false;
    show(...latest);
  };
  const slider = element("input", {
    id,
    type: "range",
    oninput: move,
    onpointerdown: () => ([held, start] = [true, Number(latest[1])]),
    onpointerup: letGo,
    onpointercancel: letGo,
  });
  const box = element("input.sw-box", {
    type: "text",
    autocomplete: "off",
    spellcheck: false,
    oninput: () => (typing = true),
    onblur: submit,
    onkeydown: (event) => onEnter(event, submit),
  });
  const [symbol, words, unit] = [element("var"), element("span"), element("span.sw-unit")];
  const label = element("label", { for: id }, symbol, words);
  const setNow = () => {
    const [moment, recorded] = [presentMoment(clock), latest[0].recorded?.filter((stop) => stop > 0)];
    set(recorded?.length ? nearestStop(recorded, moment) : moment);
  };
  const now = first.button ? [element("button.sw-now", { type: "button", onclick: setNow }, first.button)] : [];
  function show(spec, value) {
    latest = [spec, value];
    setText(symbol, spec.symbol);
    setText(words, (spec.symbol && " ") + spec.label);
    setText(unit, spec.unit);
    box.setAttribute("aria-label", `${label.textContent.trim()}, typed value${spec.unit && ` in ${spec.unit}`}`);
    box.readOnly = Boolean(spec.recordedOnly);
    if (typeof value === "string") return; // The kernel has not yet read this typed value.
    if (!held && range !== `${spec.least} ${spec.most} ${spec.step}`) {
      range = `${spec.least} ${spec.most} ${spec.step}`;
      stops = sliderStops(spec);
      slider.max = stops.length - 1;
    }
    slider.value = stops.indexOf(nearestStop(stops, value));
    slider.ariaValueText = `${value} ${spec.unit}`;
    if (typing) return;
    box.value = value >= 1e5 ? value.toExponential().replace("e+", "e") : value;
    box.style.setProperty("--sw-digits", box.value.length);
  }
  return { node: element(`div.sw-control.sw-number${now.length ? ".sw-moment" : ""}`, {}, ...now, label, box, unit, slider), show };
}

function choiceControl(spec, set) {
  const id = uniqueId();
  const options = spec.options.map(([value, text]) => element("option", { value }, text));
  const select = element("select", { id, onchange: () => set(select.value) }, ...options);
  return {
    node: element("div.sw-control.sw-choice", {}, element("label", { for: id }, spec.label), select),
    show: (_, value) => (select.value = value),
  };
}

function severalControl(spec, set) {
  const onchange = () => set(boxes.filter((box) => box.checked).map((box) => box.value));
  const boxes = spec.options.map(([value]) => element("input", { type: "checkbox", value, onchange }));
  const labels = boxes.map((box, i) => element("label", {}, box, spec.options[i][1]));
  const remark = element("p.sw-remark", { "aria-live": "polite" });
  return {
    node: element("div.sw-control.sw-several", { role: "group", "aria-label": spec.label }, ...labels, remark),
    show({ unsuited = [], why = "" }, values) {
      boxes.forEach((box, i) => {
        box.checked = values.includes(box.value);
        labels[i].hidden = unsuited.includes(box.value) && !box.checked; // A ticked box stays, so that the user can untick it.
        labels[i].classList.toggle("sw-unsuited", unsuited.includes(box.value));
      });
      setText(remark, why);
    },
  };
}

/** Make a text box. The box keeps the typed text, even if the kernel refuses it, until the lesson's value changes. */
function wordsControl(spec, set) {
  const id = uniqueId();
  const many = spec.rows > 1;
  const onkeydown = (event) => onEnter(event, many && !event.ctrlKey && !event.metaKey ? newLine : set);
  const newLine = () => {
    field.setRangeText("\n", field.selectionStart, field.selectionEnd, "end");
    grow();
  };
  // One text may depend on another, so nothing is sent when the focus moves between these boxes.
  const onblur = ({ relatedTarget }) => relatedTarget?.closest(".sw-words") || set({ ifEdited: true });
  const options = { id, rows: spec.rows, spellcheck: false, autocapitalize: "off", onblur, onkeydown };
  const field = element(many ? "textarea" : "input.sw-box", options);
  const label = element("label", { for: id }, spec.label);
  const apply = many ? [element("button", { type: "button", onclick: set }, "Apply")] : [];
  const grow = () => many && (field.rows = Math.min(Math.max(spec.rows, field.value.split("\n").length), MOST_ROWS));
  field.addEventListener("input", grow);
  let shown = null;
  return {
    node: element(`div.sw-control.sw-words${many ? ".sw-long" : ""}`, {}, label, ...apply, field),
    draft: () => [spec.name, field.value],
    edited: () => field.value !== shown,
    reset: () => (shown = null),
    show(_, value, confirmed) {
      if (shown !== confirmed) field.value = shown = confirmed;
      grow();
    },
  };
}

function buttonsControl(spec, set) {
  const buttons = spec.options.map(([value, text]) => element("button", { type: "button", value, onclick: () => set(value) }, text));
  return {
    node: element("div.sw-control.sw-buttons", { role: "group", "aria-label": spec.label }, ...buttons),
    show: (_, value) => buttons.forEach((button) => (button.ariaPressed = button.value === value)),
  };
}

function switchControl(spec, set) {
  const box = element("input", { type: "checkbox", onchange: () => set(box.checked) });
  return {
    node: element("div.sw-control.sw-switch", {}, element("label", {}, box, spec.label)),
    show: (_, value) => (box.checked = value),
  };
}

/** A ReadingView shows how the kernel has read a typed text, with a slider for each constant in the text. */
class ReadingView {
  constructor(kernel) {
    this.kernel = kernel;
    this.lines = [];
    this.sliders = new Map();
    this.list = element("div.sw-read", { role: "group", "aria-label": "Read as" }, element("span", {}, "Read as"));
    this.constants = element("div.sw-constants");
    // The sliders come first, so that lines which change length never move them during a drag.
    this.node = element("div.sw-reading", {}, this.constants, this.list);
  }

  show({ lines, sliders }, unconfirmed) {
    resize(this.lines, lines.length, this.list, () => ({ node: element("code") }));
    lines.forEach((line, i) => setText(this.lines[i].node, line));
    // The sliders are rebuilt only when their names change, so that a drag is never interrupted.
    if (`${[...this.sliders.keys()]}` !== `${sliders.map((spec) => spec.name)}`) {
      const control = (spec) => numberControl(spec, (value) => this.kernel.set({ [spec.name]: value }));
      this.sliders = new Map(sliders.map((spec) => [spec.name, control(spec)]));
      this.constants.replaceChildren(...[...this.sliders.values()].map((slider) => slider.node));
    }
    for (const spec of sliders) this.sliders.get(spec.name).show(spec, unconfirmed[spec.name] ?? spec.value);
  }
}

const CONTROL_KINDS = {
  buttons: buttonsControl,
  choice: choiceControl,
  number: numberControl,
  several: severalControl,
  switch: switchControl,
  words: wordsControl,
};

export class Controls {
  constructor(specs, presets, { kernel, clock }, onPreset) {
    this.main = element("div.sw-controls");
    this.folded = element("div.sw-controls");
    this.more = element("details.sw-fold", {}, element("summary", {}, "More settings"), this.folded);
    const sendTexts = ({ ifEdited } = {}) => {
      if (!ifEdited || this.controls.some((control) => control.edited?.())) kernel.set(this.drafts());
    };
    this.controls = specs.map((spec) => {
      const set = spec.kind === "words" ? sendTexts : (value) => kernel.set({ [spec.name]: value });
      const control = CONTROL_KINDS[spec.kind](spec, set, clock);
      (spec.folded ? this.folded : this.main).append(control.node);
      return control;
    });
    if (specs.some((spec) => spec.reading)) {
      this.reading = new ReadingView(kernel);
      this.main.insertBefore(this.reading.node, this.main.querySelector(".sw-several"));
    }
    this.chips = presets.map(([name, values]) => {
      const onclick = () => {
        this.controls.forEach((control) => control.reset?.());
        onPreset(values);
      };
      return { values, node: element("button.sw-chip", { type: "button", onclick }, name) };
    });
    const chips = this.chips.map((chip) => chip.node);
    this.presets = element("div.sw-presets", { role: "group", "aria-label": "Presets" }, ...chips);
  }

  drafts() {
    return Object.fromEntries(this.controls.filter((control) => control.draft).map((control) => control.draft()));
  }

  /** @param {import("./types.js").State} state */
  show({ controls: specs, values: confirmed, step }, unconfirmed) {
    if (step?.index !== this.stepIndex) this.controls.forEach((control) => control.reset?.());
    this.stepIndex = step?.index;
    const values = { ...confirmed, ...unconfirmed };
    const holds = (wanted) => Object.entries(wanted).every(([name, value]) => `${values[name]}` === `${value}`);
    specs.forEach((spec, i) => {
      this.controls[i].node.hidden = spec.hidden || Object.entries(spec.onlyIf).some(([name, any]) => !any.includes(values[name]));
      this.controls[i].node.inert = Boolean(spec.recordedOnly && !spec.recorded);
      this.controls[i].node.classList.toggle("sw-pointed", step?.pointsAt === spec.name);
      this.controls[i].show(spec, values[spec.name], confirmed[spec.name]);
    });
    this.main.querySelectorAll(":scope > .sw-number:not([hidden])").forEach((slider, row) => {
      slider.classList.toggle("sw-pinned", row < MOST_PINNED);
      slider.style.setProperty("--sw-row", row);
    });
    this.more.hidden = !this.folded.querySelector(":scope > :not([hidden])");
    if (this.reading) {
      const { reading, hidden, recordedOnly } = specs.find((spec) => spec.reading);
      Object.assign(this.reading.node, { hidden, inert: Boolean(recordedOnly) });
      this.reading.show(reading, unconfirmed);
    }
    this.main.hidden = !this.main.querySelector(":scope > :not([hidden])");
    this.presets.hidden = values.predict || Boolean(step); // The names of presets would reveal answers.
    for (const chip of this.chips) chip.node.ariaPressed = holds(chip.values);
  }
}
