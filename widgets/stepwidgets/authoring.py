"""The one import that a lesson, a system or an exercise needs. docs/authoring.md describes each name."""

from .exercises import check
from .exercises.marking import Exercise
from .lessons.drawing.common import (
    EXACT,
    GUIDE,
    METHOD_STYLES,
    Curve,
    by_label,
    fitted,
    frames_for,
    history,
    level,
    named,
    sign_when_gone,
    time_axis,
    traced,
    until_explosion,
    upright,
    verdict_note,
)
from .lessons.drawing.questions import true_start, yes_or_no
from .lessons.drawing.stability import eigenvalue_marks, plane, region_mark
from .lessons.drawing.yours import Steps, Yours
from .notation.tables import Row, read_row, read_table
from .numerics.analysis import measured_order, stability_limit
from .numerics.equation import Equation, Vector
from .numerics.methods import METHODS
from .numerics.multistep import Multistep
from .numerics.rounding import num_below
from .numerics.run import Run, Verdict
from .numerics.runge_kutta import RungeKutta
from .numerics.simulate import simulate
from .numerics.smooth import SmoothSystem
from .numerics.substeps import Cfl
from .panels import (
    Arrows,
    Axis,
    Band,
    Card,
    Discs,
    Dots,
    Handle,
    Line,
    Links,
    Mark,
    Note,
    Panel,
    Picture,
    Sketch,
    Style,
    Text,
    Timeline,
    Track,
    box,
    broken,
    xy,
)
from .particles.world import World
from .systems.decay import Decay
from .systems.mechanical import Mechanical
from .systems.ode import Ode
from .ui.lesson import Lesson
from .ui.parameters import Buttons, Choice, Moment, Number, Numbers, Several, Switch, Whole, Words
from .ui.questions import NoQuestion, Question, no_result
from .ui.scene import Scene, Scenes
from .ui.tour import TourStep
from .wording import count, fraction, num, num_unlike, percent

__all__ = [
    "EXACT",
    "GUIDE",
    "METHODS",
    "METHOD_STYLES",
    "Arrows",
    "Axis",
    "Band",
    "Buttons",
    "Card",
    "Cfl",
    "Choice",
    "Curve",
    "Decay",
    "Discs",
    "Dots",
    "Equation",
    "Exercise",
    "Handle",
    "Lesson",
    "Line",
    "Links",
    "Mark",
    "Mechanical",
    "Moment",
    "Multistep",
    "NoQuestion",
    "Note",
    "Number",
    "Numbers",
    "Ode",
    "Panel",
    "Picture",
    "Question",
    "Row",
    "Run",
    "RungeKutta",
    "Scene",
    "Scenes",
    "Several",
    "Sketch",
    "SmoothSystem",
    "Steps",
    "Style",
    "Switch",
    "Text",
    "Timeline",
    "TourStep",
    "Track",
    "Vector",
    "Verdict",
    "Whole",
    "Words",
    "World",
    "Yours",
    "box",
    "broken",
    "by_label",
    "check",
    "count",
    "eigenvalue_marks",
    "fitted",
    "fraction",
    "frames_for",
    "history",
    "level",
    "measured_order",
    "named",
    "no_result",
    "num",
    "num_below",
    "num_unlike",
    "percent",
    "plane",
    "read_row",
    "read_table",
    "region_mark",
    "sign_when_gone",
    "simulate",
    "stability_limit",
    "time_axis",
    "traced",
    "true_start",
    "until_explosion",
    "upright",
    "verdict_note",
    "xy",
    "yes_or_no",
]
