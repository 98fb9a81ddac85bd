// A Canvas draws a panel that has too many points for bqplot, and every panel in a page without bqplot. It has the
// same methods as Plot.

import { labelOffset, tickText, ticksOf } from "./axes.js";
import { element } from "./dom.js";
import { DASHES, momentOf, outline, pointsAt } from "./geometry.js";

export class Canvas {
  constructor(host) {
    this.node = element("canvas");
    this.context = this.node.getContext("2d");
    host.prepend(this.node);
  }

  load() {}

  mount() {}

  forget() {
    this.drawn = null;
  }

  dispose() {
    this.node.remove();
  }

  draw(panel, t, view, { margin, fontSize, zoom }) {
    const { node, context } = this;
    const theme = getComputedStyle(node);
    const ratio = Math.min(2, devicePixelRatio);
    const marks = panel.marks.filter((mark) => mark.kind !== "Text");
    const key = `${marks.map((mark) => momentOf(mark, t))} ${view.x} ${view.y} ${theme.color} ${ratio}`;
    if (this.drawn?.panel === panel && this.drawn.key === key) return;
    this.drawn = { panel, key };

    const width = Math.round(ratio * (margin.left + view.width + margin.right));
    const height = Math.round(ratio * (margin.top + view.height + margin.bottom));
    if (node.width !== width || node.height !== height) Object.assign(node, { width, height });
    const colour = (name) => theme.getPropertyValue(`--sw-${name}`);
    context.clearRect(0, 0, width, height);
    context.save();
    // From here on, pixels count up from the bottom left corner of the plot area.
    context.setTransform(ratio, 0, 0, -ratio, ratio * margin.left, ratio * (margin.top + view.height));
    context.font = `${fontSize}px ${theme.fontFamily}`;
    for (const axis of [0, 1]) if (!panel.crowd && (axis ? panel.y : panel.x).label) this.axis(panel, axis, view, fontSize, colour);
    context.beginPath();
    context.rect(0, 0, view.width, view.height);
    context.clip();
    for (const mark of marks) {
      context.fillStyle = context.strokeStyle = colour(mark.style.colour);
      this.mark(mark, t, view, zoom, panel.crowd);
    }
    context.restore();
  }

  axis(panel, axis, view, fontSize, colour) {
    const { context } = this;
    const at = (along, across) => (axis ? [across, along] : [along, across]);
    const [length, depth] = at(view.width, view.height);
    const { values, powers } = ticksOf(panel, axis, view, fontSize);
    const places = values.map(axis ? view.py : view.px);

    context.fillStyle = colour("ink");
    context.globalAlpha = 0.1;
    for (const place of places) context.fillRect(...at(Math.round(place), 0), ...at(1, depth));
    context.globalAlpha = 1;
    this.write((axis ? panel.y : panel.x).label, at(length / 2, -labelOffset(axis, fontSize)), "center", "alphabetic", axis);
    context.fillStyle = colour("grey");
    context.fillRect(...at(0, -1), ...at(length, 1));
    const alignment = axis ? ["right", "middle"] : ["center", "top"];
    values.forEach((value, i) => this.write(tickText(value, powers), at(places[i], -6), ...alignment));
  }

  write(text, [x, y], textAlign, textBaseline, sideways = false) {
    const { context } = this;
    context.save();
    context.translate(x, y);
    context.scale(1, -1);
    if (sideways) context.rotate(-Math.PI / 2);
    Object.assign(context, { textAlign, textBaseline }).fillText(text, 0, 0);
    context.restore();
  }

  /**
   * Draw one mark. In a panel with many points (a `crowd`), thin lines get plain ends and corners, which are faster.
   */
  mark(mark, t, view, zoom, crowd) {
    const { context } = this;
    const { width, dash, opacity, fill } = mark.style;
    context.globalAlpha = opacity * fill;
    context.beginPath();
    if (mark.kind === "Discs" && crowd) this.discs(mark, t, view);
    else this.lines(outline(mark, t, view, zoom));
    if (fill) context.fill();
    context.globalAlpha = opacity;
    context.lineWidth = width * zoom;
    context.lineCap = dash === "dotted" || !crowd ? "round" : "butt";
    context.lineJoin = width > 2 || !crowd ? "round" : "bevel";
    context.setLineDash(DASHES[dash]);
    if (width) context.stroke();
  }

  lines({ x, y }) {
    for (let i = 0; i < x.length; i++) {
      if (Number.isNaN(x[i])) continue;
      if (i && !Number.isNaN(x[i - 1])) this.context.lineTo(x[i], y[i]);
      else this.context.moveTo(x[i], y[i]);
    }
  }

  discs(mark, t, view) {
    const points = pointsAt(mark, t);
    const radius = view.px(mark.radius) - view.px(0);
    for (let i = 0; i < points.length; i += 2) {
      const [x, y] = [view.px(points[i]), view.py(points[i + 1])];
      this.context.moveTo(x + radius, y);
      this.context.arc(x, y, radius, 0, 2 * Math.PI);
      if (mark.style.width) continue;
      // One path of a thousand overlapping circles fills far more slowly than a thousand paths.
      this.context.fill();
      this.context.beginPath();
    }
  }
}
