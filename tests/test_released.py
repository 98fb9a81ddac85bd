"""What a release promised: its names, arguments, links, commands and way of adding a lesson.

The fixtures named `released*` hold what users may have stored or written: names, links and students' numbers.
"""

import functools
import inspect
import json
from pathlib import Path

import pytest
import stepwidgets as sw
from stepwidgets.app import cli, gallery, notebooks
from stepwidgets.lesson import catalogue
from stepwidgets.wording import num

FIXTURES = Path(__file__).parent / "fixtures"
RELEASED = json.loads((FIXTURES / "released.json").read_text(encoding="utf-8"))
CALLS = json.loads((FIXTURES / "released_calls.json").read_text(encoding="utf-8"))
NUMBERS = json.loads((FIXTURES / "released_numbers.json").read_text(encoding="utf-8"))
NOTEBOOKS = {
    "dashboard": "side_by_side",
    "01_rippled_ball": "rippled_ball",
    "02_decay": "decay",
    "03_cfl": "cfl",
    "04_particle_on_line": "particle_on_line",
    "05_stiff_spring": "stiff_spring",
    "06_implicit_cloth": "implicit_cloth",
    "07_accuracy": "accuracy",
    "08_courant": "courant",
    "09_own_equation": "own_equation",
    "10_verlet": "verlet",
    "11_constraints": "constraints",
    "12_bounce": "bounce",
    "13_sandbox": "sandbox",
}


def as_json(value):
    return json.loads(json.dumps(value))


def test_names():
    assert set(RELEASED["all"]) <= set(sw.__all__)
    assert all(getattr(sw, name) for name in RELEASED["all"])
    assert set(RELEASED["authoring"]) <= set(sw.authoring.__all__)


@pytest.mark.parametrize("name", CALLS["signatures"])
def test_arguments_keep_their_names_places_and_defaults(name):
    called = functools.reduce(getattr, name.split("."), sw)
    signature = inspect.signature(called.__init__ if isinstance(called, type) else called)
    now = {key: parameter for key, parameter in signature.parameters.items() if key != "self"}
    then = [row for row in CALLS["signatures"][name] if not row[1].startswith("VAR")]
    for place, (key, kind, default) in enumerate(then):
        assert key in now
        assert kind == "KEYWORD_ONLY" or (list(now)[place], now[key].kind.name) == (key, kind)
        assert default in (None, repr(now[key].default))
    added = [now[key] for key in now.keys() - {row[0] for row in then}]
    assert all(p.default is not p.empty or p.kind.name.startswith("VAR") for p in added)


@pytest.mark.parametrize("name", CALLS["defaults"])
def test_lessons_keep_their_defaults(name):
    defaults = {key: p.default_value for key, p in getattr(sw, name).parameters().items()}
    assert CALLS["defaults"][name].items() <= as_json(defaults).items()


@pytest.mark.parametrize("row", RELEASED["presets"], ids=lambda row: f"{row[0]}: {row[1]}")
def test_presets_links_and_run_labels(row):
    name, preset, link, settings, labels = row
    chosen, opened = getattr(sw, name)(), sw.from_link(link)
    chosen.preset(preset)
    for lesson in (chosen, opened):
        assert type(lesson).__name__ == name
        assert settings.items() <= as_json(lesson.settings).items()
        assert set(labels) <= set(lesson.runs)
    chosen.close()
    opened.close()


@pytest.mark.parametrize("name", RELEASED["exercises"])
def test_exercises(name):
    assert sw.check(name).text.startswith("Not answered yet")


def test_a_runs_fields():
    run = sw.simulate(sw.Decay(k=2), h=0.25, steps=2, substeps=2)
    assert run.t.tolist() == run.substep_t[::2].tolist() == [0, 0.25, 0.5]
    assert run.y[:, 0].tolist() == run.substep_y[::2, 0].tolist() == [1, 0.75**2, 0.75**4]
    assert (run.substeps.tolist(), run.total_steps, run.evaluations) == ([2, 2], 4, 4)
    assert (run.largest_move[0], run.status, run.verdict.kind) == (0.25, "finished", "stable")
    assert isinstance(run.verdict.finding, str) and str(run.verdict) == run.verdict.text


def test_a_worlds_fields():
    names = (
        "positions velocities masses radii pinned bodies hinges time substeps_taken links strains over_budget"
    )
    assert [name for name in names.split() if not hasattr(sw.World(), name)] == []


def test_each_lesson_keeps_its_picture_in_the_gallery():
    assert gallery.gallery()._repr_html_().count("<img ") >= 19


def test_notebooks_keep_their_file_names():
    """The site's page addresses are these, with .html."""
    assert {f"{stem}.ipynb" for stem in NOTEBOOKS} <= {path.name for path in notebooks.paths()}
    assert NOTEBOOKS.items() <= {Path(entry.file).stem: entry.lesson for entry in gallery.entries()}.items()


@pytest.mark.parametrize(
    ("command", "flags"),
    [
        ("serve", "--port --ip --no-browser --cull-after --max-students --preheat --debug"),
        ("lab", "DIR"),
        ("copy", "DIR"),
        ("links", "REPO_URL --ref"),
        ("site", "--pyodide"),
    ],
)
def test_commands_keep_their_flags(command, flags, capsys):
    with pytest.raises(SystemExit, match="0"):
        cli.main([command, "--help"])
    assert set(flags.split()) <= set(capsys.readouterr().out.split())


@pytest.mark.parametrize("name", NUMBERS)
def test_each_student_keeps_their_numbers(name):
    exercise = catalogue.exercises()[name]
    for student, numbers in zip((None, "Ada Lovelace", 20261234, "Zoë Ñuñez"), NUMBERS[name], strict=True):
        assert all(num(number) in sw.check(name, student=student).text for number in numbers)
        assert sw.check(name, exercise.solution(*numbers), student=student)
