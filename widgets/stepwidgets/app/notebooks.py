"""Finding and copying the lesson notebooks."""

from pathlib import Path

PACKAGE = Path(__file__).resolve().parent.parent
HOME = "dashboard.ipynb"


def folder() -> Path:
    """Inside the package when installed from a wheel; in the checkout for an editable install."""
    packaged = PACKAGE / "notebooks"
    return packaged if packaged.is_dir() else PACKAGE.parents[1] / "notebooks"


def paths() -> list[Path]:
    """The start page, then the lessons in order."""
    return sorted(folder().glob("*.ipynb"), key=lambda path: (path.name != HOME, path.name))


def copy_to(target: Path) -> tuple[list[str], list[str]]:
    """Copy the notebooks that `target` lacks. Return their names, and those that differ and were kept."""
    if target.exists() and not target.is_dir():
        raise NotADirectoryError(f"{target} is a file, not a folder.")
    target.mkdir(parents=True, exist_ok=True)
    copied, kept = [], []
    for source in paths():
        destination = target / source.name
        try:
            with destination.open("xb") as file:
                file.write(source.read_bytes())
            copied.append(source.name)
        except FileExistsError:
            if not destination.is_file() or destination.read_bytes() != source.read_bytes():
                kept.append(source.name)
    return copied, kept
