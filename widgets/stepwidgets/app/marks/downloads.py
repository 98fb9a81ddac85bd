"""List the files in a download from Moodle or Canvas, and read from each file's name who uploaded it."""

import os
import re
from dataclasses import dataclass
from pathlib import Path

from ..course import composed

MOST_FILES = 20_000
MADE_BY_THE_SYSTEM = re.compile(r"\..*|__MACOSX|Thumbs\.db|desktop\.ini")
#: Moodle makes a folder or a file such as "Ada Lovelace_1815_assignsubmission_file_".
MOODLE = re.compile(r"(?P<name>(?:(?!_\d+_).)+)_(?P<id>\d+)_assignsubmission_")
#: Canvas makes a file such as "lovelaceada_LATE_1815_77001_answers.json". The second number identifies the upload.
#: The name is missing in anonymous marking, and some versions write "late" in lower case.
#: `\w` cannot match the name, because it leaves out the vowel signs of scripts such as Devanagari and Thai.
CANVAS = re.compile(
    r"(?!answers-)(?:(?!anon_|LATE_)(?P<name>\S*?)_)?(?P<late>LATE_|late_)?(?P<id>\d+|anon_[^\W_]+)_\d+_"
)


@dataclass(frozen=True)
class Account:
    """The account in Moodle or Canvas that uploaded a file. Its fields are empty if the file's name has no account."""

    name: str = ""
    id: str = ""


@dataclass(frozen=True)
class Download:
    path: Path
    label: str  # This is the file's path inside the folder.
    account: Account
    is_late: bool


def downloads_in(folder: Path) -> list[Download]:
    """Return the files in the folder and in its subfolders, in the order of their names."""
    if folder.is_file():
        raise NotADirectoryError(
            f"{folder} is a file. Give the folder that holds the students' files. Unpack a zip file first."
        )
    if not folder.is_dir():
        raise FileNotFoundError(
            f"There is no folder {folder}. Give the folder that holds the students' files."
        )
    paths: list[Path] = []
    # A subfolder that cannot be opened is listed too, so that the teacher is told about it.
    walk = os.walk(folder, onerror=lambda error: paths.append(Path(error.filename)))
    for place, folders, files in walk:
        folders[:] = [name for name in folders if not MADE_BY_THE_SYSTEM.fullmatch(name)]
        paths += [Path(place, name) for name in files if not MADE_BY_THE_SYSTEM.fullmatch(name)]
        if len(paths) > MOST_FILES:
            raise ValueError(
                f"{folder} has over {MOST_FILES:,} files. Give a folder with only the students' files."
            )
    return [_download(path, path.relative_to(folder)) for path in sorted(paths)]


def _download(path: Path, inside: Path) -> Download:
    label = composed(inside.as_posix())
    parts = label.split("/")
    if found := next(filter(None, map(MOODLE.match, parts)), None):
        return Download(path, label, Account(found["name"], found["id"]), is_late=False)
    if found := CANVAS.match(parts[-1]):
        return Download(path, label, Account(found["name"] or "", found["id"]), bool(found["late"]))
    return Download(path, label, Account(), is_late=False)
