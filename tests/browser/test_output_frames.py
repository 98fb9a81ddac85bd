"""Colab and VS Code. Neither is run here: a kernel has Colab's versions, and a page imitates their output frames."""

import base64
import json
import os
import subprocess
import sys
from pathlib import Path
from urllib.parse import urlencode

import pytest
import stepwidgets as sw
from playwright.sync_api import expect
from stepwidgets.lesson import catalogue
from uv import find_uv_bin

from .. import harness
from .checks import expect_verdicts
from .kernel_client import VIEW, started
from .tab import CLIPBOARD

pytestmark = pytest.mark.slow
PINS = harness.ROOT / "tests/fixtures/colab.txt"
PAGES = Path(__file__).with_name("output_frame")
# This is the part of google.colab that widgets use. Another cell may also have imported the widget libraries.
AS_IN_COLAB = """
import sys, types, bqplot, ipywidgets
output = sys.modules["google.colab.output"] = types.ModuleType("google.colab.output")
output._widgets = types.SimpleNamespace(_installed_url=None)
output.enable_custom_widget_manager = lambda: setattr(output._widgets, "_installed_url", "manager.js")
"""
VERSIONS = (
    "import importlib.metadata as m, json; print(json.dumps({d.name: d.version for d in m.distributions()}))"
)


def uv(*words, **options):
    return subprocess.run([find_uv_bin(), *words], stdout=subprocess.PIPE, text=True, **options)


@pytest.fixture(scope="module")
def colab(tmp_path_factory):
    """Yield a kernel with Colab's versions, in which a cell has installed the wheel."""
    folder = tmp_path_factory.mktemp("colab")
    base = uv("python", "find", "--system", "--no-project", "3.13").stdout.strip() or sys.executable
    uv("venv", "--python", base, folder / "env", check=True)
    python = folder / ("env/Scripts/python.exe" if os.name == "nt" else "env/bin/python")
    uv("pip", "install", "--python", python, "--requirements", PINS, check=True)
    build = [sys.executable, "-m", "hatchling", "build", "--target", "wheel", "--directory", folder]
    subprocess.run(build, cwd=harness.ROOT, check=True)
    with started(python, folder, PYTHONPATH="") as kernel:
        kernel.run(AS_IN_COLAB)
        kernel.before = json.loads(kernel.printed(VERSIONS))
        kernel.pip_said = kernel.printed(f"%pip install --no-compile {next(folder.glob('*.whl')).name}")
        kernel.run("import stepwidgets as sw")
        yield kernel


@pytest.fixture(scope="module")
def vs_code(tmp_path_factory):
    with started(sys.executable, tmp_path_factory.mktemp("vs_code")) as kernel:
        kernel.run("__vsc_ipynb_file__ = 'a.ipynb'\nimport stepwidgets as sw")
        yield kernel


def test_installing_in_colab_replaces_nothing(colab):
    after = json.loads(colab.printed(VERSIONS))
    assert "Successfully installed" in colab.pip_said and "Uninstalling" not in colab.pip_said
    assert {name: after[name] for name in colab.before} == colab.before
    stayed = [after[name] for name in ("ipykernel", "traitlets", "ipython", "numpy", "ipywidgets", "bqplot")]
    assert stayed == ["6.17.1", "5.7.1", "7.34.0", "2.1.3", "7.7.1", "0.12.47"]
    assert "site-packages" in colab.printed("print(sw.__file__)")


def test_the_next_cell_in_colab_shows_a_lesson_that_follows_its_slider(colab):
    shown = colab.output("lesson = sw.DecayLesson(k=10); lesson")
    assert shown["metadata"][VIEW]["colab"]["custom_widget_manager"] == {"url": "manager.js"}
    lesson = shown["data"][VIEW]["model_id"]
    assert colab.opened[lesson]["buffers"] and "image/png" in shown["data"]
    *_, state = colab.ask(lesson, values={"h": 0.3})
    assert state["picture"]["cards"][0]["notes"][0]["kind"] == "unstable" and not state["figures"]
    _, (table,), _ = colab.ask(lesson, export="csv")
    assert [float(row.split(",")[1]) for row in bytes(table).decode().splitlines()[1:4]] == [1, -2, 4]
    assert "error" in colab.ask(lesson, values={"h": "fast"})[0]

    slider = colab.widget("lesson.slider('h')")
    colab.send(slider, {"method": "update", "state": {"value": 0.05}, "buffer_paths": []})
    assert colab.printed("print(lesson.h)") == "0.05\n"
    colab.run("del lesson")


@pytest.mark.parametrize("name", catalogue.names())
def test_every_lesson_answers_in_colab(name, colab):
    kind = catalogue.load(name)
    lesson = colab.printed(f"print(sw.{kind.__name__}().model_id)").strip()
    reply, _, state = colab.ask(lesson, values={"tour_step": 0})
    assert "error" not in reply and state["step"]["index"] == 0 and state["picture"]["cards"]
    if colab.opened[lesson]["content"]["data"]["state"]["_about"]["live"]:
        assert colab.ask(lesson, frame=True)[1]


