"""What the first cell of a notebook runs in JupyterLite."""

import asyncio
import contextlib
import os
from collections.abc import Sequence
from typing import Any

_background: list[Any] = []


async def prepare(file: str, needs: Sequence[str] = ()) -> None:
    """Load the libraries that the notebook with this file name needs."""
    import piplite

    os.environ["STEPWIDGETS_NO_STILLS"] = "1"
    for name in needs:
        try:
            await piplite.install(name)
        except Exception as error:  # piplite has several, of no common kind
            raise ImportError(f"{file} needs {name}, which this site could not load.") from error

    async def for_downloads() -> None:
        await asyncio.sleep(5)  # let the lesson appear first
        with contextlib.suppress(Exception):  # a bundled Pyodide may lack it; a download then says so
            await piplite.install("matplotlib")

    _background.append(asyncio.ensure_future(for_downloads()))
