// The player has the controls that restart, step and play a run, and that set its time and speed.

import { latest } from "./clock.js";
import { element, setText } from "./dom.js";

const ICONS = {
  Restart: "M3 3h2v10H3zM13 3v10L6 8z",
  "Step back": "M11 3l-5 5 5 5-1.4 1.4L3.2 8l6.4-6.4z",
  Play: "M4 2l10 6-10 6z",
  Pause: "M3.5 2.5h3v11h-3zM9.5 2.5h3v11h-3z",
  "Step forward": "M5 3l5 5-5 5 1.4 1.4L12.8 8 6.4 1.6z",
};
const SPEEDS = [0.1, 0.25, 0.5, 1, 2, 4];
const SCRUB_STEPS = 500;

function nameButton(button, name) {
  if (button.title === name) return button;
  button.title = button.ariaLabel = name;
  const icon = element("path", { d: ICONS[name] });
  button.replaceChildren(element("svg", { viewBox: "0 0 16 16", "aria-hidden": true }, icon));
  return button;
}

export class Player {
  constructor(clock) {
    this.clock = clock;
    const button = (name, onclick) => nameButton(element("button.sw-icon", { type: "button", onclick }), name);
    this.play = button("Play", () => clock.toggle());
    this.play.classList.add("sw-play");
    this.scrub = element("input.sw-scrub", {
      type: "range",
      max: SCRUB_STEPS,
      "aria-label": "Time",
      oninput: () => clock.seek(clock.start + (this.scrub.value / SCRUB_STEPS) * (clock.end - clock.start)),
    });
    this.time = element("span.sw-time");
    this.speed = element(
      "select.sw-speed",
      { "aria-label": "Playback speed", onchange: () => (clock.speed = Number(this.speed.value)) },
      ...SPEEDS.map((speed) => element("option", { value: speed }, `${speed}×`)),
    );
    this.pace = element("span.sw-pace", { "aria-live": "polite" });
    this.caption = element("p.sw-caption", { "aria-live": "polite" });
    this.node = element(
      "div.sw-player",
      { role: "group", "aria-label": "Player" },
      button("Restart", () => clock.restart()),
      clock.live ? "" : button("Step back", () => clock.step(-1)),
      this.play,
      button("Step forward", () => clock.step(1)),
      clock.live ? "" : this.scrub,
      this.time,
      this.speed,
    );
  }

  draw() {
    const { t, start = 0, end, playing, speed, timeline } = this.clock;
    nameButton(this.play, playing ? "Pause" : "Play");
    const digits = Math.max(0, Math.min(8, 2 - Math.floor(Math.log10(end - start) - 1e-9)));
    const value = timeline.unit || timeline.continuous ? t.toFixed(digits) : `${Math.floor(t)}`;
    const time = `${timeline.symbol} = ${value.replace(/^-(?=[0.]*$)/, "").replace("-", "−")} ${timeline.unit}`.trim();
    setText(this.time, time);
    setText(this.pace, this.clock.pace ?? "");
    this.scrub.value = ((t - start) / (end - start)) * SCRUB_STEPS;
    if (!playing) this.scrub.ariaValueText = time;
    if (Number(this.speed.value) !== speed && this.node.getRootNode().activeElement !== this.speed) this.speed.value = speed;

    const { captions, stops } = timeline;
    this.caption.hidden = !captions.length;
    const hint = "Press Pause and then Step forward to see what happens inside each step.";
    setText(this.caption, playing ? hint : (captions[latest(stops, t) % captions.length] ?? ""));
  }
}
