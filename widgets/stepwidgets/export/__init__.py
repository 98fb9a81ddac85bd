"""Files made from a picture. matplotlib loads only when one is drawn."""

from .files import SUFFIXES, save
from .images import ANIMATED, FRAMES, animation, still
from .table import table

__all__ = ["ANIMATED", "FRAMES", "SUFFIXES", "animation", "save", "still", "table"]
