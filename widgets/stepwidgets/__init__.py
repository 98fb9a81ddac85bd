"""Interactive lessons on why simulations blow up and how to stop them.

Importing the package loads NumPy only. The widget libraries load with the first lesson.
"""

from typing import Any

from . import lessons as _lessons
from .arguments import suggestion
from .numerics.run import Run
from .numerics.simulate import simulate
from .numerics.substeps import Cfl
from .systems.decay import Decay
from .systems.head_on import HeadOn
from .systems.rippled_ball import RippledBall

__all__ = [
    "Cfl",
    "CflLesson",
    "Decay",
    "DecayLesson",
    "HeadOn",
    "RippledBall",
    "RippledBallLesson",
    "Run",
    "SideBySide",
    "simulate",
]


def __getattr__(name: str) -> Any:
    if lesson := _lessons.by_class_name(name):
        return lesson
    raise AttributeError(f"stepwidgets has no {name!r}. {suggestion(name, __all__)}")


def __dir__() -> list[str]:
    return list(__all__)
