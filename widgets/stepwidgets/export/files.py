"""Writing a file so that a failure loses nothing."""

import os
import shutil
import uuid
from collections.abc import Callable
from pathlib import Path

from ..arguments import suggestion

SUFFIXES = (".csv", ".svg", ".png", ".gif", ".html")


def save(path: str | os.PathLike[str], content: Callable[[str], bytes]) -> None:
    """Put `content(suffix)` at `path`, whole or not at all."""
    if not isinstance(path, str | os.PathLike):
        raise TypeError(f"path must be a file's name, not {path!r}.")
    given = Path(path).expanduser()
    suffix, target = given.suffix.lower(), given.resolve()
    if suffix not in SUFFIXES:
        raise ValueError(f"path cannot end in {given.suffix!r}. {suggestion(suffix, SUFFIXES)}")
    if not target.parent.is_dir():
        raise FileNotFoundError(f"Cannot save {given.name}: there is no folder {target.parent}.")
    if target.is_dir():
        raise IsADirectoryError(f"Cannot save to {given}: it is a folder.")
    # Replacing a file needs only the folder's permission, so the file's own is checked here.
    if target.exists() and not (os.access(target, os.W_OK) and target.stat().st_mode & 0o222):
        raise PermissionError(f"Cannot save to {given}: it is write-protected.")
    draft = target.with_name(f".{uuid.uuid4().hex}{suffix}")
    try:
        with draft.open("xb") as file:  # first, so that a read-only folder fails before the drawing
            file.write(content(suffix))
        if target.exists():
            shutil.copymode(target, draft)
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)
