// A handle is a point on a figure that sets one or two parameters when it is dragged. Keyboard users set the same
// parameters with the sliders.

import { nearestStop } from "./controls.js";
import { element } from "./dom.js";
import { pointerAt } from "./geometry.js";

/** Return the value in the slider's range that is nearest to `value`, rounded to the slider's step or to 3 digits. */
function reachable({ low, high, step, recorded }, value) {
  if (recorded) return nearestStop(recorded, value); // Without Python, only these values have a run.
  const within = Math.max(low, Math.min(high, value));
  return Number(step ? (Math.round(within / step) * step).toPrecision(12) : within.toPrecision(3));
}

export class HandleView {
  constructor(overlay, lesson) {
    const { clock, kernel } = lesson;
    const release = () => {
      if (this.dragged && this.handle.rewinds) clock.seek(0, this.wasPlaying);
      this.dragged = null;
      lesson.draw();
    };
    this.node = element("div.sw-handle", {
      onpointerdown: (event) => {
        event.preventDefault();
        this.node.setPointerCapture(event.pointerId);
        this.dragged = [...this.handle.at];
        this.wasPlaying = clock.playing;
        this.heldView = this.view; // If the axes followed the value during a drag, the value would keep growing.
        if (this.handle.rewinds) clock.seek(0);
      },
      onpointermove: (event) => {
        if (!this.dragged) return;
        const { parameters, origin, scale } = this.handle;
        const pointer = pointerAt(event, overlay, this.heldView);
        const values = parameters.flatMap((name, axis) => {
          const control = lesson.state.controls.find((spec) => spec.name === name);
          if (!control) return [];
          const value = reachable(control, (pointer[axis] - origin[axis]) / scale[axis]);
          this.dragged[axis] = origin[axis] + value * scale[axis];
          return [[name, value]];
        });
        kernel.set(Object.fromEntries(values));
        this.draw(this.handle, this.view);
      },
      onpointerup: release,
      onpointercancel: release,
    });
  }

  draw(handle, view) {
    Object.assign(this, { handle, view });
    const [x, y] = handle.at.map((at, axis) => (this.dragged && handle.parameters[axis] ? this.dragged[axis] : at));
    const share = (value) => `${100 * Math.max(0, Math.min(1, value))}%`;
    this.node.title = handle.label;
    this.node.style.left = share(view.px(x) / view.width);
    this.node.style.top = share(1 - view.py(y) / view.height);
  }
}
