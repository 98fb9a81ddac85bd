"""One file a lesson. `rippled_ball.py` holds `RippledBallLesson`, and is found by that name."""

import importlib
import pkgutil
from typing import Any

from .. import links
from ..arguments import choice


def names() -> list[str]:
    """The lessons' short names, which are their file names."""
    return [module.name for module in pkgutil.iter_modules(__path__) if not module.ispkg]


def load(name: str) -> Any:
    """The lesson class that the named file defines."""
    from ..ui.lesson import Lesson

    module = importlib.import_module(f"{__name__}.{name}")
    classes = (item for item in vars(module).values() if isinstance(item, type))
    return next(item for item in classes if issubclass(item, Lesson) and item.__module__ == module.__name__)


def by_class_name(class_name: str) -> Any:
    """The lesson class of that name, or None."""
    for name in names():
        if class_name.removesuffix("Lesson") == name.title().replace("_", ""):
            lesson = load(name)
            return lesson if lesson.__name__ == class_name else None
    return None


def from_link(text: str) -> Any:
    """Rebuild a lesson from `lesson.link()`, or from a whole address that ends with one."""
    name, values = links.parse(text)
    lesson = load(choice("lesson", name, names()))
    return lesson(**lesson.read_link_values(values))
