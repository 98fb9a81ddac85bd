"""A lesson as a Jupyter widget. The widget holds one view, and replaces it after each change."""

import base64
import os
import threading
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from html import escape
from typing import Any

import anywidget
import traitlets

from .. import export
from ..arguments import choice, flag
from ..lesson import catalogue, changes
from ..lesson.definition import EVALUATING, Definition, checked_tour, own_attributes, preset_settings
from ..lesson.help import add_help
from ..lesson.narration import written_out
from ..lesson.parameters import Parameter
from ..lesson.questions import NoQuestion
from ..lesson.scene import Scene
from ..lesson.tour import TourStep
from ..lesson.view import View
from ..page import assets, messages
from ..page.files import file_content
from ..page.listing import highlighted, source_of
from ..page.progress import Progress
from ..page.requests import error_reply, respond
from ..page.saved_page import Vary
from ..wording import capitalized
from . import converting, host, housekeeping
from .sliders import linked_control


@dataclass(frozen=True)
class Shown:
    """The view that is on screen, with the message and the source listing that were made for the page."""

    view: View
    message: dict[str, Any]
    source: str


class Tour:
    """The descriptor for `Lesson.tour`.

    On a class it gives the steps as they were declared. On an instance, each step's text is a plain string.
    """

    def __get__(self, lesson: Any, kind: Any) -> Sequence[TourStep]:
        if lesson is None:
            return kind._steps
        with lesson._lock:
            return tuple(
                written_out(lesson._present_view, index)
                for index in range(len(lesson._present_view.state.steps))
            )

    def __set__(self, lesson: Any, steps: Sequence[TourStep | str]) -> None:
        lesson._apply_change(changes.with_tour, steps)


