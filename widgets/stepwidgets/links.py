"""The share link's format: #lesson=decay&h=0.15&k=10&v=1

The version comes last, so a link that was cut short is known for one. Released links must keep opening.
"""

import re
import reprlib
from collections.abc import Mapping
from urllib.parse import quote, unquote

VERSION = 1
MAX_LENGTH = 100_000  # characters
WHOLE = re.compile(
    r"(?:^|[#&?<(\[\"'])lesson=(?P<lesson>[^&#]*)(?P<settings>(?:&[^&#]*)*?)&v=(?P<version>\d+)"
)


def write(lesson: str, values: Mapping[str, str]) -> str:
    pairs = {"lesson": lesson, **values, "v": str(VERSION)}
    return "#" + "&".join(f"{name}={quote(value, safe=',/')}" for name, value in pairs.items())


def parse(text: str) -> tuple[str, dict[str, str]]:
    """The lesson's name and its settings as text, from a fragment or a whole address."""
    if not isinstance(text, str):
        raise TypeError(f"The link must be text, not {reprlib.repr(text)}.")
    if len(text) > MAX_LENGTH:
        raise ValueError(f"The link is too long: {len(text):,} characters, and the limit is {MAX_LENGTH:,}.")
    for _ in range(4):  # mail and chat programs wrap lines, escape, and encode again
        text = re.sub(r"[\s\u200b]|%0[AD]$", "", text).replace("&amp;", "&").rpartition("#")[2]
        if text.count("lesson=") < 10 and (match := WHOLE.search(text)):
            break
        started, text = "lesson=" in text, unquote(text)
    else:
        cause = (
            "is cut short: it should end with its version, such as &v=1"
            if started
            else "names no lesson: it should have #lesson="
        )
        raise ValueError(f"The link {cause}.")
    if match["version"] != str(VERSION):
        raise ValueError(
            f"The link has format version {match['version'][:9]}, and this stepwidgets reads only {VERSION}. Upgrade it."
        )
    values: dict[str, str] = {}
    for name, _, value in (pair.partition("=") for pair in match["settings"].split("&") if pair):
        try:
            name, value = unquote(name), unquote(value, errors="strict")
        except UnicodeDecodeError:
            raise ValueError(f"The link is damaged in its value for {reprlib.repr(name)}.") from None
        if values.setdefault(name, value) != value:
            raise ValueError(f"The link gives {reprlib.repr(name)} two different values.")
    return unquote(match["lesson"]), values
