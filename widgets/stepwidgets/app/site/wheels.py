"""Pack the installed libraries as wheels for JupyterLite and Binder, and pack the archives that a page's worker unpacks.

This needs no network, and it gives exactly the versions whose JavaScript goes into the site.
"""

import base64
import hashlib
import importlib.util
import io
import zipfile
from collections.abc import Iterable, Mapping
from importlib.metadata import distribution, files, version
from pathlib import Path

from .. import notebooks, student_files

#: Each pure-Python library that Pyodide lacks maps to the libraries that it imports. Voila and JupyterLab are not needed.
NEEDS = {
    "stepwidgets": ["numpy", "anywidget", "bqplot", "segno"],
    "anywidget": ["ipywidgets", "psygnal", "typing_extensions"],
    "bqplot": ["bqscales", "pandas"],
    "bqscales": ["ipywidgets", "numpy", "traittypes"],
    "ipywidgets": ["comm"],
    "comm": [],
    "psygnal": [],
    "segno": [],
    "traittypes": [],
    "typing_extensions": [],
}
FRONT_END = {"nbextension", "labextension"}  # The site serves the JavaScript in these folders separately.
#: These folders of stepwidgets are left out, because a teacher may have written solutions in them.
COURSES = ("notebooks", "example_course")
#: For each pure-Python library, lessons do not need the paths that begin with these prefixes.
UNUSED = {
    "stepwidgets": ("app/site/static/", "app/hosted/"),
    "traitlets": ("tests/", "config/"),
    "segno": (),
    "pygments": ("lexers/", "styles/", "formatters/"),
}
GENERATOR = "Generator: stepwidgets"  # This line marks the wheels that this module has packed.
KEPT = ("pygments/lexers/__init__.py", "pygments/lexers/_mapping.py", "pygments/lexers/python.py")


def contents(name: str) -> dict[str, bytes]:
    """Return the files of an installed library, with its licence."""
    licences = {
        f"{name}-{version(name)}.dist-info/{file.name}": file.read_binary()
        for file in files(name) or ()
        if ".dist-info" in str(file) and file.name.upper().startswith(("LICEN", "COPYING"))
    }
    return _code(name) | licences


def _code(name: str) -> dict[str, bytes]:
    spec = importlib.util.find_spec(name)
    assert spec and spec.origin
    root = Path(spec.origin).parent
    if not spec.submodule_search_locations:
        return {f"{name}.py": Path(spec.origin).read_bytes()}
    paths = {path.relative_to(root): path for path in sorted(root.rglob("*")) if path.is_file()}
    paths = {inner: path for inner, path in paths.items() if not any(part[0] == "." for part in inner.parts)}
    if name == "stepwidgets":
        paths = {inner: path for inner, path in paths.items() if inner.parts[0] not in COURSES}
    return {
        f"{name}/{inner.as_posix()}": path.read_bytes()
        for inner, path in paths.items()
        if path.suffix == ".py" or not (FRONT_END & {*inner.parts} or path.suffix in (".so", ".pyd", ".pyc"))
    }


def _wheel(stem: str, contents: dict[str, bytes], metadata: str) -> bytes:
    """Return a pure-Python wheel. `stem` is the name and the version, with a hyphen between them."""
    info = f"{stem}.dist-info"
    contents = {
        **contents,
        f"{info}/METADATA": metadata.encode(),
        f"{info}/WHEEL": f"Wheel-Version: 1.0\n{GENERATOR}\nRoot-Is-Purelib: true\nTag: py3-none-any\n".encode(),
    }
    record = [
        f"{path},sha256={base64.urlsafe_b64encode(hashlib.sha256(data).digest()).rstrip(b'=').decode()},{len(data)}"
        for path, data in contents.items()
    ]
    contents[f"{info}/RECORD"] = "\n".join([*record, f"{info}/RECORD,,"]).encode()
    return _zipped(contents)


def pack(folder: Path, name: str, release: str, contents: dict[str, bytes], needs: list[str]) -> None:
    """Write one pure-Python wheel."""
    metadata = f"Metadata-Version: 2.1\nName: {name}\nVersion: {release}\n"
    metadata += "".join(f"Requires-Dist: {need}\n" for need in needs)
    stem = f"{name}-{release}"
    (folder / f"{stem}-py3-none-any.whl").write_bytes(_wheel(stem, contents, metadata))


def pack_all(folder: Path) -> None:
    """Write the wheels for JupyterLite in a new folder."""
    folder.mkdir()
    for name, needs in NEEDS.items():
        pack(folder, name, version(name), contents(name), needs)


def whole_package() -> bytes:
    """Return a wheel that installs all of stepwidgets, as a built wheel does."""
    installed, packed = distribution("stepwidgets"), _code("stepwidgets")
    stem = f"stepwidgets-{installed.version}"
    for path, data in list(packed.items()):
        if shared := path.partition("stepwidgets/patches/share/")[2]:
            packed[f"{stem}.data/data/share/jupyter/{shared}"] = data
    for course in (notebooks.shipped(), notebooks.example()):
        for file in notebooks.files_of(course):
            data = student_files.content(file) if student_files.holds_solutions(file) else file.read_bytes()
            packed[f"stepwidgets/{course.folder.name}/{file.name}"] = data
    for name in ("entry_points.txt", "licenses/LICENSE"):
        packed[f"{stem}.dist-info/{name}"] = (installed.read_text(name) or "").encode()
    return _wheel(stem, packed, installed.read_text("METADATA") or "")


def libraries() -> bytes:
    """Return an archive of the libraries that a page's worker needs and that Pyodide lacks."""
    kept: dict[str, bytes] = {}
    for name, unused in UNUSED.items():
        for path, data in contents(name).items():
            if path in KEPT or not (path.partition("/")[2].startswith(unused) or path.endswith(".png")):
                kept[path] = data
    return _zipped(kept)


def of_files(files: Mapping[Path, bytes], folders: Iterable[Path]) -> bytes:
    """Return an archive of the files. It includes the `folders` even if they are empty, so that code can write there."""
    empty = {f"{folder.as_posix()}/": b"" for folder in sorted(folders)}
    return _zipped(empty | {path.as_posix(): data for path, data in files.items()})


def _zipped(contents: Mapping[str, bytes]) -> bytes:
    """Return a zip archive without dates, so that the same files always give the same archive."""
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w") as archive:
        for path, data in contents.items():
            archive.writestr(zipfile.ZipInfo(path), data, zipfile.ZIP_DEFLATED)
    return file.getvalue()
