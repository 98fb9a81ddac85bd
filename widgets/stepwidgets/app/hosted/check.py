"""Compare a course on the disk with the files that its links will find."""

import ast
import tempfile
from collections.abc import Iterator
from pathlib import Path

from .. import student_files
from ..course import Course
from ..hidden_cells import statements
from ..site.files import listed, named
from . import binder_folder
from .checkout import Commit, Files, some_of
from .environment import Environment

EVERY = ""  # This stands in place of a notebook's name if something concerns every link.


class Check:
    """The findings about a course in the folder `place` of a repository. The links open the `linked` files."""

    def __init__(self, course: Course, place: str, disk: Files, linked: Files) -> None:
        self.course, self.place, self.disk, self.linked = course, place, disk, linked
        self.command = binder_folder.command_for(disk.root)
        self.notes = linked.doubts()
        self._faults: list[tuple[str, str]] = []  # Each pair is a notebook and a reason why its link fails.
        self._unsent: list[tuple[str, str]] = []  # Each pair is a notebook and a file that its link lacks.
        self._needed: list[str] = []
        self._mentioned: set[str] = set()
        for path in course.paths():
            try:
                self._check_notebook(path.name)
            except ValueError as error:
                self._faults.append((path.name, str(error)))
        if private := [path for path in self._needed if student_files.holds_solutions(disk.root / path)]:
            self.notes.append(
                f"There are solutions in {some_of(private)}. The app and the Colab copies leave them out, but anyone "
                "can read them in the repository or in JupyterLab."
            )

    def add_unsent(self, notebook: str, path: str) -> None:
        """Record that the notebook's link needs the file as it is on the disk, but will not find that version."""
        self._unsent.append((notebook, path))

    def _check_notebook(self, file: str) -> None:
        modules, texts = _uses(self.course, file)
        for module in modules:
            student_files.content(self.course.folder / module)  # This raises an error for an unpaired marker.
        others = sorted(path.as_posix() for path in modules | listed(self.course, file))
        for path in (self.place + name for name in (file, *others)):
            self._needed += [] if path in self._needed else [path]
            if not self.linked.has(path):
                self.add_unsent(file, path)
        paths = (named(self.course, text) for text in texts)
        self._mentioned |= {self.place + path.as_posix() for path in paths if path and ".." not in path.parts}
        if (content := self.linked.read(self.place + file)) is not None:
            with tempfile.TemporaryDirectory() as folder:
                Path(folder, file).write_bytes(content)
                if Course(Path(folder)).entries()[0].fault:
                    self.add_unsent(file, self.place + file)

    def _check_environment(self, here: Environment, builds: bool) -> None:
        """Check the linked set-up. Only Binder `builds` from all of its files."""

        def faults(environment: Environment) -> list[str]:
            installing = environment.install_faults(self.command, binder_folder.WHEEL)
            return installing + (environment.build_faults() if builds else [])

        there = Environment(self.linked)
        if not faults(there):
            self._needed += there.used
            if not there.installs:
                self.notes.append(f"{there.source} must install stepwidgets, which could not be checked.")
            if binder_folder.is_outdated(there):
                self.notes.append(
                    "The links install another version of stepwidgets than the one that you are using. To update "
                    f"it, run this command, and then commit and push: {self.command}"
                )
            return
        own = [*here.used, *filter(self.disk.has, [here.path("jupyter_server_config.json")])]
        unsent = [path for path in own if self.linked.read(path) != self.disk.read(path)]
        if unsent and not faults(here):
            self._unsent += [(EVERY, path) for path in unsent]
            return
        if self.place and not here.folder and self.disk.has(f"{self.place}binder"):
            subfolder = (
                f"The course is in the subfolder {self.place}, and a link cannot use the binder/ there."
            )
            self._faults.append((EVERY, subfolder))
        self._faults += [(EVERY, fault) for fault in faults(here) or faults(there)]

    def for_binder(self) -> None:
        self._check_environment(Environment(self.disk), builds=True)
        there = Environment(self.linked)
        script = self.linked.text(there.path("postBuild"))
        settings = self.linked.text(there.path("jupyter_server_config.json"))
        has_settings = "jupyter_server_config.json" in script and binder_folder.EXTENSION in settings
        if not has_settings and EVERY not in self._failing():
            self.notes.append(
                "Your set-up does not install the postBuild and jupyter_server_config.json that stepwidgets copy "
                "writes. The app will therefore run the notebooks as you wrote them, with any solutions."
            )

    def for_colab(self) -> list[str]:
        """Return the lines that pip must install in Colab, or no lines if they would not install stepwidgets."""
        here = Environment(self.disk)
        self._check_environment(here, builds=False)
        faults = here.install_faults(self.command, binder_folder.WHEEL)
        if not faults and not here.requirements:
            faults.append(
                f"Colab cannot use {here.source}, because it installs only with pip. Add this line to "
                f"{here.path('postBuild')}, with the path or the git+ address of stepwidgets: pip install PACKAGE"
            )
        if faults:
            self._faults += [(EVERY, fault) for fault in faults]
            return []
        if here.is_conda:
            self.notes.append(f"Colab installs only the packages under “pip:” in {here.source}.")
        self._unsent += [(EVERY, path) for path in here.used if not self.linked.has(path)]
        return here.requirements

    def _failing(self) -> set[str]:
        return {notebook for notebook, _ in (*self._faults, *self._unsent)}

    def outcome(self) -> tuple[list[str], set[str]]:
        """Return the reasons why links fail, and the notebooks whose links work. Add the last notes."""
        unsent = list(dict.fromkeys(path for _, path in self._unsent))
        faults = [*dict.fromkeys(fault for _, fault in self._faults), *self.linked.absence(unsent)]
        if EVERY in self._failing():
            return faults, set()
        if isinstance(self.linked, Commit):
            if changed := self.linked.changed([path for path in self._needed if path not in unsent]):
                self.notes.append(
                    f"The links do not have your latest changes to {some_of(changed)}. Commit and push them."
                )
            # A notebook may only write the file that it names, so this is no reason to refuse.
            if absent := [path for path in sorted(self._mentioned - {*unsent}) if not self.linked.has(path)]:
                self.notes.append(
                    f"The course's code names {some_of(absent)}, which the links will not find. Commit and push "
                    "each file that the code reads."
                )
        return faults, {path.name for path in self.course.paths()} - self._failing()


def _uses(course: Course, file: str) -> tuple[set[Path], set[str]]:
    """Return the course's modules that a notebook imports, also through other modules, and the strings in that code."""
    sources = [cell["source"] for cell in course.read(file)["cells"] if cell["cell_type"] == "code"]
    modules: set[Path] = set()
    texts: set[str] = set()
    while sources:
        for node in (node for statement in statements(sources.pop()) for node in ast.walk(statement)):
            if isinstance(node, ast.Constant) and isinstance(node.value, str):
                texts.add(node.value)
            for name in _module_names(node):
                for path in {Path(f"{name}.py"), Path(name, "__init__.py")} - modules:
                    if (course.folder / path).is_file():
                        modules.add(path)
                        sources.append((course.folder / path).read_text("utf-8-sig", "replace"))
    return modules, texts


def _module_names(node: ast.AST) -> Iterator[str]:
    if isinstance(node, ast.Import):
        yield from (alias.name.replace(".", "/") for alias in node.names)
    elif isinstance(node, ast.ImportFrom) and node.module:
        package = node.module.replace(".", "/")
        yield from (package, *(f"{package}/{alias.name}" for alias in node.names))
