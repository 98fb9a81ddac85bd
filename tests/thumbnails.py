"""Draw the gallery's picture of each named lesson or lab from its own run: python -m tests.thumbnails NAME..."""

import sys

import numpy as np
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from PIL import Image
from stepwidgets.export.artists import draw_mark
from stepwidgets.lesson import catalogue
from stepwidgets.panels import Text

from .claims import table

WIDTH, HEIGHT, DPI = 4.0, 2.0, 110


def planet_step(x, v, a, dt):
    return x + dt * v, v + dt * a(x)


def soft_force(a, b, k, rest):
    return k * (np.linalg.norm(b - a) - rest) * (b - a)


#: The picture of a lab shows one of its broken simulations. The keys are the names of the notebooks.
LABS = {
    "18_integrator_lab": ("verlet", {"scene": "orbit", "step": planet_step}, "plane"),
    "19_cloth_lab": ("constraints", {"force": soft_force, "k": 200}, "yours_1", 0.25),
}


def draw(name, settings=(), wanted=None, t=None):
    """By default, draw the first panel at the end of the default run."""
    lesson_class = catalogue.load(name)
    lesson = lesson_class(**(lesson_class.presets[settings] if isinstance(settings, str) else dict(settings)))
    t = lesson.picture.timeline.stops[-1] if t is None else t
    while getattr(lesson, "time", t) < t:
        lesson.advance()
    panel = next(panel for panel in lesson.draw().panels if wanted in (None, panel.name))
    figure = Figure((WIDTH, HEIGHT), dpi=DPI, facecolor="#f6f7f9")
    axes = figure.add_axes((0.03, 0.04, 0.94, 0.92))
    axes.set_axis_off()
    limits = np.array([[panel.x.low, panel.x.high], [panel.y.low, panel.y.high]], float)
    if panel.to_scale:
        half = (np.ptp(limits, axis=1) / axes.bbox.size).max() * axes.bbox.size / 2
        limits = limits.mean(axis=1)[:, None] + half[:, None] * [-1, 1]
    x, y = panel.follow.moved(limits, t) if panel.follow else limits
    axes.set(
        xscale="log" if panel.x.log else "linear", yscale="log" if panel.y.log else "linear", xlim=x, ylim=y
    )
    for order, mark in enumerate(panel.marks):
        if not isinstance(mark, Text):
            draw_mark(axes, mark, t, order)
    canvas = FigureCanvasAgg(figure)
    canvas.draw()
    return (
        Image.fromarray(np.asarray(canvas.buffer_rgba()))
        .convert("RGB")
        .quantize(48, Image.Quantize.FASTOCTREE)
    )


if __name__ == "__main__":
    for name in sys.argv[1:]:
        picture = draw(*LABS[name]) if name in LABS else draw(name, *table(name, "THUMBNAIL"))
        file = f"{name}.png" if name in LABS else f"{name}/thumbnail.png"
        picture.save(catalogue.FOLDER / file, optimize=True)
