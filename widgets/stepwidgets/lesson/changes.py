"""How a lesson goes from one state to the next. Each function returns a new view, and leaves the old one as it is.

So an error changes nothing, and an export can try other settings without touching the lesson.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from typing import Any

from ..arguments import reject_unknown
from .definition import MODES, Definition, checked_tour, defaults, with_controls
from .live import LiveScene
from .parameters import Number
from .questions import Question
from .scene import checked
from .state import Answer, State, Vote
from .tour import TourStep, attempt
from .view import View, drawn_parameters, view_of


class SceneMaker:
    """A cache of copies of a lesson at fixed settings, so that each choice of settings is drawn only once."""

    def __init__(self, lesson: Definition, prepare: Callable[[Any], None] = lambda scene: None) -> None:
        self.lesson, self.prepare = lesson, prepare
        self._made: list[Definition] = []

    def at(self, settings: Mapping[str, Any]) -> Definition:
        for scene in self._made:
            if scene._frozen_settings == settings:
                return scene
        self._made.append(self.lesson._frozen_at(settings))
        self.prepare(self._made[-1])
        return self._made[-1]


def opened(lesson: Definition, steps: Sequence[TourStep], keywords: Mapping[str, Any]) -> View:
    """Return the first view of a lesson, for the keywords of its constructor. The keyword `tour` replaces `steps`."""
    state = State({name: p.default_value for name, p in lesson._declared.items()}, tuple(steps))
    given, own_tour = dict(keywords), keywords.get("tour")
    given.pop("tour", None)
    given = checked(type(lesson), lesson._frozen_at(state.settings).revise_changes(given))
    if own_tour is not None:
        state = _with_steps(lesson, state, own_tour, given)
        if given.setdefault("tour_step", 0 if state.steps else None) is not None:
            given = {name: value for name, value in given.items() if name not in state.tour_base}
    else:
        index = _checked_index(state, given.get("tour_step"))
        usual = state.settings if index is None else {**state.settings, **scripted(lesson, state, index)}
        own = {
            name: value for name, value in given.items() if _is_slider(lesson, name) and value != usual[name]
        }
        state = replace(state, own=own)
    scenes = SceneMaker(lesson)
    return _moved(scenes, state, _with_tour_settings(scenes, state, given))


def changed(view: View, changes: Mapping[str, Any], typed: bool = False) -> View:
    """Return the view after some parameters have changed. If `typed` is true, a text is read as a student's typing."""
    lesson, state = view.scene, view.state
    changes = lesson.revise_changes(changes)
    if typed:  # the page may set data, and never a function
        parameters = {**lesson.parameters(), "tour_step": lesson._declared["tour_step"]}
        reject_unknown(type(lesson).__name__, changes, parameters)
        changes = {k: parameters[k].read(v) if isinstance(v, str) else v for k, v in changes.items()}
    scenes = SceneMaker(lesson)
    wanted = _with_tour_settings(scenes, state, checked(type(lesson), changes))
    different = {name: value for name, value in wanted.items() if value != state.settings[name]}
    if not different:
        return view
    if all(lesson._declared[name].incidental for name in different):
        state = replace(state, settings={**state.settings, **different})
        return replace(view, state=state, scene=scenes.at(state.settings))
    _refuse_during_vote(state)
    return _moved(scenes, state, different, was_waiting=bool(view.waiting))


def with_tour(view: View, steps: Any) -> View:
    """Return the view at the first step of a new tour, which begins from the present settings."""
    state, scenes = _with_steps(view.scene, view.state, steps, view.state.settings), SceneMaker(view.scene)
    return _moved(scenes, state, arrival_settings(scenes, state, 0) if state.steps else {"tour_step": None})


def answered(view: View, guess: Any) -> View:
    """Return the view after the student's prediction. Only the first prediction counts."""
    if view.question is None:
        raise ValueError("There is no question to answer. Set predict=True first.")
    if not isinstance(view.question, Question) or view.state.answer:
        return view
    _refuse_during_vote(view.state)
    return replace(view, state=replace(view.state, answer=Answer(*view.question.mark(guess))))


def trial(view: View, settings: Mapping[str, Any]) -> View:
    """Return a view with other settings, for a file or a recording. A live scene in it runs on a copy."""
    wanted = checked(type(view.scene), {**view.scene.settings, "tour_step": view.state.index, **settings})
    is_same_run = view.state.has({name: wanted[name] for name in with_controls(view.scene)})

    def prepare(scene: Any) -> None:
        if isinstance(scene, LiveScene):
            scene.detach()
            if not is_same_run:
                scene.restart()

    return _moved(SceneMaker(view.scene, prepare), view.state, wanted)


