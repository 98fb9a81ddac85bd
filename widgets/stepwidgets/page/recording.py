"""Runs made in advance, from which a page plays a lesson without Python. `static/recording.js` reads them."""

import copy
import gzip
import hashlib
import json
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cached_property
from typing import Any

from ..lesson.changes import SceneMaker, arrival_settings, trial
from ..lesson.definition import defaults, preset_settings, with_controls
from ..lesson.live import LiveScene
from ..lesson.state import Answer
from ..lesson.view import View, view_of
from ..panels import Picture
from .encode import Encoder, encode, pack
from .listing import highlighted, source_of
from .messages import page_state

REEL = 25  # frames of a live scene in one file, so that it can play while the other files arrive
FILM_SECONDS, MOST_FRAMES = 4.0, 250
PART_BYTES = 600_000  # the most bytes of takes in one file before compression, unless a single take is larger

Take = dict[str, Any]


class Recording:
    """A lesson's results, computed in advance.

    A "take" is the page's message for one choice of settings. A "grid" lists the values of some controls at which
    there are takes, while the other settings stay fixed. The takes of a grid may be stored in "parts", which are files
    that the page fetches after its first picture.
    """

    def __init__(self, view: View, film_seconds: float = FILM_SECONDS) -> None:
        self.view, self.film_seconds = view, film_seconds
        self.takes: list[Take] = []  # the page opens with the first
        self.grids: list[dict[str, Any]] = []
        self.files: dict[str, bytes] = {}  # named by their content, so that a browser may keep them for ever
        self.failures: list[str] = []
        self._messages: dict[str, bytes] = {}  # each is stored in a file when its take is added
        self._added: set[str] = set()
        self._filmed: tuple[object, list[Picture]] = (None, [])

    def index(self, about: Mapping[str, Any]) -> dict[str, Any]:
        """Return the JSON data with which a page plays the recording. The binary data are in `files`."""
        lesson = self.view.scene
        names = with_controls(lesson)
        return {
            "about": about,
            "takes": self.takes,
            "grids": self.grids,
            "steps": [{k: v for k, v in step.items() if k in names} for step in self._steps()],
            "name": lesson.short_name(),
            "defaults": {name: p.write(p.default_value) for name, p in lesson.parameters().items()},
        }

    def add_all_offered(self) -> None:
        """Record the present settings, the tour, the defaults and the presets, each also with its question."""
        lesson, free_play = self.view.scene, {"tour_step": None, "predict": False}
        self.add({})
        self._add_in_each_mode("its first settings", {"predict": lesson.predict})
        for index, settings in enumerate(self._steps()):
            self._add_in_each_mode(f"tour[{index}]", settings)
        self._add_in_each_mode("its defaults", defaults(lesson) | free_play)
        for name in lesson.presets:
            self._add_in_each_mode(f"the preset {name!r}", preset_settings(lesson, name) | free_play)

    def add(self, settings: Mapping[str, Any], asking: bool = True) -> View | None:
        """Record the lesson with these settings in place of its own, and return its view unless it was recorded before.

        If `asking` is false, no question is asked.
        """
        wanted = settings_of(self.view) | dict(settings)
        if _identity({"settings": wanted}) in self._added:
            return None
        view = trial(self.view, wanted)
        self._add_take(self.take_of(replace(view, question=None) if view.waiting and not asking else view))
        return view

    def add_grid(self, base: View, values: Mapping[str, Sequence[Any]], takes: Sequence[Take] = ()) -> None:
        """Offer these values of some controls, from the view `base`. Store the new `takes` in parts, in their order."""
        groups: list[list[Take]] = []
        size = PART_BYTES
        for take in takes:
            if _identity(take) not in self._added:
                self._added.add(_identity(take))
                if (size := size + self.bytes_of(take)) > PART_BYTES or not groups:
                    groups.append([])
                    size = self.bytes_of(take)
                groups[-1].append(take)
        parts = [
            {
                "file": self._store_part(group),
                "at": [[take["settings"][name] for name in values] for take in group],
            }
            for group in groups
        ]
        self.grids.append({**_place_of(base), "link": _link_of(base), "values": values, "parts": parts})

    def take_of(self, view: View) -> Take:
        """Return the take of a view. It is not yet a part of the recording."""
        state, code = page_state(view), highlighted(source_of(view.scene.code))
        take = {
            **_place_of(view),
            "link": state["link"],
            "state": self._keep(state),
            "code": self._keep({"pieces": code}),
        }
        if view.waiting:
            revealed = replace(view, state=replace(view.state, answer=Answer(True, "")))
            take |= {"answered": self._keep(page_state(revealed)), "marks": view.waiting.mark_scheme()}
        return {**take, "reels": self._reels(view)}

    def bytes_of(self, take: Take) -> int:
        """Return the size of the take's pictures, before they are compressed."""
        return sum(len(self._messages[take[key]]) for key in ("state", "answered") if key in take)

    def in_free_play(self, view: View, predict: bool) -> View:
        """Return the view after a student has left the tour. Its runs are made again only if that is necessary."""
        if self._draws_alike_in_each_mode:
            return _with_same_runs(view, predict)
        return trial(view, {"tour_step": None, "predict": predict})

    @cached_property
    def _draws_alike_in_each_mode(self) -> bool:
        """Whether the lesson's `draw` ignores `tour_step` and `predict`, judged by its first settings."""
        if isinstance(self.view.scene, LiveScene):
            return False
        modes: list[dict[str, Any]] = [{}, *({"tour_step": None, "predict": on} for on in (False, True))]
        scenes = (self.view.scene._frozen_at({**self.view.state.settings, **mode}) for mode in modes)
        return len({pack(encode(scene.picture)) for scene in scenes}) == 1

    def _add_take(self, take: Take) -> None:
        if _identity(take) not in self._added:
            self._added.add(_identity(take))
            self.takes.append(take)
            for name in _messages_of(take):
                self._store(self._messages[name])

    def _steps(self) -> list[dict[str, Any]]:
        scenes, state = SceneMaker(self.view.scene), self.view.state
        return [arrival_settings(scenes, state, index) for index in range(len(state.steps))]

    def _add_in_each_mode(self, place: str, settings: Mapping[str, Any]) -> None:
        """Record these settings, and the same run in free play. A take that fails is left for Python to report."""
        view = None
        try:
            view = self.add(settings)
        except Exception as error:
            self.failures.append(f"The lesson {self.view.title!r} fails at {place}: {error!r}")
        for predict in (False, True):
            with suppress(Exception):
                if view and self._draws_alike_in_each_mode:
                    self._add_take(self.take_of(_with_same_runs(view, predict)))
                else:
                    self.add({**settings, "tour_step": None, "predict": predict})

    def _reels(self, view: View) -> list[str]:
        if not isinstance(view.scene, LiveScene):
            return []
        settings = {name: view.state.settings[name] for name in with_controls(view.scene)}
        if self._filmed[0] != settings:
            self._filmed = (settings, list(_coming_frames(view.scene, self.film_seconds)))
        frames = [view.cut_to_step(frame) for frame in self._filmed[1]]
        return [self._store_reel(frames[start : start + REEL]) for start in range(0, len(frames), REEL)]

    def _store_reel(self, frames: Sequence[Picture]) -> str:
        encoder = Encoder()
        return self._store(
            pack({"pictures": encoder.plain(frames), "buffer": bytes(encoder.buffer)}), "film-"
        )

    def _store_part(self, takes: Sequence[Take]) -> str:
        """Store takes in one file, with each of their messages that has no file of its own."""
        names = dict.fromkeys(name for take in takes for name in _messages_of(take) if name not in self.files)
        lengths = [(name, len(self._messages[name])) for name in names]
        joined = b"".join(self._messages[name] for name in names)
        return self._store(pack({"takes": takes, "lengths": lengths, "buffer": joined}), "runs-")

    def _keep(self, message: Mapping[str, Any]) -> str:
        packed = pack(message)
        self._messages[name := _name_of(packed)] = packed
        return name

    def _store(self, packed: bytes, prefix: str = "") -> str:
        if (name := prefix + _name_of(packed)) not in self.files:
            self.files[name] = gzip.compress(packed, 6, mtime=0)
        return name


