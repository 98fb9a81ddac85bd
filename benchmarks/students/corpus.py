"""Read the samples of code in this folder's text files.

A sample starts with a line `## method | state | call`. The method is the one that was meant, or `-` if it has no name.
The state is `number`, `list` or `array`. The call shows the oracle how to run the code, which it knows as `mine`: that
is the last function of the sample, unless the sample sets `mine` itself. A sample that is never mutated has `-` for its
call, and `ode` or `mechanical` for its state.
"""

import ast
import itertools
import linecache
import math
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from scipy.optimize import fsolve, newton, root

_FILE_NUMBERS = itertools.count()


@dataclass(frozen=True)
class Sample:
    meant: str
    state: str
    call: str
    source: str
    #: The place of a known mistake, which a comment in the sample's first line gives.
    place: str = ""

    def load(self) -> Any:
        """Run the source as a notebook runs a cell, and return the student's function or object."""
        file = f"<cell {next(_FILE_NUMBERS)}>"
        linecache.cache[file] = (len(self.source), None, self.source.splitlines(keepends=True), file)
        names = {"np": np, "math": math, "fsolve": fsolve, "newton": newton, "root": root, "__name__": "cell"}
        exec(compile(self.source, file, "exec"), names)
        return names["mine"] if "mine" in names else names[ast.parse(self.source).body[-1].name]


def samples(name: str) -> list[Sample]:
    found = []
    for block in (Path(__file__).parent / f"{name}.txt").read_text().split("\n## ")[1:]:
        head, source = block.split("\n", 1)
        place = source[2:].partition("\n")[0] if source.startswith("#") else ""
        found.append(Sample(*head.split(" | "), ast.unparse(ast.parse(source)) + "\n", place))
    return found