def scripted(lesson: Definition, state: State, index: int) -> dict[str, Any]:
    """Return the settings for which a step of the tour was written."""
    return checked(type(lesson), {**defaults(lesson), **state.tour_base, **state.steps[index].settings})


def arrival_settings(scenes: SceneMaker, state: State, index: int) -> dict[str, Any]:
    """Return the settings with which a tour step begins.

    The user's own settings are kept, unless they change the kind of a verdict or whether the task is done.
    """
    step, place = state.steps[index], {"predict": False, "tour_step": index}
    written = scripted(scenes.lesson, state, index) | place
    kept = written | {name: value for name, value in state.own.items() if name not in step.settings}

    def outcome(settings: Mapping[str, Any]) -> tuple[list[str], bool]:
        """Return the kind of each verdict at these settings, and whether the task of the tour step is done.

        The text of the tour step relies on both. An inaccurate run counts as stable here.
        """
        scene = scenes.at({**state.settings, **settings})
        kinds = [note.kind.replace("inaccurate", "stable") for note in scene.picture.notes if note.kind]
        return kinds, bool(step.until and scene._call_with_self(step.until))

    return kept if kept == written or attempt(lambda: outcome(kept) == outcome(written)) else written


def _refuse_during_vote(state: State) -> None:
    if state.vote == Vote.OPEN:
        raise ValueError("The class is voting on these settings. Press Reveal or Cancel vote first.")


def _moved(scenes: SceneMaker, state: State, changes: Mapping[str, Any], was_waiting: bool = False) -> View:
    """Return the view after checked changes. If they name `tour_step`, the lesson arrives at that step."""
    state = replace(state, settings={**state.settings, **changes}, step_asks=False, answer=None, vote=None)
    scene, step, arrives = scenes.at(state.settings), state.step, "tour_step" in changes
    if step is None:
        return view_of(scene, state)
    arrival = _run_settings(arrival_settings(scenes, state, state.index)) if arrives else state.arrival
    # A slider that the step offers belongs to the step's task. A drawing is always the student's own work.
    drawn, own = drawn_parameters(scene), dict(state.own)
    for name, on_arrival in arrival.items():
        is_own = name in drawn or (_is_slider(scene, name) and not step.offers(name))
        if is_own and (state.settings[name] != on_arrival if arrives else name in changes):
            own[name] = state.settings[name]
    unsuited = (
        _unsuited(scenes, replace(state, own=own), step) if arrives or own != state.own else state.unsuited
    )
    asks = bool(step.ask) and (arrives or was_waiting)
    return view_of(scene, replace(state, arrival=arrival, own=own, unsuited=unsuited, step_asks=asks))


def _unsuited(scenes: SceneMaker, state: State, step: TourStep) -> dict[str, Any]:
    unseen = [name for name in state.own if not step.offers(name)]
    needed = arrival_settings(scenes, state, state.index) if unseen else {}
    return {name: needed[name] for name in unseen if needed.get(name, state.own[name]) != state.own[name]}


def _run_settings(settings: Mapping[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in settings.items() if name not in (*MODES, "tour_step")}


def _with_tour_settings(scenes: SceneMaker, state: State, changes: dict[str, Any]) -> dict[str, Any]:
    """Add the settings that come with going to another step of the tour."""
    index = _checked_index(state, changes.get("tour_step"))
    if changes.get("predict"):  # the words of the tour would give the answer away
        return {**changes, "tour_step": None}
    return changes if index in (None, state.index) else arrival_settings(scenes, state, index) | changes


def _checked_index(state: State, index: Any) -> Any:
    if index is not None and not state.steps:
        raise ValueError(f"tour_step must be None, not {index}, because this lesson has no tour.")
    if index is not None and index >= len(state.steps):
        raise ValueError(f"tour_step must be at most {len(state.steps) - 1}, not {index}.")
    return index


def _with_steps(lesson: Definition, state: State, steps: Any, settings: Mapping[str, Any]) -> State:
    base = {name: settings[name] for name in defaults(lesson) if name in settings}
    return replace(state, steps=checked_tour(type(lesson), steps), tour_base=base, own={})


def _is_slider(lesson: Definition, name: str) -> bool:
    return isinstance(lesson._declared[name], Number)
