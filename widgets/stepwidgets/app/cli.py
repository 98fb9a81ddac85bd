"""This module is the `stepwidgets` command."""

import argparse
import os
import signal
import subprocess
import sys
from collections.abc import Callable, Sequence
from importlib.metadata import version
from pathlib import Path
from typing import Any
from urllib.parse import quote

from ..arguments import suggestion
from ..wording import count
from . import framing, notebooks
from .course import Course


def _serve(**options: Any) -> None:
    from .server import serve

    serve(**options)


def _copy(folder: Path, example: bool, no_binder: bool, binder_only: bool) -> None:
    from .hosted import binder_folder

    if binder_only and (example or no_binder):
        raise ValueError("--binder-only copies no notebooks, so give it without --example and --no-binder.")
    if not binder_only:
        _copy_notebooks(folder, notebooks.example() if example else notebooks.shipped())
    if not no_binder:
        print(*binder_folder.write(folder), sep="\n")


def _copy_notebooks(folder: Path, course: Course) -> None:
    copied, kept = notebooks.copy_to(folder, course)
    new = sum(name.endswith(".ipynb") for name in copied)
    print(f"stepwidgets copied {count(new, 'notebook')} to {folder}.")
    if there := len(course.paths()) - new:
        print(f"That folder already had {count(there, 'notebook')} of the course.")
    for name in kept:
        print(f"Your {name} differs from the built-in version, so it was kept.")


def _lab(folder: Path, no_copy: bool, for_jupyter: Sequence[str] = ()) -> int:
    course = Course(folder)
    if no_copy:
        course.check()
    elif not folder.is_dir() or all(path.name.startswith(".") for path in folder.iterdir()):
        _copy_notebooks(folder, notebooks.shipped())
    elif not course.paths():
        print(f"{folder} has files, but no notebooks. To add the lessons, run: stepwidgets copy {folder}")
    command = [sys.executable, "-m", "jupyterlab", f"--ServerApp.root_dir={folder.resolve()}"]
    command += [f"--LabApp.default_url=/lab/tree/{quote(path.name)}" for path in course.paths()[:1]]
    command += for_jupyter
    sys.stdout.flush()
    if os.name == "posix":  # JupyterLab replaces this process, so that signals reach it.
        os.execv(sys.executable, command)
    signal.signal(signal.SIGINT, lambda *_: None)  # JupyterLab gets Ctrl+C too, and needs time to stop.
    return subprocess.call(command)


def _links(address: str | None, folder: Path | None, **options: Any) -> None:
    from .hosted.links import checked_links

    if address and folder is None and _folder(address).is_dir():
        folder, address = _folder(address), None
    result = checked_links(address, folder, **options)
    for name, link in result.links.items():
        print(f"{name}\n  {link}")
    for note in result.notes:
        print(f"stepwidgets: {note}", file=sys.stderr)
    if result.faults:
        some = "Some links were left out" if result.links else "No links were printed"
        raise ValueError("\n- ".join([f"{some}, because they would not work.", *result.faults]))


def _site(out: Path, course: Path | None, pyodide: Path | None) -> None:
    from .site.build import build

    build(out, pyodide, course)
    print(f"The site is built. To try it, run: python -m http.server --bind 127.0.0.1 --directory {out}")


def _marks(folder: Path, course: Path | None) -> None:
    from .marks.sheet import print_marks

    print_marks(folder, course)


def _between(low: int, high: int) -> Callable[[str], int]:
    def read(text: str) -> int:
        if not (text.strip().isdecimal() and low <= int(text) <= high):
            raise argparse.ArgumentTypeError(
                f"The value must be a whole number from {low} to {high}, not {text!r}."
            )
        return int(text)

    return read


def _origin(text: str) -> str:
    try:
        return framing.origin(text)
    except ValueError as error:
        raise argparse.ArgumentTypeError(error) from None


def _folder(text: str) -> Path:
    return Path(text).expanduser()


