"""A picture as the page receives it: JSON, and one binary buffer for all its arrays."""

import dataclasses
from typing import Any

import numpy as np

from ..panels import Mark, Picture

FAR = 1e30  # beyond any plot, and still finite as a float32


def encode(picture: Picture) -> dict[str, Any]:
    """Mirror the dataclasses as dicts, with each array replaced by its place in `buffer`."""
    buffer = bytearray()
    placed: dict[int, dict[str, Any]] = {}

    def place(array: np.ndarray) -> dict[str, Any]:
        if id(array) not in placed:
            # Times stay double: the phases of one step lie very close together.
            double = array.ndim == 1
            data = array.astype("<f8") if double else np.clip(array, -FAR, FAR).astype("<f4")
            placed[id(array)] = {"offset": len(buffer), "shape": array.shape, "double": double}
            buffer.extend(data.tobytes())
            buffer.extend(bytes(-len(buffer) % 8))
        return placed[id(array)]

    def plain(value: Any) -> Any:
        if isinstance(value, str | int | float | None):
            return value
        if isinstance(value, np.ndarray):
            return place(value)
        if isinstance(value, np.generic):
            return value.item()
        if dataclasses.is_dataclass(value):
            fields = {name: plain(item) for name, item in vars(value).items() if name != "runs"}
            return {**fields, "kind": type(value).__name__} if isinstance(value, Mark) else fields
        return [plain(item) for item in value]

    return {"picture": plain(picture), "buffer": bytes(buffer)}
