"""Write the folder binder/, from which Binder and Colab install stepwidgets. The package is not on PyPI."""

import io
import json
import os
import shlex
import subprocess
import zipfile
from collections.abc import Iterator
from importlib.metadata import version
from pathlib import Path

from ..notebooks import write_whole
from ..site import wheels
from .checkout import Files, git_root
from .environment import SOURCES, Environment

WHEEL = f"stepwidgets-{version('stepwidgets')}-py3-none-any.whl"
EXTENSION = "stepwidgets.app.hosted.extension"
SETTINGS = {
    "ServerApp": {"jpserver_extensions": {EXTENSION: True}},
    "VoilaConfiguration": {"template": "stepwidgets"},
}
POST_BUILD = """#!/usr/bin/env bash
# Make Voila show the course as `stepwidgets serve` does.
set -euo pipefail
config="${JUPYTER_CONFIG_DIR:-$HOME/.jupyter}"
mkdir -p "$config"
cp binder/jupyter_server_config.json "$config/"
"""
REQUIREMENTS = """# stepwidgets is not on PyPI, so it is installed from the file in this folder.
./{folder}{wheel}
# If your course needs other packages, add them below, one on each line.
"""
GITIGNORE = """# Binder needs these files, even if another .gitignore excludes their kinds.
!.gitattributes
!.gitignore
!jupyter_server_config.json
!postBuild
!requirements.txt
!runtime.txt
!stepwidgets-*.whl
"""
GITATTRIBUTES = """# Binder runs on Linux, so the script needs LF line endings. The wheel must be stored as it is, and not in Git LFS.
postBuild text eol=lf
*.whl binary -filter
"""


def command_for(root: Path) -> str:
    """Return the command that writes binder/ in this folder."""
    path = os.path.relpath(root) if Path.cwd().is_relative_to(root) else os.fspath(root)
    quoted = subprocess.list2cmdline([path]) if os.name == "nt" else shlex.quote(path)
    return f"stepwidgets copy {quoted} --binder-only"


def write(root: Path) -> list[str]:
    """Write or update the set-up in `root`, and return what the user should know. The user's own files are kept."""
    if root.exists() and not root.is_dir():
        raise NotADirectoryError(f"{root} is a file, not a folder. Give the top folder of the repository.")
    before = Environment(Files(root))
    if before.installs and not any(_is_ours(before.files.read(path)) for path in before.wheels):
        source = ", ".join(before.wheels) or before.source or "pyproject.toml"
        return [
            f"Your own set-up for Binder was kept. It installs the version of stepwidgets that {source} gives."
        ]
    return [*_write_files(root, before), *_advice(root.resolve(), before)]


def _write_files(root: Path, before: Environment) -> Iterator[str]:
    prefix = before.folder or "binder/"
    folder = root / prefix
    if folder.is_file():
        raise NotADirectoryError(
            f"{folder} is a file, but Binder needs a folder with that name. Rename the file."
        )
    folder.mkdir(parents=True, exist_ok=True)
    yield from _write_wheel(folder)
    texts = {
        "runtime.txt": "python-3.12\n",
        "requirements.txt": REQUIREMENTS.format(folder=prefix, wheel=WHEEL),
        "postBuild": POST_BUILD.replace("binder/", prefix),
        "jupyter_server_config.json": json.dumps(SETTINGS, indent=2) + "\n",
        ".gitignore": GITIGNORE,
        ".gitattributes": GITATTRIBUTES,
    }
    if before.source == "requirements.txt":  # Binder stops reading the root's file once binder/ exists.
        texts["requirements.txt"] += "-r ../requirements.txt\n"
    elif before.folder and before.source and not before.source.endswith(".txt"):
        del texts["requirements.txt"], texts["runtime.txt"]  # Binder would ignore them.
    for name, text in texts.items():
        path = folder / name
        if not os.path.lexists(path):
            write_whole(path, text.encode())
            if name == "postBuild":
                path.chmod(0o755)
        elif before.files.text(prefix + name).splitlines() != text.splitlines():
            yield f"Your {prefix}{name} differs from the built-in version, so it was kept."


def _write_wheel(folder: Path) -> Iterator[str]:
    """Write the installed package, and put it in the place of each wheel that an earlier copy wrote."""
    content = wheels.whole_package()
    found = {path: path.read_bytes() for path in folder.glob("stepwidgets-*.whl")}
    earlier = [path for path, old in found.items() if _is_ours(old)]
    if folder / WHEEL in found and folder / WHEEL not in earlier:
        yield f"You built {folder / WHEEL} yourself, so it was kept. To replace it, delete it and run this command again."
        return
    if _checksums(found.get(folder / WHEEL)) == _checksums(content):
        yield f"{folder / WHEEL} is up to date."
    else:
        write_whole(folder / WHEEL, content)
        yield (
            f"The package in {folder} was replaced by the installed version. Commit and push the change."
            if earlier
            else f"The folder {folder} installs stepwidgets on Binder. Commit and push it, and then run: stepwidgets links"
        )
    for old in (path for path in earlier if path.name != WHEEL):
        for path in filter(Path.is_file, (folder / name for name in (*SOURCES, "postBuild"))):
            path.write_bytes(path.read_bytes().replace(old.name.encode(), WHEEL.encode()))
        old.unlink()


def _advice(root: Path, before: Environment) -> Iterator[str]:
    after = Environment(Files(root))
    if not before.folder:
        others = (*SOURCES[:-1], "apt.txt", "postBuild", "start", "install.R")
        for name in filter(before.files.has, others):
            yield f"Binder now reads binder/, and ignores your {name}. Move what the course needs from it to binder/."
    yield from after.install_faults(command_for(root), WHEEL)
    yield from after.build_faults()
    if (top := git_root(root)) and top != root:
        outer = Environment(Files(top))
        if not outer.installs or is_outdated(outer):
            yield (
                f"Binder reads only the binder/ at the root of a repository. If the course stays in the repository {top}, "
                f"run: {command_for(top)}"
            )


def _is_ours(wheel: bytes | None) -> bool:
    """Return whether a wheel may be replaced, because `copy` wrote it or because it is missing or damaged."""
    if not wheel or not zipfile.is_zipfile(io.BytesIO(wheel)):
        return True
    archive = zipfile.ZipFile(io.BytesIO(wheel))
    about = (archive.read(name) for name in archive.namelist() if name.endswith(".dist-info/WHEEL"))
    return any(wheels.GENERATOR.encode() in text for text in about)


def _checksums(wheel: bytes | None) -> dict[str, int]:
    """Return a checksum of each file in a wheel. The wheel's own bytes depend on the computer that packed it."""
    if not wheel or not zipfile.is_zipfile(io.BytesIO(wheel)):
        return {}
    files = zipfile.ZipFile(io.BytesIO(wheel)).infolist()
    return {file.filename: file.CRC for file in files if not file.filename.endswith("/RECORD")}


def is_outdated(environment: Environment) -> bool:
    """Return whether the set-up has a wheel that `copy` wrote from another version than the installed one."""
    ours = [wheel for wheel in map(environment.files.read, environment.wheels) if _is_ours(wheel)]
    return any(_checksums(wheel) != _checksums(wheels.whole_package()) for wheel in ours)