@pytest.mark.parametrize(
    ("cell", "kind"),
    [
        ("sw.explore(sw.Decay, k=(1, 50), t_end=1)", VIEW),
        ("sw.answer_box('decay_limit')", VIEW),
        ("sw.simulate(sw.Decay(), h=0.5, steps=4)", "text/html"),
        ("sw.simulate(sw.Decay(), h=0.5, steps=4).plot()", VIEW),
        ("sw.plot_regions('rk4')", VIEW),
        ("world = sw.World(); world.add_particle((0, 1)); world", "image/png"),
        ("world = sw.World(); world.add_particle((0, 1)); world.show()", VIEW),
        ("def mine(f, t, y, h):\n    return y + h * f(t, y)\nsw.diagnose(mine)", "text/html"),
        ("sw.table(sw.Decay(), ['rk4'], h=[0.5], at=[1])", "text/html"),
    ],
)
def test_the_other_displays_in_colab(cell, kind, colab):
    shown = colab.output(cell)["data"][kind]
    assert shown["model_id"] in colab.opened if kind == VIEW else len(shown) > 200


def test_the_gallery_in_colab_gives_python_in_place_of_links(colab):
    cards = colab.output("sw.gallery()")["data"]["text/html"]
    assert "href=" not in cards and "<code>sw.DecayLesson()</code>" in cards


@pytest.fixture
def output(host, visit):
    """Yield a function that shows a cell's widget in an output frame, and returns the tab and the frame."""

    def for_page(message):
        buffers = [base64.b64encode(buffer).decode() for buffer in message["buffers"]]
        return {"data": message["content"]["data"], "buffers": buffers}

    def show(kernel, cell, name, allow="clipboard-write"):
        widget = kernel.widget(cell)
        query = urlencode({"origin": host(PAGES).url.rstrip("/"), "host": name, "allow": allow})
        tab = visit(
            f"{host(PAGES).url.rstrip('/')}/notebook.html?{query}", wait=False, height=1000, **CLIPBOARD
        )
        tab.page.expose_function("toKernel", lambda data: list(map(for_page, kernel.send(widget, data))))
        (frame,) = tab.page.main_frame.child_frames
        frame.evaluate("opening => show(opening)", for_page(kernel.opened[widget]))
        frame.wait_for_selector(".sw-area > canvas")
        return tab, frame

    return show


def button(frame, name):
    return frame.get_by_role("button", name=name, exact=True)


def test_a_lesson_in_colabs_frame(colab, output):
    tab, frame = output(colab, "sw.DecayLesson()", "colab", "clipboard-write; fullscreen")
    address, lesson = frame.url, frame.locator(".sw")
    button(frame, "Exploding").click()
    expect_verdicts(frame, sw.DecayLesson(h=0.22))
    assert frame.locator(".sw-figures").first.bounding_box()["height"] > 260, (
        "The frame has squeezed the figures."
    )
    assert frame.evaluate("location.href") == address

    button(frame, "Copy as Python").click()
    expect(frame.get_by_text("Copied.")).to_be_visible()
    line = tab.page.evaluate("navigator.clipboard.readText()")
    assert colab.printed(f"print({line}.h)") == "0.22\n"
    with tab.page.expect_download() as download:
        button(frame, "Download").click()
        button(frame, "Download CSV").click()
    assert download.value.suggested_filename == "decay.csv"

    drawing = "document.querySelector('canvas').toDataURL()"
    light = frame.evaluate(drawing)
    frame.evaluate("document.documentElement.setAttribute('theme', 'dark')")
    expect(lesson).to_have_css("background-color", "rgb(56, 56, 56)")
    expect(lesson).to_have_css("color-scheme", "dark")
    assert frame.evaluate(drawing) != light

    button(frame, "Projector").click()
    expect(frame.locator(":root:fullscreen .sw-projector")).to_be_visible()
    expect(button(frame, "QR code")).to_be_hidden()
    frame.evaluate("document.exitFullscreen()")
    expect(frame.locator(".sw-projector")).to_have_count(0)


def test_a_lesson_in_vs_codes_frame(vs_code, output):
    _, frame = output(vs_code, "sw.DecayLesson(h=0.1, projector=True)", "vs_code")
    assert vs_code.modules() == {"anywidget", "@jupyter-widgets/base"}
    assert vs_code.printed("import sys; print('bqplot' in sys.modules)") == "False\n"
    frame.get_by_role("slider").first.press("ArrowRight")
    expect_verdicts(frame, sw.DecayLesson(h=0.11))
    button(frame, "Restart").click()
    button(frame, "Step forward").click()
    expect(frame.locator(".sw-time")).not_to_contain_text("= 0.00")
    for name in ("Projector", "Copy link", "QR code", "Copy embed code", "Class vote"):
        expect(button(frame, name)).to_be_hidden()
    expect(frame.locator(".sw-projector")).to_have_count(0)
    button(frame, "Download").click()
    button(frame, "Download CSV").click()
    name, text = frame.wait_for_function("window.saved").json_value()
    assert name == "decay.csv" and text.startswith("explicit Euler")

    # A frame must not wait for bqplot, even if the kernel does not know its host and has made figures.
    _, frame = output(vs_code, "del __vsc_ipynb_file__\nsw.DecayLesson(h=0.3)", "vs_code")
    assert "bqplot" in vs_code.modules()
    expect_verdicts(frame, sw.DecayLesson(h=0.3))
