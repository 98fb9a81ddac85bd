"""These classes run a student's own code in a scene. A mistake in that code becomes a note, and the lesson goes on."""

import itertools
from collections.abc import Callable, Collection, Iterable, Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from ..lesson.choices import Several
from ..lesson.parameters import Function
from ..numerics.diagnosis.links import link_report
from ..numerics.diagnosis.warning import warning_on
from ..numerics.findings import Finding
from ..numerics.method import Method
from ..numerics.methods import METHODS
from ..numerics.names import method_key
from ..numerics.run import Run, Verdict
from ..numerics.student.adapter import OwnMethod
from ..numerics.student.guard import watched
from ..numerics.student.link_code import LinkCode
from ..numerics.user_code import as_method, require_function
from ..panels import Mark, Note, Style
from .common import Curve
from .stability import NO_REGION, region_of

#: A student's curves are wide and translucent, so that a built-in curve in the same place stays visible.
STYLES = [
    Style("purple", width=6, opacity=0.45, marker="diamond"),
    Style("green", width=6, opacity=0.45, marker="up"),
    Style("gold", width=6, opacity=0.45, marker="down"),
    Style("sky", width=6, opacity=0.45, marker="square"),
    Style("ground", width=6, opacity=0.45, marker="circle"),
    Style("ink", width=6, opacity=0.45, marker="diamond"),
]
ROUNDING = 1e-9  # Runs that differ by less than this share of their size have the same numbers.


class Steps(Function):
    """A parameter through which a student adds up to six methods to a lesson.

    It accepts a function `step(f, t, y, h)`, a method, a method's name, or a list of these. Its value is a tuple
    of methods, or None. It has no control on the page, and its declaration takes no arguments.

    Examples
    --------
    >>> from stepwidgets.authoring import Scene, Steps
    >>> class MyScene(Scene):
    ...     step = Steps()
    >>> [method.label for method in MyScene(step=["heun", "rk4"]).step]
    ['Heun', 'RK4']
    """

    def __init__(self) -> None:
        super().__init__("Your step")

    def check(self, value: Any) -> tuple[Method, ...] | None:
        given = [] if value is None else value if isinstance(value, list | tuple) else [value]
        if len(given) > len(STYLES):
            raise ValueError(
                f"{self.name} lists {len(given)} methods, but a lesson draws at most {len(STYLES)}. Give fewer methods."
            )
        return tuple(as_method(item) for item in given) or None


class BuiltInMethods(Several):
    """A parameter with a check box for each built-in method. Its value is a tuple of keys of `METHODS`.

    A notebook or a link may give a method by any of its names.

    Parameters
    ----------
    default
        The keys of the methods that are ticked at first.
    label
        The heading of the check boxes.

    Examples
    --------
    >>> from stepwidgets.authoring import BuiltInMethods, Scene
    >>> class MyScene(Scene):
    ...     methods = BuiltInMethods(("rk4",), "Methods")
    >>> MyScene(methods="forward Euler").methods
    ('explicit_euler',)
    """

    def __init__(self, default: tuple[str, ...], label: str) -> None:
        super().__init__(default, label, {key: method.label for key, method in METHODS.items()})

    def check(self, value: Any) -> tuple[str, ...]:
        names = value.split(",") if isinstance(value, str) else value
        if isinstance(names, Iterable):
            names = [method_key(name) if isinstance(name, str) else name for name in names]
        return super().check(names)


class Formula(Function):
    """A parameter through which a student gives one function. Its value is that function, or None.

    Parameters
    ----------
    label
        The name that error messages use for the function.
    arguments
        The names of the arguments that the function must take, separated by commas.

    Examples
    --------
    >>> from stepwidgets.authoring import Formula, Scene
    >>> class MyScene(Scene):
    ...     force = Formula("force", "x, k")
    >>> MyScene(force=lambda x, k: -k * x).force(2, 10)
    -20
    """

    def __init__(self, label: str, arguments: str) -> None:
        super().__init__(label)
        self.arguments = arguments

    def check(self, value: Any) -> Callable[..., Any] | None:
        if value is None:
            return None
        require_function(self.label, value, self.arguments)
        return watched(value)


