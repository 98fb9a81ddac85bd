"""Calling a user's function so that nothing it does can corrupt a run."""

import inspect
import reprlib
from collections.abc import Callable
from typing import Any

import numpy as np

from .equation import Equation, UserCodeError, Vector
from .methods import METHODS, Method
from .newton import SolveFailed


def require_function(name: str, function: Any, arguments: str) -> None:
    """Raise TypeError unless `function` can be called with these comma-separated arguments."""
    wanted = f"{name} must be a function of ({arguments})"
    if not callable(function):
        raise TypeError(f"{wanted}, not {reprlib.repr(function)}.")
    try:
        inspect.signature(function).bind(*arguments.split(","))
    except TypeError:
        raise TypeError(f"{wanted}, but it takes {inspect.signature(function)}.") from None
    except ValueError:
        pass  # a built-in that does not publish its signature


def call(name: str, function: Callable[..., Any], shape: tuple[int, ...], t: float, *arguments: Any) -> Any:
    """Call on copies, and return a new float array of `shape`, or a sparse matrix of that shape."""
    try:
        result = function(*(a.copy() if isinstance(a, np.ndarray) else a for a in arguments))
    except (OverflowError, SolveFailed, UserCodeError):
        raise
    except Exception as error:
        raise UserCodeError(f"{name} raised {type(error).__name__} at t = {t:g}: {error}") from error
    if hasattr(result, "tocsc") and result.shape == shape:
        return result.tocsc(copy=True)
    try:
        array = np.array(result)
    except ValueError:  # such as [y[1], -k*y[:1]]: numbers and one-element arrays, mixed
        array = np.array([np.ravel(item)[0] if np.size(item) == 1 else None for item in result])
    if array.dtype.kind not in "iuf":
        raise UserCodeError(f"{name} must return real numbers, but returned {reprlib.repr(result)}.")
    if array.shape != shape and array.squeeze().shape != tuple(n for n in shape if n != 1):
        raise UserCodeError(f"{name} must return shape {shape}, but returned shape {array.shape}.")
    return array.astype(float, copy=False).reshape(shape)


class _Forgiving(Equation):
    """The f that a user's step gets: it takes lists and plain numbers, and may be written over."""

    def __call__(self, t: float, y: Any) -> Vector:
        return np.array(super().__call__(t, np.array(y, float, ndmin=1)))

    def jacobian(self, t: float, y: Any) -> Any:
        return super().jacobian(t, np.array(y, float, ndmin=1)).copy()


def own_method(function: Callable[..., Any]) -> Method:
    """Wrap a user's `step(f, t, y, h) -> y_next`."""
    for method in METHODS.values():
        if function is method.step:
            return method
    require_function("method", function, "f, t, y, h")
    label = getattr(function, "__name__", "<")
    label = "your method" if label.startswith("<") else label

    def step(f: Equation, t: float, y: Vector, h: float) -> Vector:
        return call(f"method {label!r}", function, y.shape, t, _Forgiving(f, f.jacobian), t, y, h)

    return Method(step, label, own=True)
