"""Make links that open a repository on Binder or on a JupyterHub."""

import re
from urllib.parse import quote, unquote, urlencode, urlsplit

from . import notebooks
from .course import Course

BINDER = "https://mybinder.org/v2"
ADDRESS = re.compile(
    r"(?:[a-z+]+://)?(?:[^/@\s]+@)?(?:www\.)?(?P<host>[\w-]+(?:\.[\w-]+)+)(?P<port>:\d+(?=/))?[:/](?P<path>[^?#\s]+)"
    r"(?:[?#]\S*)?",
    re.IGNORECASE,
)
# GitHub, GitLab and Codeberg put this text between a repository's name and the branch that is being viewed.
VIEWING = re.compile(r"(?<=[^/])/(?:(?:-/)?(?:tree|blob)|src/(?:branch|tag|commit))/")
USUAL_REF = re.compile(r"main|master|HEAD|[0-9a-f]{7,40}")


class Repository:
    def __init__(self, address: str, ref: str | None, place: str) -> None:
        """Read any address of a repository, or of a page in it. A user name or token in the address is dropped."""
        match = ADDRESS.fullmatch(address.strip().strip("<>\"'"))
        path, *viewed = VIEWING.split(match["path"].strip("/"), maxsplit=1) if match else [""]
        if not match or (match["host"].lower() in ("github.com", "gitlab.com") and "/" not in path):
            shown = re.sub(r"[^/@\s]+@", "", address)
            raise ValueError(
                f"{shown!r} is not a public repository's address. Give an address such as https://github.com/OWNER/NAME."
            )
        self.host, port = match["host"].lower(), (match["port"] or "") if "ssh://" not in address else ""
        path = "/".join(path.split("/")[:2]) if self.host == "github.com" else path
        self.name, self.url = path.removesuffix(".git"), f"https://{self.host}{port}/{path}"
        self.ref = ref or (_branch(unquote(viewed[0]), place) if viewed else None)


def _branch(viewed: str, place: str) -> str:
    """Return the branch in "BRANCH/FOLDER/FILE". A branch name may have slashes, so look for the course's `place`."""
    first, _, rest = viewed.partition("/")
    if place and f"/{place}" in f"{viewed}/":
        return f"{viewed}/".partition(f"/{place}")[0]
    return first if USUAL_REF.fullmatch(first) or re.search(r"\.[a-z]\w*$", rest) else viewed


def launch_url(repository: str, ref: str | None = None, place: str = "notebooks/") -> str:
    """Return the address at which Binder launches a repository."""
    found = Repository(repository, ref, place)
    known = {"github.com": f"gh/{found.name}", "gitlab.com": f"gl/{quote(found.name, safe='')}"}
    provider = known.get(found.host, f"git/{quote(found.url, safe='')}")
    return f"{BINDER}/{provider}/{quote(found.ref or 'HEAD', safe='')}"


def _pages(course: Course | None, place: str) -> dict[str, str]:
    """Return the paths of the app and of each notebook, on a server that has the course in the folder `place`."""
    files = [path.name for path in (course or notebooks.shipped()).paths()]
    pages = {"app": f"voila/render/{place}{files[0]}"} | {file: f"lab/tree/{place}{file}" for file in files}
    # The server decodes the path and then redirects to it, so %, # and ? must be escaped twice.
    return {name: re.sub(r"[%#?]", lambda match: quote(match[0]), page) for name, page in pages.items()}


def links(
    repository: str, ref: str | None = None, course: Course | None = None, place: str = "notebooks/"
) -> dict[str, str]:
    """Return a Binder link to the app, and a link to each notebook in JupyterLab. The default is the built-in course."""
    pages, launch = _pages(course, place), launch_url(repository, ref, place)
    return {name: f"{launch}?urlpath={quote(page, safe='')}" for name, page in pages.items()}


def hub_links(
    hub: str, repository: str, ref: str | None = None, course: Course | None = None, place: str = "notebooks/"
) -> dict[str, str]:
    """Return the same links as `links`, but through nbgitpuller, which copies the repository to the student's hub folder."""
    parts = urlsplit(hub.strip() if "://" in hub else f"https://{hub.strip()}")
    if parts.scheme not in ("http", "https") or not re.fullmatch(r"[\w.:-]+", parts.hostname or ""):
        raise ValueError("--hub must be the hub's address, such as https://hub.example.edu.")
    prefix = re.split(r"/(?:hub|user)(?:/|$)", parts.path)[0].rstrip("/")
    start = f"{parts.scheme}://{parts.netloc.rpartition('@')[2]}{prefix}/hub/user-redirect/git-pull"
    found = Repository(repository, ref, place)
    query = {"repo": found.url.removesuffix(".git")} | ({"branch": found.ref} if found.ref else {})
    pages = _pages(course, f"{found.name.rpartition('/')[2]}/{place}")
    return {
        name: f"{start}?{urlencode({**query, 'urlpath': page}, quote_via=quote)}"
        for name, page in pages.items()
    }
