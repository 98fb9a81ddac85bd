"""Work out what Binder installs from a repository, by the rules of repo2docker, the program that builds for Binder."""

import fnmatch
import io
import posixpath
import re
import zipfile
from collections.abc import Iterator
from dataclasses import dataclass, field

import yaml

from .checkout import Files

OLDEST_PYTHON = (3, 11)  # stepwidgets needs this version or a later one.
DEFAULT_PYTHON = (3, 10)  # repo2docker uses this version unless the repository asks for another.
#: repo2docker installs from the first of these files that it finds, and ignores the others.
SOURCES = (
    "Dockerfile",
    "default.nix",
    "environment.yml",
    "environment.yaml",
    "Pipfile",
    "requirements.txt",
)
ARCHIVE = re.compile(r"""[^\s"'=@]*stepwidgets[^\s"'/]*\.(?:whl|tar\.gz)""", re.IGNORECASE)
ADDRESS = re.compile(r"\b(?:git\+\w+|https?)://\S+")
BARE_NAME = re.compile(r"stepwidgets(?![\w.-])(?!.*@)", re.IGNORECASE)
#: pyproject.toml or setup.py has such a text if the project is stepwidgets, or installs it from an address.
PROJECT = re.compile(r"""\bname\s*=\s*["']stepwidgets["']|["']stepwidgets(\[.*\])?\s*@""")


