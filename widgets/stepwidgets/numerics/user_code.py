"""Calling a user's function so that nothing it does can corrupt a run."""

import inspect
import reprlib
from collections.abc import Callable
from typing import Any

import numpy as np

from ..arguments import choice
from .equation import Equation, UserCodeError, Vector
from .methods import METHODS, Method
from .names import method_key
from .newton import SolveFailed

PAST = 6  # calls, which is more than a step that remembers needs to get going
REMEMBERS = (
    "This step function remembers earlier calls, so it cannot be analysed from one step, and has no limit or region here. "
    "For a multistep method, use Multistep(alpha, beta)."
)


def require_function(name: str, function: Any, arguments: str) -> None:
    """Raise TypeError unless `function` can be called with these comma-separated arguments."""
    wanted = f"{name} must be a function of ({arguments})"
    if not callable(function):
        raise TypeError(f"{wanted}, not {reprlib.repr(function)}.")
    try:
        inspect.signature(function).bind(*filter(None, arguments.split(",")))
    except TypeError:
        raise TypeError(f"{wanted}, but it takes {inspect.signature(function)}.") from None
    except ValueError:
        pass  # a built-in that does not publish its signature


def name_of(function: Any, default: str) -> str:
    """A function's name, unless it has none, like a lambda."""
    function = inspect.unwrap(function)
    name = getattr(getattr(function, "func", function), "__name__", "<")  # a partial keeps it in `func`
    return default if name.startswith("<") else name


def call(name: str, function: Callable[..., Any], shape: tuple[int, ...], t: float, *arguments: Any) -> Any:
    """Call on copies, and return a new float array of `shape`, or a sparse matrix of that shape."""
    try:
        result = function(*(a.copy() if isinstance(a, np.ndarray) else a for a in arguments))
    except (OverflowError, SolveFailed, UserCodeError):
        raise
    except (Exception, SystemExit) as error:
        raise UserCodeError(f"{name} raised {type(error).__name__} at t = {t:g}: {error}") from error
    if hasattr(result, "tocsc") and result.shape == shape:
        return result.tocsc(copy=True)
    try:
        array = np.array(result)
    except ValueError:  # such as [y[1], -k*y[:1]]: numbers and one-element arrays, mixed
        array = np.array([np.ravel(item)[0] if np.size(item) == 1 else None for item in result])
    if isinstance(result, int) and array.dtype.kind == "O":
        raise OverflowError
    if result is ...:
        raise UserCodeError(f"{name} is not written yet: it still returns ...")
    if result is None:
        raise UserCodeError(f"{name} must return real numbers, but returned None. Is its return missing?")
    if array.dtype.kind not in "iuf":
        raise UserCodeError(f"{name} must return real numbers, but returned {reprlib.repr(result)}.")
    if array.shape != shape and array.squeeze().shape != tuple(n for n in shape if n != 1):
        raise UserCodeError(f"{name} must return shape {shape}, but returned shape {array.shape}.")
    return array.astype(float, copy=False).reshape(shape)


class _Forgiving(Equation):
    """The f that a user's step gets: it takes lists and plain numbers, and may be written over."""

    def __call__(self, t: float, y: Any = None) -> Vector:
        if y is None:
            raise TypeError("f takes the time too. Call it as f(t, y).")
        return np.array(super().__call__(t, np.array(y, float, ndmin=1)))

    def jacobian(self, t: float, y: Any) -> Any:
        return super().jacobian(t, np.array(y, float, ndmin=1)).copy()


def as_method(method: Any) -> Method:
    """A method from its name, a `RungeKutta` or `Multistep`, or a function `step(f, t, y, h)`."""
    if isinstance(method, Method):
        return method
    if callable(method):
        return own_method(method)
    return METHODS[method_key(method) if isinstance(method, str) else choice("method", method, METHODS)]


def own_method(function: Callable[..., Any]) -> Method:
    """Wrap a user's `step(f, t, y, h) -> y_next`."""
    for method in METHODS.values():
        if function is method.step:
            return method
    require_function("method", function, "f, t, y, h")
    label = name_of(function, "your method")

    def step(f: Equation, t: float, y: Vector, h: float) -> Vector:
        return call(f"method {label!r}", function, y.shape, t, _Forgiving(f, f.jacobian), t, y, h)

    return Method(step, label, own=True, functions=(function,))


def remembers(method: Method, f: Equation, y: Vector, h: float) -> bool:
    """Whether a user's step depends on earlier calls: it gets two different pasts, and then the same arguments."""
    shift = -0.01 * np.where(y == 0, -(np.abs(y).max() or 1.0), y)

    def after(past: Equation, state: Vector) -> Vector:
        for i in range(PAST):
            method.step(past, i * h, state, h)
        return method.step(f, PAST * h, y, h)

    try:
        first = after(f, y)
        second = after(Equation(lambda t, z: f(t, z) + shift / h, f.jacobian), y + shift)
    except (UserCodeError, ArithmeticError):
        return False
    return bool((np.abs(first - second) > 1e-5 * np.abs(shift) + 1e-8 * np.abs(first)).any())
