"""Call a student's function so that an error, an endless loop or a print is reported at the student's own line."""

import dis
import functools
import inspect
import io
import linecache
import math
import sys
import sysconfig
import time
import traceback
from collections.abc import Callable
from pathlib import Path
from types import CodeType, FrameType
from typing import Any

import numpy as np

#: One call may take this many seconds after its free lines. After a call has been stopped, later ones get less, so that sliders stay usable.
PATIENCE, SHORT_PATIENCE = 3.0, 0.1
#: However long it takes, a call is not stopped before it has run this many lines, and this many more for each step.
FREE_LINES, LINES_A_STEP = 8000, 200
MOST_PRINTED = 300  # characters that are kept
STOPPED = "did not return in time, so it was stopped. Check that each of its loops ends."
LIBRARIES = (
    str(Path(__file__).parents[2]),
    *(sysconfig.get_path(name) for name in ("stdlib", "purelib")),
    "<frozen",
)


class _Expired(BaseException):
    """The time is up. This is not an `Exception`, so that `except Exception` in the student's code cannot catch it."""


class Guard:
    """Runs the calls of one function. `printed` is what its first printing call printed, at the line `printed_at`."""

    def __init__(self, function: Callable[..., Any]) -> None:
        self.may_loop = _may_loop(function)
        self.patience = PATIENCE
        self.printed, self.printed_at = "", 0
        #: If this is set, it is called before each line of the student's code, and when one of their functions returns.
        self.observer: Callable[[FrameType], None] | None = None

    def run(self, work: Callable[[], Any], steps: int = 1) -> Any:
        """Return `work()`, which should take that many steps. Raise TimeoutError if it seems to loop for ever."""
        # The clock starts after the free lines, so that a slow call of a library is not taken for a loop.
        deadline, lines = math.inf, FREE_LINES + LINES_A_STEP * steps
        import_started: float | None = None

        def on_line(frame: FrameType, _event: str, _value: Any) -> Any:
            nonlocal lines, deadline
            lines -= 1
            if lines == 0:
                deadline = time.monotonic() + self.patience
            elif lines < 0 and time.monotonic() > deadline:
                raise _Expired
            if self.observer:
                self.observer(frame)
            return on_line

        def on_import(_frame: FrameType, event: str, _value: Any) -> Any:
            nonlocal deadline, import_started
            if event == "return" and import_started is not None:
                deadline, import_started = deadline + time.monotonic() - import_started, None
            return on_import

        def on_call(frame: FrameType, _event: str, _value: Any) -> Any:
            nonlocal import_started
            if import_started is not None:  # the lines that an import runs are not the student's
                return None
            if frame.f_code.co_name == "_find_and_load":
                import_started = time.monotonic()
                return on_import
            if frame.f_code.co_filename.startswith(LIBRARIES):
                return None
            frame.f_trace_opcodes = _jumps_to_itself(frame.f_code)
            return on_line

        debugger, stdout = sys.gettrace(), sys.stdout
        if not debugger:
            sys.stdout = _Capture(self, keeps=not self.printed)
            sys.settrace(on_call if self.may_loop or self.observer else None)
        try:
            return work()
        except _Expired as expired:
            self.patience = SHORT_PATIENCE
            error = TimeoutError(f"The function {STOPPED}")
            raise error.with_traceback(expired.__traceback__) from None
        finally:
            if not debugger:
                sys.settrace(None)
                sys.stdout = stdout

    def remark(self, name: str) -> str:
        """Return the sentences that report what the function printed, or an empty text."""
        if not self.printed.strip():
            return ""
        return (
            f"Line {self.printed_at} of {name} prints something. The function is called many times, "
            f"so only its first output is shown: {self.printed.strip()}"
        )


class _Capture(io.TextIOBase):
    def __init__(self, guard: Guard, keeps: bool) -> None:
        self.guard, self.keeps = guard, keeps

    def write(self, text: str) -> int:
        if self.keeps and len(self.guard.printed) < MOST_PRINTED:
            self.guard.printed = (self.guard.printed + text)[:MOST_PRINTED]
            self.guard.printed_at = self.guard.printed_at or running_line()
        return len(text)


def watched(function: Callable[..., Any]) -> Callable[..., Any]:
    """Return a version of the function that prints nothing, and raises TimeoutError if it seems to loop for ever."""
    if hasattr(function, "guard"):
        return function
    guard = Guard(function)

    @functools.wraps(function)
    def guarded(*arguments: Any) -> Any:
        return guard.run(lambda: function(*arguments))

    guarded.guard = guard  # type: ignore[attr-defined]
    return guarded


def place_of(error: BaseException) -> str:
    """Return a sentence that names the student's line at which an error was raised, or an empty text."""
    file, number = _own_line(reversed(list(traceback.walk_tb(error.__traceback__))))
    if not number:
        return ""
    line = linecache.getline(file, number).strip()[:120]
    return f"This happened in line {number}: {line}" if line else f"This happened in line {number}."


def running_line() -> int:
    """Return the line of the student's code that a guard is running now, or 0 if there is none."""
    frames = list(traceback.walk_stack(sys._getframe()))
    depth = next((i for i, (frame, _) in enumerate(frames) if frame.f_code is Guard.run.__code__), 0)
    return _own_line(frames[:depth])[1]


def has_loop(function: Callable[..., Any]) -> bool:
    return any("BACKWARD" in step.opname for step in dis.get_instructions(function))


def _may_loop(function: Callable[..., Any]) -> bool:
    """Return False if a function has no loop and uses none of the user's other code. It then needs no watching, which is slow."""
    if not inspect.isfunction(function) or function.__closure__:
        return True
    if any(map(inspect.iscode, function.__code__.co_consts)):
        return True
    used = [function.__globals__[name] for name in function.__code__.co_names if name in function.__globals__]
    is_harmless = all(
        item is np or item is math or isinstance(item, float | int | np.ndarray) for item in used
    )
    return not is_harmless or has_loop(function)


@functools.lru_cache(maxsize=256)
def _jumps_to_itself(code: CodeType) -> bool:
    """Return whether the code has a loop such as `while True: pass`, in which Python reports no new line."""
    return any(
        "BACKWARD" in step.opname and step.argval == step.offset for step in dis.get_instructions(code)
    )


def _own_line(frames: Any) -> tuple[str, int]:
    """Return the file and the line of the first of these frames that is not in a library."""
    places = ((frame.f_code.co_filename, number) for frame, number in frames)
    return next((place for place in places if not place[0].startswith(LIBRARIES)), ("", 0))