def _parser() -> tuple[argparse.ArgumentParser, list[str]]:
    parser = argparse.ArgumentParser(
        prog="stepwidgets", description="Run and publish interactive lessons on why simulations blow up."
    )
    parser.add_argument("--version", action="version", version=version("stepwidgets"))
    commands = parser.add_subparsers(title="commands", required=True, metavar="COMMAND")
    as_folder = {"type": _folder, "metavar": "DIR"}

    def command(name: str, run: Callable[..., int | None], text: str) -> Callable[..., object]:
        """Add a command, and return a function that adds an argument to it, from a name and a help text."""
        added = commands.add_parser(name, help=text, description=text)
        added.set_defaults(run=run)
        return lambda argument, described=None, **more: added.add_argument(argument, help=described, **more)

    add = command("serve", _serve, "Run the app, which shows the lessons in a browser.")
    add(
        "folder",
        "Serve the notebooks in this folder. The default is the built-in course.",
        nargs="?",
        **as_folder,
    )
    add(
        "--ip",
        "Listen on this address. By default only this computer can open the app. Use 0.0.0.0 for a classroom.",
        default="127.0.0.1",
    )
    add("--no-browser", "Do not open a browser.", dest="open_browser", action="store_false")
    for option, metavar, low, high, default, text in (
        ("--port", "N", 0, 65535, 8866, "Listen on this port, or on any free port for 0."),
        ("--cull-after", "SECONDS", 1, 86400, 120, "Stop a disconnected page's kernel within this time."),
        ("--max-students", "N", 1, 10_000, 40, "Allow this many open pages. Further visitors must wait."),
        ("--preheat", "N", 0, 1000, 3, "Start this many kernels for the dashboard in advance."),
    ):
        add(
            option,
            f"{text} The default is {default}.",
            type=_between(low, high),
            default=default,
            metavar=metavar,
        )
    text = "Let the pages of this site show the app in a frame. You can repeat this option."
    add("--allow-embed", text, type=_origin, action="append", default=[], metavar="ORIGIN")
    add("--debug", "Show the traceback in the page of a failing lesson.", action="store_true")

    add = command(
        "lab",
        _lab,
        "Open DIR in JupyterLab. A new or empty DIR is first filled with the notebooks. Other options go to JupyterLab.",
    )
    add("--no-copy", "Never fill DIR, and stop if it has no notebooks.", action="store_true")
    add("folder", "The default is %(default)s.", nargs="?", default="stepwidgets-lessons", **as_folder)

    add = command(
        "copy",
        _copy,
        "Copy the notebooks to DIR, with a folder binder/ for Binder. Files that you have changed are kept.",
    )
    add("folder", **as_folder)
    add("--example", "Copy the small example course instead.", action="store_true")
    add("--binder-only", "Write or update binder/, and copy no notebooks.", action="store_true")
    add("--no-binder", "Copy the notebooks, and do not write binder/.", action="store_true")

    add = command(
        "links", _links, "Check the repository, and print Binder links to the app and to each notebook."
    )
    add(
        "address",
        "Link to this repository. The default is the folder's git remote.",
        nargs="?",
        metavar="REPO_URL",
    )
    add(
        "--colab",
        "Write copies of the notebooks in colab/, and print Colab links instead.",
        action="store_true",
    )
    add("--hub", "Print nbgitpuller links for this JupyterHub instead.", metavar="URL")
    add("--ref", "Link to this branch, tag or commit. The default is HEAD.")
    text = "Link to the notebooks in this folder. The default is ./notebooks, or else the current folder."
    add("--course", text, dest="folder", **as_folder)

    add = command("site", _site, "Build the static site in the folder OUT.")
    add("out", type=_folder, metavar="OUT")
    add("--course", "Publish the notebooks in this folder. The default is the built-in course.", **as_folder)
    text = "Include this Pyodide folder or archive, so that the site works without internet."
    add("--pyodide", text, type=_folder, metavar="PATH")

    add = command("marks", _marks, "Mark the students' answer files in FOLDER, and print the marks as CSV.")
    text = "This is the unpacked download from Moodle or Canvas, or any folder."
    add("folder", text, type=_folder, metavar="FOLDER")
    text = "Mark the exercises of the course in this folder. The default is the built-in course."
    add("--course", text, **as_folder)
    return parser, list(commands.choices)


def main(argv: Sequence[str] | None = None) -> int:
    """Run a command, and return the exit status."""
    words = list(sys.argv[1:] if argv is None else argv) or ["--help"]
    parser, commands = _parser()
    if not words[0].startswith("-") and words[0] not in commands:
        parser.error(f"There is no command {words[0]!r}. {suggestion(words[0], commands)}")
    options: dict[str, Any] = {}
    if words[0] == "lab" and not {"-h", "--help"} & {*words}:
        flags = [word for word in words if word == "--no-copy"]
        words = [word for word in words if word not in flags]
        own = 2 if len(words) > 1 and not words[1].startswith("-") else 1
        words, options["for_jupyter"] = [*words[:own], *flags], words[own:]
    options |= vars(parser.parse_args(words))
    try:
        return options.pop("run")(**options) or 0
    except (OSError, ValueError) as error:
        print(f"stepwidgets: {error}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        print("stepwidgets: The command was interrupted.", file=sys.stderr)
        return 130