class Lesson(Definition, anywidget.AnyWidget):
    """A widget that turns parameters into a picture.

    A subclass declares its parameters as class attributes, and implements `draw`, which reads them as `self.h`.
    It may add `presets`, a `question` and a `tour`. A lesson with several scenes declares `Scenes` in place of `draw`.
    Each parameter is a trait, so `observe` and `ipywidgets.link` work. If a change fails, the lesson stays as it was.

    Parameters
    ----------
    **settings
        A value for any of the declared parameters, or for `predict`, `projector` and `tour_step`. The keyword `tour`
        replaces the lesson's tour, and `controls=False` shows only the figures, the verdicts and the player.

    Examples
    --------
    >>> from stepwidgets.authoring import Card, Decay, Lesson, Number, Picture, Timeline, simulate, verdict_note
    >>> class CoffeeLesson(Lesson):
    ...     h = Number(0.5, "step", unit="s", low=0.1, high=4)
    ...
    ...     def draw(self):
    ...         run = simulate(Decay(k=1), "explicit_euler", h=self.h, steps=10)
    ...         return Picture([Card([], [verdict_note(run)])], Timeline(run.t, 5), {"Euler": run})
    >>> lesson = CoffeeLesson()
    >>> lesson.h = 3
    >>> lesson.runs["Euler"].verdict.kind
    'unstable'
    """

    tour: Any = Tour()

    _esm = assets.script("lesson.js")
    _css = assets.stylesheet()
    _about = traitlets.Dict().tag(sync=True)
    _state = traitlets.Dict().tag(sync=True)
    _code_shown: Any = traitlets.List().tag(sync=True)

    _steps: Sequence[TourStep] = ()
    _shown_on_page: Shown
    _figures: Any = None  # the bqplot figures, while the lesson is connected to a page that can show them
    _may_connect = False
    _is_connected = False
    _ipython_display_ = None  # in ipywidgets 7, this method would be used in place of `_repr_mimebundle_`

    def __init_subclass__(cls, **options: Any) -> None:
        super().__init_subclass__(**options)
        if not isinstance(declared := vars(cls).get("tour", Tour()), Tour):
            del cls.tour
            cls._steps = checked_tour(cls, declared)
        elif "draw" in vars(cls) or any(isinstance(item, Parameter) for item in vars(cls).values()):
            cls._steps = ()  # the tour of the parent class may be false for this one
        if not catalogue.is_stand_in(cls):
            catalogue.enter(cls)
            cls.title = cls.title or capitalized(cls.short_name().replace("_", " "))
            add_help(cls)

    def __init__(self, **settings: Any) -> None:
        layout = {"layout": settings.pop("layout")} if "layout" in settings else {}
        controls = flag("controls", True if "controls" in self._declared else settings.pop("controls", True))
        self._layout_given = bool(layout)
        self._lock = threading.RLock()  # JupyterLab handles widget messages on a separate thread
        self._hold_view(changes.opened(self, self._steps, settings))
        self._about = {**messages.about(self, controls), "rerunsCells": host.present().reruns_cells}
        anywidget.AnyWidget.__init__(self, **layout)
        self.on_msg(self._on_message)
        self._may_connect = True
        converting.offer(self, Lesson._in_frame)
        catalogue.announce(self.short_name(), self)

    def update(self, **settings: Any) -> None:
        """Change several parameters, and draw once. After an error, nothing has changed.

        Parameters
        ----------
        **settings
            The new value of each parameter.

        Examples
        --------
        >>> import stepwidgets as sw
        >>> lesson = sw.DecayLesson()
        >>> lesson.update(h=0.1, k=5)
        >>> float(lesson.runs["explicit Euler"].y[1, 0])
        0.5
        """
        self._apply_change(changes.changed, settings)

    def preset(self, name: str) -> None:
        """Leave the tour, and take the settings of a preset.

        Parameters
        ----------
        name
            One of the names in `presets`.

        Examples
        --------
        >>> import stepwidgets as sw
        >>> lesson = sw.DecayLesson()
        >>> lesson.preset("Exploding")
        >>> lesson.h
        0.22
        """
        self.update(**preset_settings(self, choice("preset", name, self.presets)) | {"tour_step": None})

    def answer(self, guess: Any) -> str:
        """Give a prediction, which reveals the result. Only the first prediction counts.

        Parameters
        ----------
        guess
            One of the options on the page, or a number if the question asks for one.

        Returns
        -------
        str
            What the student is told. If there is nothing to predict, the text says why.

        Examples
        --------
        >>> import stepwidgets as sw
        >>> sw.DecayLesson(h=0.3, k=10, predict=True).answer("explode").startswith("Right")
        True
        """
        view = self._apply_change(changes.answered, guess)
        if isinstance(view.question, NoQuestion):
            return view.question.message
        return view.state.answer.feedback if view.state.answer else ""

    def save(
        self, path: str | os.PathLike[str], progress: Progress | None = None, *, vary: Vary = None
    ) -> None:
        """Write the lesson to a file. If that fails, an existing file stays as it was.

        During a tour, a picture or a page has the figures of the present step. A table always has every run.

        Parameters
        ----------
        path
            The name of the file, which ends in .csv, .svg, .png, .gif or .html.
        progress
            A function `progress(done, total)`, which is called after each run of a page and each frame of a GIF.
        vary
            The controls that work in an .html file, such as `["h"]` or `{"h": [0.1, 0.2]}`. Their runs are made now.

        Examples
        --------
        >>> import pathlib, tempfile
        >>> import stepwidgets as sw
        >>> with tempfile.TemporaryDirectory() as folder:
        ...     path = pathlib.Path(folder, "decay.csv")
        ...     sw.DecayLesson().save(path)
        ...     path.read_text().split(",")[0]
        'explicit Euler: t (s)'
        """
        with self._lock:
            export.save(
                path,
                lambda suffix: file_content(
                    self._present_view, suffix, None, vary, progress, self._tell_progress
                ),
            )

    def slider(self, name: str) -> Any:
        """Return an ordinary ipywidgets control for a parameter. The control and the lesson follow each other.

        Parameters
        ----------
        name
            The name of the parameter.

        Examples
        --------
        >>> import stepwidgets as sw
        >>> lesson = sw.DecayLesson()
        >>> lesson.slider("h").value = 0.25
        >>> lesson.h
        0.25
        """
        return linked_control(self, choice("parameter", name, self.parameters()))

    # Holding a view

    @property
    def _present_view(self) -> View:
        return (self._frozen_from or self)._shown_on_page.view

    def _frozen_scene(self) -> Scene:
        if self._frozen_from is not None:
            return self
        # A function that was made in __init__ refers to the widget, and must see the settings that are being drawn.
        for scene in reversed(EVALUATING.get()):
            if scene._frozen_from is self:
                return scene
        return self._present_view.scene if "_shown_on_page" in vars(self) else self

    def _apply_change(self, change: Callable[[View, Any], View], argument: Any) -> View:
        if (
            any(scene._frozen_from is (self._frozen_from or self) for scene in EVALUATING.get())
            or self._frozen_from
        ):
            raise RuntimeError(
                "A setting cannot change while the lesson is being drawn. To make one setting depend on another, override revise_changes."
            )
        with self._lock:
            self._hold_view(view := change(self._present_view, argument))
            return view

    def _hold_view(self, view: View, is_frame: bool = False) -> None:
        """Replace the view, and tell the page and the observers. The page gets a live scene's frame as a reply."""
        before: Shown | None = vars(self).get("_shown_on_page")
        if before and view is before.view:
            return
        if before and is_frame:
            self._shown_on_page = replace(before, view=view)
        else:  # this can still fail, so it comes before anything is changed
            self._shown_on_page = Shown(view, messages.page_state(view), source_of(view.scene.code))
        if not before or view.scene is not before.view.scene:
            self.__dict__.update(own_attributes(view.scene))  # draw may have stored something on self
        if not is_frame:
            self._publish()
            with self.hold_trait_notifications():
                for name, parameter in self._declared.items():
                    value = view.state.settings[name]
                    if value != (before.view.state.settings[name] if before else parameter.default_value):
                        parameter.commit(self, value)

    # Talking to the page

    def _publish(self) -> None:
        if not self._is_connected:
            self._state = self._shown_on_page.message
            return
        with self.hold_sync():
            self._code_shown = highlighted(self._shown_on_page.source)
            figures = self._figures and self._figures.fit(self._present_view.visible.panels)
            self._state = {**self._shown_on_page.message, "figures": figures}

    def _tell_progress(self, progress: str) -> None:
        self.send({"progress": progress})

    def _on_message(self, _widget: object, request: Any, _buffers: object) -> None:
        if isinstance(request, dict) and "id" in request:
            self._reply_to(_with_none(request), self.send)

    def _reply_to(self, request: dict[str, Any], send: Callable[[dict[str, Any], list[bytes]], None]) -> None:
        """Serve one request. The page waits for the reply before it sends more, so even an error gets a reply."""
        try:
            with self._lock:
                response = respond(self._present_view, request, self._tell_progress)
                self._hold_view(response.view, is_frame="frame" in request)
        except Exception as error:
            send({"id": request["id"], **error_reply(error)}, [])
            if not isinstance(error, TypeError | ValueError | ImportError):
                raise
        else:
            send({"id": request["id"], **response.reply}, response.buffers)

    # Connecting to the page. Until a lesson is shown or put in a box, it is an ordinary object that Python can free.

    @property
    def model_id(self) -> str:
        self.open()
        return super().model_id

    def open(self) -> None:
        """Connect to the page. Jupyter calls this when the lesson is first shown."""
        if not self._may_connect:
            return
        if not self._is_connected:
            if host.lessons_use_bqplot():
                from .bqplot_figures import Figures

                self._figures = Figures()
            self._is_connected = True
            self._view_count = 0  # the page counts its views only if this is a number
            self._publish()
            super().open()
        housekeeping.wanted(self, Lesson._disconnect)

    def close(self) -> None:
        """Remove the lesson from the page for good, and free its widgets."""
        self._may_connect = False
        self._disconnect()
        self._repr_mimebundle_ = None  # type: ignore[assignment, method-assign]

    def __del__(self) -> None:
        """Do nothing. A frozen lesson shares the widget's connection, and must not close it when it is freed."""

    def _disconnect(self) -> None:
        """Leave the page, and free what the kernel keeps for it. The lesson can be shown again."""
        housekeeping.forget(self)
        if self._is_connected:
            may_connect, self._may_connect = self._may_connect, False
            super().close()
            self.__dict__.pop("_repr_mimebundle_", None)  # closing sets this to None in ipywidgets 8
            if self._figures:
                self._figures.close()
            self._is_connected = False
            self._figures, self._model_id, self._may_connect = None, None, may_connect
            is_unchanged = all(key[0] == "_" for key in self.layout.get_state(drop_defaults=True))
            if is_unchanged and not self._layout_given:
                self._trait_values.pop("layout").close()  # traitlets makes another when it is next needed

    def _in_frame(self) -> str:
        """Return the saved page in a frame, for a converted notebook. Its reader has no tour, so it has every figure."""
        view = (
            changes.trial(self._present_view, {"tour_step": None})
            if self._present_view.state.step
            else self._present_view
        )
        page = file_content(view, ".html", progress=lambda _done, _total: None).decode()
        return (
            f'<iframe class="sw-converted" title="{escape(self.title)}" srcdoc="{escape(page)}" '
            'style="display: block; width: 100%; height: 600px; border: 0"></iframe>'
        )

    def _repr_mimebundle_(self, **options: Any) -> Any:
        """Add a still picture, for people who read the saved notebook without widgets."""
        bundle = super()._repr_mimebundle_(**options)
        if bundle and host.present().saves_outputs and not converting.is_app():
            png = export.still(
                ".png", self._present_view.visible, None, self.title, self._present_view.caption(), dpi=80
            )
            bundle[0]["image/png"] = base64.b64encode(png).decode()
        return bundle


def _with_none(value: Any) -> Any:
    """Replace each JavaScript null by None. Pyodide passes null as an object of its own, unlike a real kernel."""
    if isinstance(value, dict):
        return {key: _with_none(item) for key, item in value.items()}
    return None if type(value).__name__ == "JsNull" else value
