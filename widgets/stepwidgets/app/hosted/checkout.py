"""Ask the local git repository which files a link will find. The remote is never contacted."""

import os
import re
import subprocess
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from ..course import composed


def _run(folder: Path, *arguments: str, given: bytes = b"") -> bytes | None:
    # In a partial clone, git would otherwise fetch a missing file from the remote.
    offline = {**os.environ, "GIT_ALLOW_PROTOCOL": "none"}
    try:
        done = subprocess.run(
            ["git", "-C", folder, *arguments], input=given, capture_output=True, env=offline
        )
    except OSError:
        return None
    return None if done.returncode else done.stdout


def git(folder: Path, *arguments: str) -> str | None:
    """Return what git prints, or None if git fails or is not installed."""
    output = _run(folder, *arguments)
    return None if output is None else os.fsdecode(output).rstrip("\n")


def git_root(folder: Path) -> Path | None:
    """Return the top folder of the git repository that holds this folder."""
    root = git(folder, "rev-parse", "--show-toplevel")
    return Path(root).resolve() if root else None


def remotes(folder: Path) -> dict[str, str]:
    """Return the address of each remote by its name, with `origin` first."""
    names = sorted((git(folder, "remote") or "").split(), key=lambda name: name != "origin")
    return {name: git(folder, "remote", "get-url", name) or "" for name in names}


@dataclass
class Files:
    """The files of a repository, as they are on the disk. A path starts at the root and has forward slashes."""

    root: Path

    def listing(self, folder: str) -> list[str]:
        """Return the names in a folder, or no names if the folder does not exist."""
        return sorted(os.listdir(self.root / folder)) if os.path.isdir(self.root / folder) else []

    def read(self, path: str) -> bytes | None:
        return (self.root / path).read_bytes() if os.path.isfile(self.root / path) else None

    def has(self, path: str) -> bool:
        folder, _, name = path.rpartition("/")
        return composed(name) in map(composed, self.listing(folder))

    def text(self, path: str) -> str:
        return (self.read(path) or b"").decode("utf-8-sig", "replace")

    def absence(self, paths: list[str]) -> list[str]:
        """Return sentences that say why the link will not find these files, and what to do."""
        return [f"The repository lacks {some_of(paths)}. Add what is missing."] if paths else []

    def doubts(self) -> list[str]:
        """Return notes on why the public repository may not have these files."""
        return [
            "Git does not track this course, so only the files on this computer were checked. The links work once "
            f"the contents of {self.root} are at the root of the public repository."
        ]


@dataclass
class Commit(Files):
    """The files of a repository, as they are in the commit that a link opens."""

    revision: str
    branch: str  # The link opens this branch, tag or commit.
    is_pushed: bool = False
    is_tag: bool = False

    @cached_property
    def _paths(self) -> dict[str, str]:
        listed = git(self.root, "ls-tree", "-r", "-t", "-z", "--name-only", self.revision) or ""
        return {composed(path): path for path in listed.split("\0") if path}

    def listing(self, folder: str) -> list[str]:
        parts = (path.rpartition("/") for path in self._paths)
        return [name for parent, _, name in parts if parent == composed(folder).strip("/")]

    def read(self, path: str) -> bytes | None:
        if composed(path) not in self._paths:
            return None
        stored = f"{self.revision}:{self._paths[composed(path)]}\n"
        output = _run(self.root, "cat-file", "--batch", "--follow-symlinks", given=os.fsencode(stored))
        header, _, content = (output or b"").partition(b"\n")
        return content[:-1] if b" blob " in header else None

    def absence(self, paths: list[str]) -> list[str]:
        """Return sentences that say why this commit lacks these files or has other versions of them."""
        causes: dict[str, list[str]] = {}
        for path in paths:
            if git(self.root, "check-ignore", "--", path):
                cause = (
                    "Git ignores {files}. Change .gitignore or use git add --force, and then commit and push."
                )
            elif git(self.root, "--literal-pathspecs", "status", "--porcelain", "-uall", "--", path):
                cause = "You have not committed {files}. Run git add and git commit, and then push."
            elif self.is_tag:
                cause = (
                    "The tag {branch} lacks your {files}. To move the tag to your latest commit, run git tag --force "
                    "{branch}, and then push the tag with --force."
                )
            elif self.is_pushed and git(self.root, "branch", "--show-current") == self.branch:
                cause = "You have not pushed {files} to the branch {branch}. Run: git push"
            else:
                cause = "The links open {branch}, which lacks your {files}. Merge and push your work, or choose another branch with --ref."
            causes.setdefault(cause, []).append(path)
        return [cause.format(files=some_of(found), branch=self.branch) for cause, found in causes.items()]

    def doubts(self) -> list[str]:
        note = (
            f"Git has no record that {self.branch} was pushed to this address, so only your own commit was checked. "
            "The links work once it is pushed."
        )
        return [] if self.is_pushed else [note]

    def changed(self, paths: list[str]) -> list[str]:
        """Return those of the files that are different on the disk."""
        if not paths:
            return []
        options = ("--literal-pathspecs", "diff", "--name-only", "-z", self.revision, "--")
        return [path for path in (git(self.root, *options, *paths) or "").split("\0") if path]


def some_of(paths: list[str]) -> str:
    return ", ".join(paths if len(paths) <= 5 else [*paths[:4], f"and {len(paths) - 4} more files"])


def linked_commit(root: Path, remote: str | None, ref: str | None) -> Commit:
    """Return the commit that a link to `ref` opens. Its `branch` is the name that the remote has for `ref`.

    Git remembers the remote's branches from the last push or fetch. If it remembers none, the local branches are used.
    """
    prefix = f"refs/remotes/{remote}/"
    listed = git(root, "for-each-ref", "--format=%(refname)", prefix) if remote else None
    pushed = [name.removeprefix(prefix) for name in (listed or "").split()]
    current = git(root, "branch", "--show-current") or "HEAD"
    if ref in (None, "HEAD"):
        if not pushed:
            return Commit(root, "HEAD", current)
        default = (git(root, "symbolic-ref", f"{prefix}HEAD") or "").removeprefix(prefix)
        ref = next(name for name in (default, "main", "master", current, *pushed) if name in pushed)
    assert ref
    if ref not in pushed:  # A name such as origin/main means something only on this computer.
        ref = re.sub(
            rf"^(?:refs/)?(?:heads|tags|(?:remotes/)?{re.escape(remote or 'origin')})/(?=.)", "", ref
        )
        if ref == "HEAD":
            return linked_commit(root, remote, None)
    if ref in pushed:
        return Commit(root, prefix + ref, ref, is_pushed=True)
    is_branch = git(root, "show-ref", "--verify", f"refs/heads/{ref}")
    if pushed and is_branch:
        raise ValueError(f"The branch {ref} has not been pushed. Run: git push {remote} {ref}")
    commit = git(root, "rev-parse", "--verify", "--end-of-options", f"{ref}^{{commit}}")
    if not commit:
        if pushed:
            raise ValueError(
                f"Git knows no branch, tag or commit named {ref}. Correct --ref, or run: git fetch {remote}"
            )
        return Commit(root, "HEAD", ref)
    # Git does not remember which tags were pushed.
    is_tag = bool(git(root, "show-ref", "--verify", f"refs/tags/{ref}"))
    if is_branch or is_tag:
        return Commit(root, commit, ref, is_tag=is_tag)
    if pushed and not git(root, "for-each-ref", "--contains", commit, prefix):
        raise ValueError(f"The commit {ref} has not been pushed. Run: git push")
    return Commit(root, commit, commit, is_pushed=bool(pushed))  # Every host understands the whole hash.
