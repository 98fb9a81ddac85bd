"""Make the links that `stepwidgets links` prints, and leave out those that cannot work."""

import re
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from ...wording import count
from .. import binder
from ..course import Course
from .check import Check
from .checkout import Commit, Files, git, git_root, linked_commit, remotes
from .colab import Copies

BADGE = "[![Open the lessons on Binder](https://mybinder.org/badge_logo.svg)]({})"
BADGE_NAME = "badge for a README"


@dataclass
class Result:
    links: dict[str, str]
    notes: list[str]
    faults: list[str] = field(default_factory=list)  # These say why some or all of the links were left out.


def checked_links(
    address: str | None, folder: Path | None, ref: str | None, hub: str | None, colab: bool
) -> Result:
    """Return the links that can work, by their names, and what the user should know."""
    if colab and hub is not None:
        raise ValueError("Give either --colab or --hub, but not both.")
    course = _course_here() if folder is None else Course(folder)
    if course:
        course.check()
    known = remotes(course.folder if course else Path())
    if not address and not known:
        raise ValueError(
            "This folder has no git remote. Give the repository's address, as in: stepwidgets links REPO_URL"
        )
    address = address or next(iter(known.values()))
    named = binder.Repository(address, None, "")
    remote = next((name for name, url in known.items() if _is_same(url, named)), None)
    if colab and named.host != "github.com":
        raise ValueError(
            f"Colab opens notebooks only from github.com, and this repository is on {named.host}. "
            "Push it to GitHub, or leave out --colab to get Binder links."
        )
    if course is None:
        if colab or (remote and git(Path(), "rev-parse", "--verify", "HEAD")):
            raise ValueError(
                "There are no notebooks here or in ./notebooks. Give the course's folder with --course."
            )
        note = "There is no course here, so nothing was checked. These links are for the built-in notebooks."
        return Result(_server_links(address, ref, hub, None, "notebooks/"), [note])

    course = Course(folder := course.folder.resolve())
    # A git repository says nothing about the links unless it has this address or holds the course.
    tracked = git(folder, "--literal-pathspecs", "ls-files", "--", *(path.name for path in course.paths()))
    top = git_root(folder) if remote or tracked else None
    disk = Files(top or _root_without_git(folder))
    place = "".join(f"{part}/" for part in folder.relative_to(disk.root).parts)
    repository = binder.Repository(address, ref, place)
    linked = linked_commit(top, remote, repository.ref) if top else disk
    if isinstance(linked, Commit) and repository.ref not in (None, "HEAD"):
        ref = repository.ref = linked.branch
    check = Check(course, place, disk, linked)
    if colab:
        links = _colab_links(check, repository, is_clone=remote is not None)
    else:
        links = _server_links(address, ref, hub, course, place)
        if hub is None:
            check.for_binder()
    faults, working = check.outcome()
    if course.paths()[0].name in working:
        working |= {"app", BADGE_NAME}
    return Result({name: link for name, link in links.items() if name in working}, check.notes, faults)


def _server_links(
    address: str, ref: str | None, hub: str | None, course: Course | None, place: str
) -> dict[str, str]:
    if hub is not None:
        return binder.hub_links(hub, address, ref, course, place)
    links = binder.links(address, ref, course, place)
    return links | {BADGE_NAME: BADGE.format(links["app"])}


def _colab_links(check: Check, repository: binder.Repository, is_clone: bool) -> dict[str, str]:
    """Write the copies for Colab, and return the links to them. In a clone, the copies must also be committed."""
    requirements = check.for_colab()
    if not requirements:
        return {}
    branch = repository.ref
    if branch in (None, "HEAD"):
        known = check.linked.branch if isinstance(check.linked, Commit) else "HEAD"
        branch = "main" if known == "HEAD" else known
    # A name such as 20260901 looks like a commit, but git may know it as a branch or a tag.
    names = (f"refs/{kind}/{branch}" for kind in ("heads", "tags", "remotes/*"))
    if not branch or (
        re.fullmatch(r"[0-9a-f]{7,40}", branch) and not git(check.disk.root, "for-each-ref", *names)
    ):
        raise ValueError("A Colab link needs a branch or a tag, and not a commit. Give its name with --ref.")

    copies = Copies(check.course, check.place, repository.name, branch, requirements)
    if written := copies.write(check.disk):
        folder = check.disk.root / copies.path("")
        check.notes.append(
            f"Colab needs its own copies, so {count(len(written), 'notebook')} went to {folder}."
        )
    if is_clone:
        for file in copies.outdated(check.linked):
            check.add_unsent(file, copies.path(file))
    else:
        check.notes.append(
            f"The links work once colab/ is on the branch {branch} of the repository. For another branch, use --ref."
        )
    return {file: copies.link(file) for file in copies.files()}


def _course_here() -> Course | None:
    """Return the course in ./notebooks or in the current folder, or else in one of those places at the root."""
    folders = (base / name for base in (Path(), git_root(Path()) or Path()) for name in ("notebooks", ""))
    return next((course for course in map(Course, folders) if course.paths()), None)


def _root_without_git(folder: Path) -> Path:
    """Return the nearest folder that has a set-up for Binder, from the course up to the current folder."""
    here = Path.cwd().resolve()
    above = [each for each in (folder, *folder.parents) if each.is_relative_to(here)] or [folder]
    with_binder = (each for each in above if (each / "binder").is_dir() or (each / ".binder").is_dir())
    return next(with_binder, above[-1])


def _is_same(url: str, repository: binder.Repository) -> bool:
    with suppress(ValueError):
        other = binder.Repository(url, None, "")
        return (other.host, other.name.lower()) == (repository.host, repository.name.lower())
    return False
