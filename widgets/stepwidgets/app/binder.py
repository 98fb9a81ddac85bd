"""Binder links for a repository."""

import re
import subprocess
from urllib.parse import quote

from . import notebooks

BINDER = "https://mybinder.org/v2"
ADDRESS = re.compile(
    r"(?:[a-z+]+://)?(?:[^/@\s]+@)?(?:www\.)?(?P<host>[\w-]+(?:\.[\w-]+)+)(?P<port>:\d+(?=/))?[:/](?P<path>[^?#\s]+)"
    r"(?:[?#]\S*)?",
    re.IGNORECASE,
)


def git_remote() -> str:
    """The address of the present folder's git remote, `origin` if there are several."""

    def git(*arguments: str) -> list[str]:
        try:
            return subprocess.run(["git", *arguments], capture_output=True, text=True).stdout.split()
        except OSError:
            return []

    remotes = git("remote")
    if not remotes:
        raise ValueError("This folder has no git remote. Give the address: stepwidgets links REPO_URL")
    return "".join(git("remote", "get-url", "origin" if "origin" in remotes else remotes[0]))


def launch_url(repository: str, ref: str | None = None) -> str:
    """Binder's address for a repository. Any user name or token in `repository` is dropped."""
    match = ADDRESS.fullmatch(repository.strip().strip("<>\"'"))
    # GitHub and GitLab both put the branch being viewed after the repository's name.
    path, *viewed = re.split(r"(?:/-)?/tree/", match["path"].strip("/"), maxsplit=1) if match else [""]
    if not match or (match["host"].lower() in ("github.com", "gitlab.com") and "/" not in path):
        shown = re.sub(r"[^/@\s]+@", "", repository)
        raise ValueError(
            f"{shown!r} is not a public repository's address, like https://github.com/OWNER/NAME."
        )
    host, name = match["host"].lower(), path.removesuffix(".git")
    ref = quote(ref or "".join(viewed) or "HEAD", safe="")
    if host == "github.com":
        return f"{BINDER}/gh/{'/'.join(name.split('/')[:2])}/{ref}"
    if host == "gitlab.com":
        return f"{BINDER}/gl/{quote(name, safe='')}/{ref}"
    port = (match["port"] or "") if "ssh://" not in repository else ""
    return f"{BINDER}/git/{quote(f'https://{host}{port}/{path}', safe='')}/{ref}"


def links(repository: str, ref: str | None = None) -> dict[str, str]:
    """A link to the app, and one to each notebook in JupyterLab."""
    pages = {"app": f"voila/render/notebooks/{notebooks.HOME}"}
    pages |= {path.name: f"lab/tree/notebooks/{path.name}" for path in notebooks.paths()}
    launch = launch_url(repository, ref)
    return {name: f"{launch}?urlpath={quote(page, safe='')}" for name, page in pages.items()}
