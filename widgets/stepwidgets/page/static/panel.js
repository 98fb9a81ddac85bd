// A PanelView is one figure on the page, with its title, legend, drawing and text labels.

import { margins } from "./axes.js";
import { Canvas } from "./canvas.js";
import { element, resize, setText } from "./dom.js";
import { DASHES, labelsAt, MARKERS, typeScale, viewport } from "./geometry.js";
import { HandleView } from "./handle.js";
import { bqplotModels } from "./host.js";
import { THEME_CHANGED } from "./host_theme.js";
import { Plot } from "./plot.js";
import { SketchView } from "./sketch.js";
import { Touch } from "./touch.js";

/** Return the picture of a legend entry, in which all the marks with that label are drawn over each other. */
function swatch(marks) {
  const paths = marks.map(({ kind, style, coils }) => {
    const marker = `M${MARKERS[style.marker].map(([x, y]) => `${13 + 4 * x} ${6 - 4 * y}`).join("L")}Z`;
    const shapes = { Dots: marker, Discs: marker, Arrows: "M2 6H24M19 2L24 6L19 10" };
    const colour = `var(--sw-${style.colour})`;
    return element("path", {
      d: coils ? "M1 6H4L6 2L10 10L14 2L18 10L20 6H25" : shapes[kind] ?? (style.fill ? "M3 1H23V11H3Z" : "M1 6H25"),
      style: `stroke:${colour};fill:${colour}`,
      opacity: Math.max(style.opacity, 0.6),
      "fill-opacity": style.fill,
      "stroke-width": Math.min(style.width, 3),
      "stroke-dasharray": DASHES[style.dash].join(" ") || "none",
    });
  });
  return element("svg", { viewBox: "0 0 26 12", "aria-hidden": true }, ...paths);
}

export class PanelView {
  constructor(lesson) {
    this.lesson = lesson;
    this.title = element("span.sw-title");
    this.legend = element("span.sw-legend");
    this.overlay = element("div.sw-labels", { "aria-hidden": true });
    this.area = element("div.sw-area", { role: "img" }, this.overlay);
    this.node = element("figure.sw-panel", {}, element("figcaption", {}, this.title, this.legend), this.area);
    this.labels = [];
    this.handles = [];
    this.sketches = []; // A panel has at most one sketch.
    this.observer = new ResizeObserver(() => {
      this.measure();
      this.plot?.resized?.();
      lesson.draw();
    });
    this.observer.observe(this.area);
    this.redraw = () => {
      this.plot?.forget();
      lesson.draw();
    };
    addEventListener(THEME_CHANGED, this.redraw);
  }

  dispose() {
    this.observer.disconnect();
    removeEventListener(THEME_CHANGED, this.redraw);
    this.plot?.dispose();
  }

  async show(panel, figure) {
    const models = await bqplotModels(this.lesson.model, figure);
    const Painter = models ? Plot : Canvas;
    if (!(this.plot instanceof Painter)) {
      this.plot?.dispose();
      this.size = this.panel = null;
      this.plot = new Painter(this.area, this.lesson.model.widget_manager);
    }
    this.plot.load(models);
    this.panel = panel;
    if (panel.touchable) this.touch ??= new Touch(this.area, this.overlay, this.lesson.clock);
    resize(this.sketches, panel.sketch ? 1 : 0, this.overlay, () => new SketchView(this.overlay, this.lesson));
    resize(this.handles, panel.handles.length, this.overlay, () => new HandleView(this.overlay, this.lesson));
    this.area.ariaLabel = `${panel.title}. ${panel.description}`;
    setText(this.title, panel.title);
    this.showLegend();
    this.measure();
  }

  /** Make the legend again only if it has changed, since the browser must then lay out the page again. */
  showLegend() {
    const marks = this.panel.marks.filter((mark) => mark.label);
    const looks = JSON.stringify(marks.map(({ label, kind, style, coils }) => [label, kind, style, coils]));
    if (looks === this.looks) return;
    this.looks = looks;
    const entry = (name) => element("span", {}, swatch(marks.filter((mark) => mark.label === name)), name);
    this.legend.replaceChildren(...[...new Set(marks.map((mark) => mark.label))].map(entry));
  }

  swap(panel) {
    if (!this.panel) return;
    this.panel = panel;
    this.area.ariaLabel = `${panel.title}. ${panel.description}`;
    this.showLegend();
  }

  measure() {
    if (!this.panel) return;
    const style = getComputedStyle(this.area);
    const fontSize = parseFloat(style.fontSize);
    const margin = margins(this.panel, fontSize);
    const width = this.area.clientWidth - margin.left - margin.right;
    const height = this.area.clientHeight - margin.top - margin.bottom;
    const zoom = Number(style.getPropertyValue("--sw-zoom"));
    const size = width > 0 && height > 0 ? { width, height, margin, fontSize, zoom } : null;
    if (JSON.stringify(size) !== JSON.stringify(this.size)) this.plot.forget();
    this.size = size;
    this.overlay.style.inset = ["top", "right", "bottom", "left"].map((side) => `${margin[side]}px`).join(" ");
  }

  /** Draw the panel at time t. All views of a lesson share their bqplot marks, so one view, `lead`, draws for all. */
  draw(t, lead) {
    if (this.plot instanceof Canvas) lead = this;
    if (!this.size || !lead?.size) return;
    const view = viewport(this.panel, t, lead.size.width, lead.size.height);
    if (lead === this) this.plot.draw(this.panel, t, view, this.size);
    else this.plot.forget();
    this.plot.mount();
    this.drawLabels(t, view);
    if (this.touch) this.touch.view = view;
    this.sketches[0]?.draw(this.panel.sketch, view);
    this.handles.forEach((handle, i) => handle.draw(this.panel.handles[i], view));
  }

  drawLabels(t, view) {
    const shown = this.panel.marks.filter((mark) => mark.kind === "Text").flatMap((mark) => labelsAt(mark, t, view));
    resize(this.labels, shown.length, this.overlay, () => ({ node: element("span") }));
    shown.forEach(({ mark, x, y, side, text }, i) => {
      const { node } = this.labels[i];
      setText(node, text);
      if (node.className !== `sw-${side}`) node.className = `sw-${side}`;
      // Move a label back inside the figure. Its width is estimated, because measuring it would force a layout.
      const scale = typeScale(mark, view, this.size.fontSize);
      const width = (0.56 * text.length + 1) * this.size.fontSize * scale;
      const start = x - width * ({ left: 1, right: 0 }[side] ?? 0.5);
      const slide = Math.max(-start, Math.min(0, view.width - start - width));
      node.style.fontSize = scale < 1 ? `${scale}em` : "";
      node.style.color = `var(--sw-${mark.style.colour})`;
      node.style.left = `${(100 * (x + slide)) / view.width}%`;
      node.style.top = `${100 - (100 * y) / view.height}%`;
    });
  }
}