@dataclass
class Environment:
    """The set-up for Binder in a repository."""

    files: Files
    folder: str = ""  # This is "binder/", ".binder/", or "" if the set-up is in the root.
    source: str = ""  # Binder installs from this file.
    #: These are the lines that pip gets, with paths that start at the root, and without "-e".
    requirements: list[str] = field(default_factory=list)
    used: list[str] = field(default_factory=list)  # The set-up needs these files.
    wheels: list[str] = field(default_factory=list)  # stepwidgets is installed from these files.
    installs: bool = False
    may_install: bool = False  # The set-up has a step whose result cannot be known from here.

    def __post_init__(self) -> None:
        self.folder = next((f"{name}/" for name in ("binder", ".binder") if self.files.has(name)), "")
        self.source = next((self.folder + name for name in SOURCES if self.files.has(self.folder + name)), "")
        self.used += filter(self.files.has, (self.source, self.path("runtime.txt"), self.path("postBuild")))
        if self.source.endswith(".txt"):
            self.requirements += self._lines(self.source)
        elif self.is_conda:
            lists = (each.get("pip") or () for each in self._conda() if isinstance(each, dict))
            self.requirements += self._expanded([str(line) for each in lists for line in each], self.source)
        elif self.source:
            self.may_install = not self.source.endswith("Pipfile")
        if not self.folder and not self.is_conda and self._is_project("."):
            self.requirements.append(".")

        # A script or a Pipfile is searched word by word, because only pip's own files can be read exactly.
        others = [self.path("postBuild"), *([self.source] if self.source.endswith("Pipfile") else [])]
        for line in (line for path in others for line in _uncommented(self.files.text(path))):
            if re.search(r"\bpip\d? +install\b|^\"?stepwidgets\"? *=", line):
                words = re.sub(r"""["'{},]""", " ", line)
                named = re.findall(r"(?<!\S)(?:-r +\S+|\.(?:/\S*)?(?!\S))", words)
                found = [*named, *(ADDRESS.findall(words) or ARCHIVE.findall(words))]
                self.requirements += self._expanded(list(dict.fromkeys(found)), "")
        for line in self.requirements:
            self._judge(line)

    def path(self, name: str) -> str:
        return self.folder + name

    @property
    def is_conda(self) -> bool:
        return self.source.endswith((".yml", ".yaml"))

    def _conda(self) -> list[object]:
        try:
            return list(yaml.safe_load(self.files.text(self.source)).get("dependencies") or ())
        except (yaml.YAMLError, AttributeError, TypeError):
            raise ValueError(
                f"{self.source} is not a valid conda environment, so Binder cannot read it. Correct the file."
            ) from None

    def _lines(self, path: str) -> list[str]:
        return list(self._expanded(_uncommented(self.files.text(path)), path))

    def _expanded(self, lines: list[str], origin: str) -> Iterator[str]:
        """Yield the lines of the file `origin`, with the lines of each file that they include."""
        folder = posixpath.dirname(origin)
        for line in lines:
            if included := re.fullmatch(r"(?:-r|--requirement)[ =]*(?:file:)?([^:]+)", line):
                if (path := posixpath.normpath(posixpath.join(folder, included[1]))) not in self.used:
                    self.used.append(path)
                    yield from self._lines(path)
                continue
            line = re.sub(r"^(-e|--editable)[ =]*", "", line)
            is_path = line.startswith(".") or (ARCHIVE.fullmatch(line) and "://" not in line)
            # pip looks for a path from the root, but conda runs pip in the folder of the environment's file.
            is_moved = is_path and origin == self.source and self.is_conda
            yield f"./{posixpath.normpath(posixpath.join(folder, line))}" if is_moved else line

    def _is_project(self, folder: str) -> bool:
        paths = (posixpath.normpath(f"{folder}/{name}") for name in ("pyproject.toml", "setup.py"))
        return any(PROJECT.search(self.files.text(path)) for path in paths)

    def _judge(self, line: str) -> None:
        if ADDRESS.search(line):
            self.installs |= "stepwidgets" in line.lower()
            self.may_install = True
        elif archive := ARCHIVE.search(line):
            self._use(posixpath.normpath(archive[0].removeprefix("file:")))
        elif line.startswith(".") or "/" in line:
            self.installs |= self._is_project(line.partition("[")[0])

    def _use(self, pattern: str) -> None:
        folder, name = posixpath.split(pattern)
        found = [posixpath.join(folder, each) for each in fnmatch.filter(self.files.listing(folder), name)]
        self.wheels += found or [pattern]
        self.used += found or [pattern]
        self.installs = True

    def python(self) -> tuple[int, ...]:
        """Return the version of Python that Binder chooses."""
        if self.is_conda:
            asked = [re.match(r"(?:\S+::)?python\s*[=>~ ]=*\s*([\d.]+)", str(each)) for each in self._conda()]
        else:
            pipfile = self.files.text(self.source) if self.source.endswith("Pipfile") else ""
            project = "" if self.folder else self.files.text("pyproject.toml")
            asked = [
                re.search(r"""python_(?:full_)?version\s*=\s*["']([\d.]+)""", pipfile),
                re.match(r"\s*python-([\d.]+)", self.files.text(self.path("runtime.txt"))),
                re.search(r"""requires-python\s*=\s*["'][>=~ ]+([\d.]+)""", project),
            ]
        version = tuple(map(int, re.findall(r"\d+", next((each[1] for each in asked if each), ""))))[:2]
        return version if len(version) == 2 else DEFAULT_PYTHON

    def install_faults(self, command: str, wheel: str) -> list[str]:
        """Return the reasons why stepwidgets cannot be installed. `command` writes binder/ with the file `wheel`."""
        faults = []
        for path in self.used:
            if (content := self.files.read(path)) is None:
                faults.append(
                    f"The set-up needs {path}, which does not exist. Correct the path, or run: {command}"
                )
            elif path.endswith(".whl") and not zipfile.is_zipfile(io.BytesIO(content)):
                faults.append(
                    f"{path} is damaged, or is stored in Git LFS. To write it again, run: {command}"
                )
        if not self.installs and any(map(BARE_NAME.match, self.requirements)):
            faults.append(
                f"{self.source} asks for stepwidgets by its name alone. The package is not on PyPI, so pip would fail "
                "or install a stranger's package. Remove that line."
            )
        if self.installs or self.may_install:
            return faults
        if not self.folder:
            fault = f"The root of the repository has no folder binder/, so nothing installs stepwidgets. To add only that folder, run: {command}"
        elif not self.source or not self.files.has(self.path(wheel)):
            fault = f"The folder {self.folder} does not install stepwidgets. To add the package and no notebooks, run: {command}"
        elif self.is_conda:
            fault = f"{self.source} does not install stepwidgets. Add ./{wheel} to the list under “pip:” in its dependencies."
        elif self.source.endswith("Pipfile"):
            fault = f'{self.source} does not install stepwidgets. Add this line to its packages: stepwidgets = {{path = "./{self.path(wheel)}"}}'
        else:
            fault = f"{self.source} does not install stepwidgets. Add this line to it: ./{self.path(wheel)}"
        return [*faults, fault]

    def build_faults(self) -> list[str]:
        """Return the other reasons why Binder cannot build the repository."""
        if self.files.has("binder") and self.files.has(".binder"):
            return ["The repository has both binder/ and .binder/, which Binder refuses. Remove one of them."]
        if self.source.endswith(SOURCES[:2]) or not (self.folder or self.installs or self.may_install):
            return []
        faults, runtime, script = [], self.path("runtime.txt"), self.path("postBuild")
        is_readable = re.fullmatch(r"\w+(-[\d.]+)+", self.files.text(runtime).strip())
        if self.files.has(runtime) and not is_readable:
            faults.append(
                f"Binder cannot read {runtime}. The file must have only a line such as python-3.12."
            )
        elif self.python() < OLDEST_PYTHON:
            versions = "Binder would use Python {}.{}, but stepwidgets needs {}.{} or later."
            advice = (
                f"Put python=3.12 in the dependencies of {self.source}."
                if self.is_conda
                else f"Write python-3.12 in {runtime}."
            )
            faults.append(f"{versions.format(*self.python(), *OLDEST_PYTHON)} {advice}")
        if "\r\n" in self.files.text(script):
            faults.append(
                f"{script} has Windows line endings, so Binder cannot run it. Save it with LF line endings."
            )
        settings = self.path("jupyter_server_config.json")
        if settings in self.files.text(script) and not self.files.has(settings):
            faults.append(f"{script} needs {settings}, which is missing. Add that file.")
        return faults


def _uncommented(text: str) -> list[str]:
    lines = re.sub(r"\\\r?\n", " ", text).splitlines()
    return [kept for line in lines if (kept := re.sub(r"(^|\s)#.*", "", line).strip())]
