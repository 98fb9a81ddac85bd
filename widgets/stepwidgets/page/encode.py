"""A picture as the page receives it: JSON, and one binary buffer for all its arrays."""

import dataclasses
import json
from collections.abc import Mapping
from typing import Any

import numpy as np

from ..export.tables import delimited, latex
from ..panels import Mark, Picture, Table

FAR = 1e30  # this is outside any plot, but still finite as a float32


class Encoder:
    """Turns dataclasses into dicts, and replaces each array by its position in `buffer`. Equal arrays are stored once."""

    def __init__(self) -> None:
        self.buffer = bytearray()
        self._offsets: dict[bytes, int] = {}

    def plain(self, value: Any) -> Any:
        if isinstance(value, str | int | float | None):
            return with_plain_text(value)
        if isinstance(value, np.ndarray):
            return self._place(value)
        if isinstance(value, np.generic):
            return value.item()
        if isinstance(value, Table):
            rows = [value.headers, *value.rows]
            shown = {
                "title": value.title,
                "name": value.name,
                "headers": list(value.headers),
                "rows": value.shown(),
            }
            copies = {"csv": delimited(rows), "tabbed": delimited(rows, "\t"), "latex": latex(value)}
            return with_plain_text(shown) | copies
        if dataclasses.is_dataclass(value):
            fields = {name: self.plain(item) for name, item in vars(value).items() if name != "runs"}
            return {**fields, "kind": type(value).__name__} if isinstance(value, Mark) else fields
        return [self.plain(item) for item in value]

    def _place(self, array: np.ndarray) -> dict[str, Any]:
        double = array.ndim == 1  # times need 64 bits, as the phases of one step lie very close together
        data = (array.astype("<f8") if double else np.clip(array, -FAR, FAR).astype("<f4")).tobytes()
        if data not in self._offsets:
            self._offsets[data] = len(self.buffer)
            self.buffer += data + bytes(-len(data) % 8)
        return {"offset": self._offsets[data], "shape": array.shape, "double": double}


def with_plain_text(value: Any) -> Any:
    """Return the data with an ordinary `str` for each text. marimo sends a subclass, such as `Label`, as an object."""
    if isinstance(value, str):
        return str.__str__(value)
    if isinstance(value, dict):
        return {with_plain_text(key): with_plain_text(item) for key, item in value.items()}
    if isinstance(value, list):
        return [with_plain_text(item) for item in value]
    return tuple(map(with_plain_text, value)) if isinstance(value, tuple) else value


def encode(picture: Picture) -> dict[str, Any]:
    encoder = Encoder()
    return {"picture": encoder.plain(picture), "buffer": bytes(encoder.buffer)}


def pack(message: Mapping[str, Any]) -> bytes:
    """Return a message as a line of JSON followed by its buffer, for a page without Jupyter. decode.js reads it."""
    text = json.dumps(
        {**message, "buffer": None}, separators=(",", ":"), default=lambda value: value.tolist()
    )
    if "NaN" in text or "Infinity" in text:  # JSON has neither
        text = json.dumps(json.loads(text, parse_constant=lambda _: None), separators=(",", ":"))
    return text.encode() + b"\n" + message.get("buffer", b"")
