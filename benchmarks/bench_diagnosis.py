"""Measure how often `diagnose` catches and locates a mistake, and how long it takes. docs/diagnosis.md has the terms."""

import contextlib
import time
import warnings
from collections import defaultdict
from collections.abc import Iterator
from typing import Any

import stepwidgets as sw

from .measure import Row
from .students import oracle
from .students.corpus import Sample, samples
from .students.grading import is_located, names_line
from .students.methods import FROM_BOOKS
from .students.mutate import mutants

SEEDS = {"first": 1, "fresh": 2, "third": 3}
UNMUTATED = ("varied", "tutorials", "homework", "last", "styles")  # these only look for false accusations
MUTANTS = 7  # of each sample
Outcomes = dict[str, list[bool]]


def meant_by(sample: Sample) -> Any:
    return FROM_BOOKS.get(sample.meant, sample.meant)


def is_warned_of(sample: Sample) -> bool:
    is_mechanical = "x, " in sample.call or sample.state == "mechanical"
    system = sw.Mechanical(lambda t, q, v: -q, [1.0], [0.0]) if is_mechanical else sw.Decay(k=1)
    with warnings.catch_warnings(action="ignore"):
        return "mistake" in sw.simulate(system, sample.load(), h=0.1, steps=10).verdict.text


def outcomes(name: str, seed: int) -> Outcomes:
    found: Outcomes = defaultdict(list)
    for sample in samples(name):
        meant, right = meant_by(sample), oracle.trace(sample)
        try:
            found["correct code accused, with `meant`"].append(not sw.diagnose(sample.load(), meant=meant))
        except TypeError:
            found["correct code refused for its signature"].append(True)
            continue
        found["correct code refused for its signature"].append(False)
        found["correct code accused, without `meant`"].append(not sw.diagnose(sample.load()))
        found["correct code accused in `simulate`"].append(is_warned_of(sample))
        for mutant in mutants(sample, MUTANTS, seed):
            report, wrong = sw.diagnose(mutant.sample.load(), meant=meant), oracle.trace(mutant.sample)
            if wrong is None:
                found["mutants that raise or loop, caught"].append(not report)
            elif oracle.same(wrong.result, right.result):
                found["mutants with unchanged results, reported as wrong"].append(not report)
            else:
                places = oracle.places(sample, right, wrong) | (
                    {"storage"} if mutant.kind == "copy" else set()
                )
                found["caught, with `meant`"].append(not report)
                found["located"].append(not report and is_located(report.text, places, mutant.lines))
                is_exact = "but it should be" in report.text or names_line(report.text, mutant.lines)
                found["located, with the wrong formula or the changed line"].append(
                    found["located"][-1] and is_exact
                )
                found["caught, without `meant`"].append(not sw.diagnose(mutant.sample.load()))
    return found


def accusations() -> Outcomes:
    found: Outcomes = defaultdict(list)
    for sample in (sample for name in UNMUTATED for sample in samples(name)):
        found["accused, with `meant`"].append(not sw.diagnose(sample.load(), meant=meant_by(sample)))
        found["accused, without `meant`"].append(not sw.diagnose(sample.load()))
    return found


def written_outcomes(name: str) -> Outcomes:
    found: Outcomes = defaultdict(list)
    for sample in samples(name):
        report = sw.diagnose(sample.load(), meant=meant_by(sample))
        found["caught, with `meant`"].append(not report)
        found["located"].append(not report and is_located(report.text, {sample.place}))
        found["caught, without `meant`"].append(not sw.diagnose(sample.load()))
    return found


def slowest() -> float:
    """Return the most CPU time for a diagnosis and its display, over each correct sample and one mutant of it.

    Each time is the lower of two, so that it leaves out first imports and the garbage collector.
    """
    times = []
    for name, seed in SEEDS.items():
        for sample in samples(name):
            for code in (sample, mutants(sample, 1, seed)[0].sample):
                with contextlib.suppress(TypeError):
                    times.append(min(seconds(code.load(), meant_by(sample)) for _ in range(2)))
    return max(times)


def seconds(function: Any, meant: Any) -> float:
    start = time.process_time()
    sw.diagnose(function, meant=meant)._repr_html_()
    return time.process_time() - start


def rows(name: str, found: Outcomes) -> Iterator[Row]:
    for what, flags in found.items():
        yield Row(f"{name}: {what} ({sum(flags)} of {len(flags)})", 100 * sum(flags) / len(flags), "%")


def run() -> Iterator[Row]:
    for name, seed in SEEDS.items():
        yield from rows(f"{name} set", outcomes(name, seed))
    yield from rows("other correct code", accusations())
    yield from rows("public questions", written_outcomes("public"))
    yield from rows("written slips", written_outcomes("slips"))
    yield Row("slowest diagnosis with its display, CPU time", 1e3 * slowest(), "ms", "budget", 500)