class Yours:
    """The runs of a student's own code, which a lesson compares with its built-in runs.

    Each attempt adds a note to `notes`. If the code ran, it also adds a curve to `curves`. The key of the curve
    and the name of the note are "yours_1" for the first attempt, "yours_2" for the second, and so on.

    Parameters
    ----------
    built_in
        The lesson's own runs, by their labels. A note says so if a student's run has the same numbers as one of them.

    Examples
    --------
    >>> from stepwidgets.authoring import Decay, Yours, simulate
    >>> yours = Yours({})
    >>> yours.attempt("mine", lambda: simulate(Decay(k=10), "heun", h=0.3, steps=10))
    >>> yours.curves[0].key, yours.notes[0].kind
    ('yours_1', 'unstable')
    """

    def __init__(self, built_in: Mapping[str, Run]) -> None:
        self.built_in = built_in
        self.curves: list[Curve] = []
        self.notes: list[Note] = []
        self._diagnosed: set[LinkCode] = set()
        self._failed: set[LinkCode] = set()

    @classmethod
    def of(
        cls,
        methods: Iterable[Method] | None,
        run_with: Callable[[Method], Run],
        built_in: Mapping[str, Run],
        remark: Callable[[Run], str] = lambda run: "",
    ) -> "Yours":
        """Run a scene with each of the student's methods.

        Parameters
        ----------
        methods
            The value of a `Steps` parameter.
        run_with
            A function that runs the scene with one method.
        built_in
            The lesson's own runs, by their labels.
        remark
            A function that returns further sentences for the note on a run.

        Examples
        --------
        >>> from stepwidgets.authoring import METHODS, Decay, Yours, simulate
        >>> yours = Yours.of([METHODS["heun"]], lambda method: simulate(Decay(k=1), method, h=0.1, steps=5), {})
        >>> [curve.label for curve in yours.curves]
        ['Heun']
        """
        yours = cls(built_in)
        for method in methods or ():
            yours.attempt(method.label, lambda method=method: run_with(method), remark, method)  # type: ignore[misc]
        return yours

    def attempt(
        self,
        name: str,
        run_it: Callable[[], Run],
        remark: Callable[[Run], str] = lambda run: "",
        method: Method | None = None,
    ) -> None:
        """Call `run_it`, and record its run under the label `name`. If it raises a ValueError, record that.

        The note begins with any mistake in the code of `method`, and ends with anything that the code printed.
        """
        label = _unused_label(name, [*self.built_in, *(note.subject for note in self.notes)])
        style, key = STYLES[len(self.notes)], f"yours_{len(self.notes) + 1}"
        try:
            run = run_it()
        except ValueError as error:  # The student's code failed, or the method does not suit the scene.
            self.notes.append(Note(f"The lesson could not run your code. {error}", "undecided", label, key))
            return
        warning = warning_on(method)
        if not run.verdict.text.startswith(warning):  # A lesson may have made a verdict of its own.
            run = replace(run, verdict=preceded(run.verdict, warning))
        self.curves.append(Curve(label, run, style, key))
        printed = method.adapter.code.guard.remark(name) if isinstance(method, OwnMethod) else ""
        sentences = (run.verdict.text, remark(run), self._same_numbers_remark(run), printed)
        kind = "inaccurate" if warning and run.verdict.kind == "stable" else run.verdict.kind
        self.notes.append(Note(" ".join(filter(None, sentences)), kind, label, key))

    def attempt_link(self, code: LinkCode, name: str, run_it: Callable[[], Run]) -> None:
        """Diagnose a spring force or a projection, and then record the run that `run_it` makes with that code.

        The first note on the code begins with the diagnosis. If the code has failed once, it is not run again.
        """
        if code in self._failed:
            return
        is_first, runs = code not in self._diagnosed, len(self.curves)
        self._diagnosed.add(code)

        def diagnosed_run() -> Run:
            warning = link_report(code).warning
            run = run_it()
            return replace(run, verdict=preceded(run.verdict, warning))

        self.attempt(name, diagnosed_run)
        if len(self.curves) == runs:
            self._failed.add(code)
            return
        report, note = link_report(code), self.notes[-1]
        text = note.text.removeprefix(report.warning).strip()
        if is_first:
            text = f"{report.text} {text} {code.guard.remark(code.name)}".strip()
        kind = "inaccurate" if not report and note.kind == "stable" else note.kind
        self.notes[-1] = replace(note, text=text, kind=kind)

    def regions(self, split: bool = False) -> list[Mark]:
        """Return the stability regions of the student's methods. If a method has none, its note says why.

        With `split`, a step function may treat the positions and the velocities differently.
        """
        marks: list[Mark] = []
        for curve in self.curves:
            if mark := region_of(curve, split and curve.run.method.own, fill=0.13):
                marks.append(mark)
            elif (
                not curve.run.method.remembers
            ):  # If the method remembers earlier calls, its verdict says so.
                self.notes[:] = [
                    replace(note, text=f"{note.text} {NO_REGION}") if note.name == curve.key else note
                    for note in self.notes
                ]
        return marks

    def _same_numbers_remark(self, run: Run) -> str:
        """Return a sentence that names the built-in run with the same numbers, if there is such a run."""
        for label, other in self.built_in.items():
            if len(run.t) > 1 and run.y.shape == other.y.shape and np.allclose(run.t, other.t):
                sizes = np.abs(other.y).max(axis=1, keepdims=True)
                if (np.abs(run.y - other.y) <= ROUNDING * np.maximum(sizes, sizes[0])).all():
                    return f"Your code gives the same numbers as the run “{label}”."
        return ""


def preceded(verdict: Verdict, mistakes: str) -> Verdict:
    """Return the verdict with the sentences on a code's mistakes in front, if there are any."""
    if not mistakes:
        return verdict
    finding = Finding.INACCURATE if verdict.kind == "stable" else verdict.finding
    return replace(verdict, text=f"{mistakes} {verdict.text}", finding=finding)


def _unused_label(name: str, taken: Collection[str]) -> str:
    further = (f"{name} (yours, {number})" for number in itertools.count(2))
    return next(label for label in itertools.chain([name, f"{name} (yours)"], further) if label not in taken)
