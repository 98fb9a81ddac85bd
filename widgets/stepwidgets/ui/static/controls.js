// The sliders, choices and presets. Each shows the kernel's value unless the user is ahead of it.

import { element, uniqueId } from "./dom.js";

// Round numbers that lie about evenly on a log scale, through one decade.
const DECADE = [
  10, 11, 12, 13, 14, 15, 16, 17, 18, 19, 20, 22, 24, 25, 26, 28, 30, 32, 35, 38, 40, 42, 45, 48, 50, 55, 60, 65,
  70, 75, 80, 85, 90, 95,
];

/** The values that a slider stops at. A range widened by a typed value gains stops at that end. */
function sliderStops({ low, high, least, most, step }) {
  const stops = new Set([least, low, high, most]);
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

function numberControl(first, set) {
  const id = uniqueId();
  const name = `${first.symbol} ${first.label}`.trim();
  let stops = [];
  let range = "";
  let typing = false;
  const slider = element("input", { id, type: "range", oninput: () => set(stops[slider.value]) });
  const box = element("input.sw-box", {
    type: "text",
    autocomplete: "off",
    spellcheck: false,
    "aria-label": `${name}, typed value${first.unit && ` in ${first.unit}`}`,
    oninput: () => (typing = true),
    onblur: () => (typing = false),
    onchange: () => {
      typing = false;
      set(box.value);
    },
  });
  const label = element("label", { for: id }, element("var", {}, first.symbol), first.symbol && " ", first.label);
  const unit = element("span.sw-unit", {}, first.unit);
  return {
    node: element("div.sw-control.sw-number", {}, label, box, unit, slider),
    show(spec, value) {
      if (typeof value === "string") return; // typed, and not yet read by the kernel
      if (range !== `${spec.least} ${spec.most}`) {
        range = `${spec.least} ${spec.most}`;
        stops = sliderStops(spec);
        slider.max = stops.length - 1;
      }
      const distances = stops.map((stop) => Math.abs(stop - value));
      slider.value = distances.indexOf(Math.min(...distances));
      slider.ariaValueText = `${value} ${spec.unit}`;
      if (!typing) box.value = value;
    },
  };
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

const CONTROL_KINDS = { number: numberControl, choice: choiceControl };

export class Controls {
  constructor(specs, presets, kernel, onPreset) {
    this.main = element("div.sw-controls");
    this.folded = element("div.sw-controls");
    this.controls = specs.map((spec) => {
      const control = CONTROL_KINDS[spec.kind](spec, (value) => kernel.set({ [spec.name]: value }));
      (spec.folded ? this.folded : this.main).append(control.node);
      return control;
    });
    this.chips = presets.map(([name, values]) => {
      const onclick = () => onPreset(values);
      return { values, node: element("button.sw-chip", { type: "button", onclick }, name) };
    });
    const chips = this.chips.map((chip) => chip.node);
    this.presets = element("div.sw-presets", { role: "group", "aria-label": "Presets" }, ...chips);
  }

  show(specs, values) {
    const holds = (wanted) => Object.entries(wanted).every(([name, value]) => `${values[name]}` === `${value}`);
    specs.forEach((spec, i) => {
      this.controls[i].node.hidden = !holds(spec.onlyIf);
      this.controls[i].show(spec, values[spec.name]);
    });
    for (const chip of this.chips) chip.node.ariaPressed = holds(chip.values);
  }
}
