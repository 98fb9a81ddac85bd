"""What a class vote does to a lesson. As in `changes`, each function returns a new view."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from .changes import changed
from .questions import NoQuestion, Question
from .state import Answer, Vote
from .view import View, view_of


def opened(view: View) -> View:
    """Hide the result, and hold the settings. If no question is on screen, ask the one that Predict first asks."""
    if not isinstance(view.question, Question):
        view = changed(view, {"predict": True})
    elif view.state.answer:
        view = view_of(view.scene._frozen_at(view.state.settings), replace(view.state, answer=None))
    if not view.waiting:
        why = view.question.why if isinstance(view.question, NoQuestion) else "This lesson has no question."
        raise ValueError(NoQuestion(why).message)
    return replace(view, state=replace(view.state, vote=Vote.OPEN))


def revealed(view: View) -> View:
    """Show the run and the right answer."""
    if not (view.state.vote and isinstance(view.question, Question)):
        raise ValueError("There is no vote to reveal. Press Class vote first.")
    answer = Answer(True, view.question._solution())
    return replace(view, state=replace(view.state, answer=answer, vote=Vote.REVEALED))


def ended(view: View, settings: Mapping[str, str] | None = None) -> View:
    """Let the settings change again, and go to those that `written_settings` gave, if there are any."""
    view = replace(view, state=replace(view.state, vote=None))
    if settings is None or settings == written_settings(view):
        return view
    # A step of the tour asks its question only when the lesson arrives there.
    return changed(changed(view, {"tour_step": None}), view.scene.read_link_values(settings))


def written_settings(view: View) -> dict[str, str]:
    """Return the settings as a link writes them. This also works for a lesson that has no link."""
    texts = {name: p.write(view.state.settings[name]) for name, p in view.scene.parameters().items()}
    return texts if view.state.index is None else {**texts, "tour_step": str(view.state.index)}


def question_data(view: View) -> dict[str, Any]:
    """Return the waiting question with its answer, as plain data from which the server can mark the votes."""
    question = view.waiting
    assert question
    answer, theory = (
        value if value is None or isinstance(value, str) else float(value)
        for value in (question.answer, question.theory)
    )
    return {
        "lesson": view.title,
        "caption": view.caption(),
        **{name: getattr(question, name) for name in ("prompt", "reason", "unit", "gap")},
        "options": list(question.options),
        "meanings": [question.meanings.get(option, "") for option in question.options],
        "answer": answer,
        "theory": theory,
        "within": float(question.within),
    }