def settings_of(view: View) -> dict[str, Any]:
    return {**view.scene.settings, "tour_step": view.state.index}


def _link_of(view: View) -> str | None:
    try:
        return view.scene.link()
    except ValueError:
        return None


def _with_same_runs(view: View, predict: bool) -> View:
    """Return the view in free play, with the picture that has already been drawn."""
    settings = {**view.state.settings, "tour_step": None, "predict": predict}
    scene = view.scene._frozen_at(settings)
    vars(scene).update(vars(view.scene), _frozen_settings=scene._frozen_settings)
    return view_of(scene, replace(view.state, settings=settings, step_asks=False, answer=None))


def _place_of(view: View) -> dict[str, Any]:
    """Return what a page finds a take by. It is "past" if the student has answered the step's question, and moved on."""
    is_past = view.state.step and view.state.step.ask and not view.state.step_asks
    return {"settings": settings_of(view), **({"past": True} if is_past else {})}


def _identity(take: Take) -> str:
    values = {name: float(v) if type(v) is int else v for name, v in take["settings"].items()}
    return json.dumps([values, "past" in take], sort_keys=True, default=repr)


def _messages_of(take: Take) -> list[str]:
    return [take[key] for key in ("state", "answered", "code") if key in take]


def _name_of(packed: bytes) -> str:
    return f"{hashlib.sha256(packed).hexdigest()[:16]}.bin"  # a server might unzip a file named .gz


def _coming_frames(scene: LiveScene, seconds: float) -> Iterator[Picture]:
    """Advance a live scene. The pictures are copies, because a frame may write over the arrays of the last one."""
    end = scene.time + seconds
    for _ in range(MOST_FRAMES):
        yield copy.deepcopy(replace(scene.draw(), runs={}))
        if scene.time >= end:
            return
        scene.advance()
