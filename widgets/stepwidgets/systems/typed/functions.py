"""The functions and constants that typed equations may use. All work in floats, so none can hang."""

import math
from collections.abc import Callable


def _total(function: Callable[..., float], odd: bool = False) -> Callable[..., float]:
    """Give infinity or NaN, as NumPy would, where the math module raises."""

    def safe(*arguments: float) -> float:
        try:
            return function(*arguments)
        except OverflowError:
            return math.copysign(math.inf, arguments[0]) if odd else math.inf
        except ValueError:
            return math.nan

    return safe


def divide(a: float, b: float) -> float:
    return a / b if b else a * math.copysign(math.inf, b)


power = _total(math.pow)

_SINGLE = (
    "sin cos tan asin acos atan cosh tanh asinh acosh atanh exp expm1 log log2 log10 log1p sqrt cbrt erf"
)
#: Each function with its number of arguments.
FUNCTIONS: dict[str, tuple[Callable[..., float], int]] = {
    **{name: (_total(getattr(math, name)), 1) for name in _SINGLE.split()},
    "sinh": (_total(math.sinh, odd=True), 1),
    "floor": (lambda a: a // 1, 1),
    "ceil": (lambda a: -(-a // 1), 1),
    "abs": (abs, 1),
    "sign": (lambda a: a if a == 0 or math.isnan(a) else math.copysign(1, a), 1),
    "atan2": (math.atan2, 2),
    "hypot": (math.hypot, 2),
    "pow": (power, 2),
    "min": (min, 2),
    "max": (max, 2),
}
FUNCTIONS |= {
    f"arc{name[1:]}": FUNCTIONS[name] for name in ["asin", "acos", "atan", "atan2", "asinh", "acosh", "atanh"]
}
_ALIASES = {"ln": "log", "sgn": "sign", "fabs": "abs", "power": "pow", "minimum": "min", "maximum": "max"}
FUNCTIONS |= {alias: FUNCTIONS[name] for alias, name in _ALIASES.items()}

CONSTANTS = {"pi": math.pi, "Pi": math.pi, "PI": math.pi, "π": math.pi, "e": math.e}
