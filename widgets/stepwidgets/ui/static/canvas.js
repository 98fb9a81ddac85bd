// Draws a panel with too many points for bqplot. It has the same methods as Plot, and no axes.

import { element } from "./dom.js";
import { DASHES, outline, pointsAt } from "./geometry.js";

export class Canvas {
  constructor(host) {
    this.node = element("canvas");
    this.context = this.node.getContext("2d");
    host.prepend(this.node);
  }

  load() {}

  mount() {}

  forget() {}

  dispose() {
    this.node.remove();
  }

  draw(panel, t, view, { zoom }) {
    const { node, context } = this;
    const ratio = Math.min(2, devicePixelRatio);
    const [width, height] = [view.width, view.height].map((pixels) => Math.round(pixels * ratio));
    if (node.width !== width || node.height !== height) Object.assign(node, { width, height });
    context.setTransform(ratio, 0, 0, -ratio, 0, height);
    context.clearRect(0, 0, view.width, view.height);
    const theme = getComputedStyle(node);
    for (const mark of panel.marks) {
      if (mark.kind === "Text") continue;
      const { colour, width, dash, opacity, fill } = mark.style;
      context.fillStyle = context.strokeStyle = theme.getPropertyValue(`--sw-${colour}`);
      context.globalAlpha = opacity * fill;
      context.beginPath();
      if (mark.kind === "Discs") this.discs(mark, t, view);
      else this.lines(outline(mark, t, view, zoom));
      if (fill) context.fill();
      context.globalAlpha = opacity;
      context.lineWidth = width * zoom;
      context.lineCap = dash === "dotted" ? "round" : "butt";
      context.lineJoin = width > 2 ? "round" : "bevel";
      context.setLineDash(DASHES[dash]);
      if (width) context.stroke();
    }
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
