// A Plot draws a panel in a bqplot figure. It writes with set_state, which sends nothing to the kernel.

import { labelOffset, ticksOf } from "./axes.js";
import { momentOf, outline } from "./geometry.js";

export class Plot {
  constructor(host, manager) {
    this.manager = manager;
    this.host = host;
    this.forget();
  }

  /** Forget what the figure shows, because it is new, it was resized, or another view has drawn in it. */
  forget() {
    this.drawn = new Map();
  }

  /** Follow a new size at once. By itself, bqplot waits 0.3 s and shows a distorted figure meanwhile. */
  resized() {
    this.view?.relayout();
  }

  load(models) {
    [this.figure, ...this.marks] = models;
    this.forget();
  }

  /** Put the figure in the page. bqplot measures its element at that moment, so the element must have a size. */
  async mount() {
    const { figure } = this;
    if (this.mounted === figure) return;
    this.dispose();
    this.mounted = figure;
    const view = await this.manager.create_view(figure);
    if (this.mounted !== figure) return view.remove();
    this.view = view;
    view.el.ariaHidden = true;
    this.host.prepend(view.el);
    view.trigger("displayed");
  }

  dispose() {
    this.view?.remove();
    this.view?.el.remove();
    this.view = this.mounted = null;
  }

  /** Write a state to a model, unless `key` shows that the model already has that state. */
  write(model, key, state) {
    if (this.drawn.get(model) === key) return;
    this.drawn.set(model, key);
    model.set_state(state());
  }

  draw(panel, t, view, { margin, fontSize, zoom }) {
    this.write(this.figure, fontSize, () => ({ fig_margin: margin }));
    this.figure.get("axes").forEach((axis, i) => {
      const [limits, spec] = i ? [view.y, panel.y] : [view.x, panel.x];
      if (!spec.label) return; // bqplot would redraw even a hidden axis whenever the view moves.
      this.write(axis.get("scale"), `${limits}`, () => ({ min: limits[0], max: limits[1] }));
      const { values, powers } = ticksOf(panel, i, view, fontSize);
      this.write(axis, `${values}`, () => ({
        tick_values: values,
        tick_format: powers ? "~e" : "~g",
        label_offset: `${labelOffset(i, fontSize)}px`,
      }));
    });

    const marks = panel.marks.filter((mark) => mark.kind !== "Text");
    this.marks.forEach((model, i) => {
      const mark = marks[i];
      if (!mark) return this.write(model, "unused", () => ({ x: [], y: [] }));
      const fresh = !this.drawn.has(model);
      this.write(model, `${momentOf(mark, t)} ${view.x} ${view.y}`, () => {
        const { x, y } = outline(mark, t, view, zoom);
        const data = { x: x.map((a) => a / view.width), y: y.map((a) => a / view.height) };
        return fresh ? { ...data, ...lineStyle(mark.style, zoom) } : data;
      });
    });
  }
}

function lineStyle({ colour, width, dash, opacity, fill }, zoom) {
  return {
    colors: [`var(--sw-${colour})`],
    fill_colors: [`var(--sw-${colour})`],
    stroke_width: width * zoom,
    line_style: dash,
    opacities: [opacity],
    fill: fill ? "inside" : "none",
    fill_opacities: [fill],
  };
}
