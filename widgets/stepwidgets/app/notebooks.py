"""Find and copy the courses that come with the package."""

import uuid
from pathlib import Path

from .course import HOME as HOME
from .course import Course

PACKAGE = Path(__file__).resolve().parent.parent


def _packaged(name: str) -> Path:
    """Return the folder of a course. It is inside the package in a wheel, and in the clone in an editable install."""
    return PACKAGE / name if (PACKAGE / name).is_dir() else PACKAGE.parents[1] / name


def folder() -> Path:
    return _packaged("notebooks")


def shipped() -> Course:
    """Return the built-in course."""
    return Course(folder())


def example() -> Course:
    """Return the small example course, from which teachers can learn to write their own."""
    return Course(_packaged("example_course"))


def paths() -> list[Path]:
    """Return the built-in course's start page, and then its lessons in order."""
    return shipped().paths()


def files_of(course: Course) -> list[Path]:
    """Return the notebooks and modules of a course that comes with the package."""
    return [*course.paths(), *sorted(course.folder.glob("*.py"))]


def copy_to(target: Path, course: Course | None = None) -> tuple[list[str], list[str]]:
    """Copy the notebooks and modules that `target` lacks. Return the names of the copied files and of the changed files."""
    course = course or shipped()
    if target.exists() and not target.is_dir():
        raise NotADirectoryError(f"{target} is a file, not a folder. Give a folder to copy the notebooks to.")
    target.mkdir(parents=True, exist_ok=True)
    copied, kept = [], []
    for source in files_of(course):
        destination, content = target / source.name, source.read_bytes()
        if not (destination.exists() or destination.is_symlink()):
            write_whole(destination, content)
            copied.append(source.name)
        elif not destination.is_file() or destination.read_bytes() != content:
            kept.append(source.name)
    return copied, kept


def write_whole(path: Path, content: bytes) -> None:
    """Write the whole file or nothing, because a later copy would mistake half a notebook for the user's version."""
    draft = path.with_name(f".{uuid.uuid4().hex}.part")
    try:
        draft.write_bytes(content)
        draft.replace(path)
    except OSError as error:
        raise OSError(
            f"{path} cannot be written. {error.strerror or error}. Choose a folder that you can write to."
        ) from error
    finally:
        draft.unlink(missing_ok=True)
