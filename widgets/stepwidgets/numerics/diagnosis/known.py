"""The methods that a student's code is compared with."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

import numpy as np

from ..equation import Equation, Vector
from ..method import Method
from ..methods import METHODS, acceleration, positions_and_velocities
from ..multistep import Multistep
from ..runge_kutta import RungeKutta
from . import words
from .report import Report


@dataclass(frozen=True, eq=False)
class Known:
    """A method with its order. `key` is the name of the built-in method that it is, or is a variant of."""

    method: Method
    order: int
    key: str | None = None
    is_implicit: bool = False
    #: What the method does, as a whole sentence, for the methods that students mix up.
    idea: str = ""
    #: What a report calls a method that has no name of its own.
    name: str = ""

    @property
    def label(self) -> str:
        return self.name or self.method.label

    @property
    def tolerance(self) -> float:
        """The largest difference between two runs of this method. It allows for rounded coefficients and inexact solves."""
        return 2e-5 if self.is_implicit and self.order < 3 else 2e-7

    @property
    def tableau(self) -> RungeKutta | None:
        if self.key == "implicit_euler":
            return RungeKutta([[1]], [1])
        if self.key == "trapezoid":
            return RungeKutta([[0, 0], [0.5, 0.5]], [0.5, 0.5])
        return self.method if isinstance(self.method, RungeKutta) else None


def named(equal: Known, meant: Sequence[Known]) -> Report:
    """Return the report on code that equals a known method. It is false if another method was meant."""
    if not meant or equal in meant:
        summary = f"This is {equal.label}, which has order {equal.order}."
        return Report(True, summary, method=equal.key, order=equal.order)
    summary = f"This is {equal.label}, and not {meant[0].label}."
    slips, cost = [meant[0].idea] if meant[0].idea else [], words.cost(equal.order, meant[0].order)
    return Report(False, summary, slips, cost, method=equal.key, order=equal.order)


def _tableau(name: str, order: int, rows: str) -> Known:
    """Return an explicit method from the rows of A below the first one, followed by b. A semicolon ends each row."""
    *lower, b = (row.split() for row in rows.split(";"))
    square = [[*row, *["0"] * (len(b) - len(row))] for row in ([], *lower)]
    return Known(RungeKutta(square, b, name=name), order)


def _position_first(f: Equation, t: float, y: Vector, h: float) -> Vector:
    q, v = positions_and_velocities(y)
    return np.concatenate([q + h * v, v + h * acceleration(f, t + h, q + h * v, v)])


def _drift_kick_drift(f: Equation, t: float, y: Vector, h: float) -> Vector:
    q, v = positions_and_velocities(y)
    v_next = v + h * acceleration(f, t + h / 2, q + h / 2 * v, v)
    return np.concatenate([q + h / 2 * (v + v_next), v_next])


def _constant_acceleration(f: Equation, t: float, y: Vector, h: float) -> Vector:
    q, v = positions_and_velocities(y)
    a = acceleration(f, t, q, v)
    return np.concatenate([q + h * v + h * h / 2 * a, v + h * a])


@cache
def known_methods() -> tuple[Known, ...]:
    """Return the built-in methods, followed by others that textbooks give. The coefficients are the published ones."""

    def built_in(key: str, order: int, idea: str = "", is_implicit: bool = False) -> Known:
        return Known(METHODS[key], order, key, is_implicit, idea)

    def multistep(name: str, alpha: list[int], beta: list[int]) -> Known:
        method = Multistep(alpha, beta, name=name)
        return Known(method, method.order, is_implicit=bool(beta[-1]))

    root = 3**0.5 / 6
    return (
        built_in("explicit_euler", 1, "Explicit Euler takes every slope at the start of the step."),
        built_in("rk4", 4),
        built_in(
            "heun", 2, "Heun's method uses the mean of the slopes at the start and at the end of the step."
        ),
        built_in("midpoint", 2, "The midpoint method uses the slope at the middle of the step."),
        built_in("ssp_rk3", 3),
        built_in(
            "symplectic_euler",
            1,
            "Symplectic Euler updates the velocity first, and then moves with the new velocity.",
        ),
        built_in(
            "velocity_verlet",
            2,
            "Velocity Verlet updates the velocity with the mean of the old and the new acceleration.",
        ),
        built_in("verlet", 2),
        built_in(
            "implicit_euler",
            1,
            "Implicit Euler solves an equation, so that it can use the slope at the end of the step.",
            True,
        ),
        built_in(
            "trapezoid",
            2,
            "The trapezoid method solves an equation, so that it can use the slope at the end of the step.",
            True,
        ),
        built_in("linearized_implicit_euler", 1, is_implicit=True),
        built_in("adams_bashforth2", 2),
        built_in("bdf2", 2, is_implicit=True),
        built_in("two_step_midpoint", 2),
        Known(
            Method(_position_first, "symplectic Euler with the position first", mechanical=True),
            1,
            "symplectic_euler",
        ),
        Known(Method(_drift_kick_drift, "Verlet in the form drift-kick-drift", mechanical=True), 2, "verlet"),
        Known(Method(_constant_acceleration, "the constant-acceleration step", mechanical=True), 1),
        _tableau("Ralston's method", 2, "2/3; 1/4 3/4"),
        _tableau("Ralston's method with the node 3/4", 2, "3/4; 1/3 2/3"),
        _tableau("Kutta's third-order method", 3, "1/2; -1 2; 1/6 2/3 1/6"),
        _tableau("Heun's third-order method", 3, "1/3; 0 2/3; 1/4 0 3/4"),
        _tableau("the Bogacki-Shampine method", 3, "1/2; 0 3/4; 2/9 1/3 4/9"),
        _tableau("the 3/8 rule", 4, "1/3; -1/3 1; 1 -1 1; 1/8 3/8 3/8 1/8"),
        _tableau(
            "Fehlberg's fifth-order method",
            5,
            "1/4; 3/32 9/32; 1932/2197 -7200/2197 7296/2197; 439/216 -8 3680/513 -845/4104;"
            "-8/27 2 -3544/2565 1859/4104 -11/40; 16/135 0 6656/12825 28561/56430 -9/50 2/55",
        ),
        _tableau(
            "Fehlberg's fourth-order method",
            4,
            "1/4; 3/32 9/32; 1932/2197 -7200/2197 7296/2197; 439/216 -8 3680/513 -845/4104; 25/216 0 1408/2565 2197/4104 -1/5",
        ),
        _tableau(
            "the Dormand-Prince method",
            5,
            "1/5; 3/40 9/40; 44/45 -56/15 32/9; 19372/6561 -25360/2187 64448/6561 -212/729;"
            "9017/3168 -355/33 46732/5247 49/176 -5103/18656; 35/384 0 500/1113 125/192 -2187/6784 11/84",
        ),
        _tableau("two half steps of explicit Euler", 1, "1/2; 1/2 1/2"),
        Known(RungeKutta([[1 / 2]], [1], name="the implicit midpoint method"), 2, is_implicit=True),
        Known(
            RungeKutta(
                [[1 / 4, 1 / 4 - root], [1 / 4 + root, 1 / 4]],
                [1 / 2, 1 / 2],
                name="the two-stage Gauss method",
            ),
            4,
            is_implicit=True,
        ),
        Known(
            RungeKutta([[5 / 12, -1 / 12], [3 / 4, 1 / 4]], [3 / 4, 1 / 4], name="Radau IIA"),
            3,
            is_implicit=True,
        ),
        multistep("Adams-Bashforth 3", [0, 0, -12, 12], [5, -16, 23, 0]),
        multistep("Adams-Bashforth 4", [0, 0, 0, -24, 24], [-9, 37, -59, 55, 0]),
        multistep("Adams-Moulton of order 3", [0, -12, 12], [-1, 8, 5]),
        multistep("Adams-Moulton of order 4", [0, 0, -24, 24], [1, -5, 19, 9]),
        multistep("Milne's formula", [-3, 0, 0, 0, 3], [0, 8, -4, 8, 0]),
        multistep("Simpson's formula", [-3, 0, 3], [1, 4, 1]),
        multistep("BDF3", [-2, 9, -18, 11], [0, 0, 0, 6]),
    )
