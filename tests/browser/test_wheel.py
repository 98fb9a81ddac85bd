"""The built wheel, and a course that it has copied, installed and run away from the checkout, as on Binder and Colab."""

import io
import json
import os
import re
import shutil
import subprocess
import sys
import sysconfig
import venv
import zipfile
from urllib.error import HTTPError
from urllib.parse import parse_qs, urlsplit

import pytest
import zxingcpp
from PIL import Image
from playwright.sync_api import expect
from stepwidgets.app import notebooks
from stepwidgets.app.site import wheels

from .. import harness
from ..test_hosted import GIT, SOLVED, URL, git, held, write
from .checks import RIGHT, expect_feedback
from .tab import CLIPBOARD
from .test_jupyter import OTHERS

ENV = {"JUPYTER_PATH": f"{sys.prefix}/share/jupyter", "PYTHONPATH": "", "PIP_NO_INDEX": "1"}
TOKEN = "the-password-of-this-server"
LAB = ("# Readings", "from helpers import half\nprint(open('data/readings.csv').read())", "half(1)", SOLVED)


def unpacked(wheel):
    """Return a wheel's files, except the two that describe how it was packed."""
    with zipfile.ZipFile(wheel) as archive:
        names = [name for name in archive.namelist() if not name.endswith(("/RECORD", "/WHEEL"))]
        return {name: archive.read(name) for name in names}


@pytest.fixture(scope="module")
def installed(tmp_path_factory):
    """Return a Python that has installed a course's binder/, and a folder with the courses and a clone of one."""
    tmp_path = tmp_path_factory.mktemp("wheel")

    def run(*command, cwd=tmp_path, **env):
        return subprocess.check_output(command, cwd=cwd, env={**os.environ, **ENV, **env}, text=True)

    # This builds the sdist, and then builds the wheel from the sdist. The unpacked wheel then copies the course.
    run(sys.executable, "-m", "build", "--no-isolation", "--outdir", "dist", harness.ROOT)
    with zipfile.ZipFile(*tmp_path.glob("dist/*.whl")) as built:
        built.extractall(tmp_path / "built")
    teacher, course = (sys.executable, "-m", "stepwidgets"), tmp_path / "my course"
    run(*teacher, "copy", "--example", course, PYTHONPATH="built")
    (course / "data").mkdir()
    (course / "data/readings.csv").write_text("t,81.5")
    (course / "helpers.py").write_text(SOLVED)
    (course / "answers.html").write_text(SOLVED)
    write(course / "3_readings.ipynb", *LAB)
    run(*teacher, "links", URL, "--colab", cwd=course)
    for words in (
        ["init", "-b", "main"],
        ["add", "-A"],
        ["commit", "-m", "Start"],
        ["clone", ".", "../clone"],
    ):
        git(*words, cwd=course)

    venv.create(tmp_path / "env")
    python = tmp_path / ("env/Scripts/python.exe" if sys.platform == "win32" else "env/bin/python")
    pip = (sys.executable, "-m", "pip", "--python", python)
    run(*pip, "install", "--no-deps", "-r", "binder/requirements.txt", cwd=tmp_path / "clone")
    # Borrow the dependencies. A path in a .pth file does not bring along the editable install.
    packages = next(tmp_path.glob("env/**/site-packages"))
    (packages / "borrowed.pth").write_text(sysconfig.get_path("purelib"))
    assert run(python, "-c", "import stepwidgets; print(stepwidgets.__file__)").startswith(str(packages))
    assert (tmp_path / "env/share/jupyter/voila/templates/stepwidgets/conf.json").is_file()

    run(python, "-m", "stepwidgets", "copy", "copied", "--no-binder")
    return python, tmp_path


@pytest.mark.slow
def test_a_course_carries_the_built_wheel_however_the_package_was_installed(installed):
    _, folder = installed
    built = unpacked(*folder.glob("dist/*.whl"))
    assert unpacked(*folder.glob("clone/binder/*.whl")) == built
    editable = unpacked(io.BytesIO(wheels.whole_package()))
    # An editable install keeps the metadata of the day on which it was installed.
    assert editable.keys() == built.keys()
    assert [name for name in built if editable[name] != built[name] and "METADATA" not in name] == []


@pytest.mark.slow
def test_the_binder_link_opens_the_course_and_gives_no_token_away(installed, visit):
    python, folder = installed
    clone = folder / "clone"
    printed = subprocess.check_output([python, "-m", "stepwidgets", "links", URL], cwd=clone, text=True)
    link = urlsplit(printed.split()[1])
    (path,) = parse_qs(link.query)["urlpath"]

    def prepare(_folder, env):
        subprocess.run(["bash", "binder/postBuild"], cwd=clone, env=env, check=True)

    # On Binder, Voila's files are in the same folder as the installed template.
    voila, ours = "share/jupyter/voila", shutil.ignore_patterns("stepwidgets")
    shutil.copytree(f"{sys.prefix}/{voila}", folder / "env" / voila, ignore=ours, dirs_exist_ok=True)
    env = {
        **ENV,
        "JUPYTER_PATH": os.pathsep.join([str(folder / "env/share/jupyter"), ENV["JUPYTER_PATH"]]),
        "JUPYTER_CONFIG_PATH": f"{sys.prefix}/etc/jupyter",  # The borrowed Voila enables itself there.
        "BINDER_LAUNCH_HOST": "https://mybinder.org/",
        "BINDER_REQUEST": link.path.lstrip("/"),
    }
    options = [option for option in harness.JUPYTER_OPTIONS if "token" not in option]
    options += ["--ServerApp.base_url=/user/abc/", f"--IdentityProvider.token={TOKEN}"]
    with harness.server("jupyterlab", *options, python=python, cwd=clone, prepare=prepare, env=env) as binder:
        start = f"{binder.url}/user/abc"
        tab = visit(f"{start}/{path}?token={TOKEN}", ignore=OTHERS, **CLIPBOARD)
        tab.type("h", "0.02")
        tab.wait_for_link(lambda settings: "h=0.02&" in settings)
        assert "token" not in tab.page.url
        shared = [tab.copy("Copy link")]
        tab.button("Projector").click()
        tab.button("QR code").click()
        expect(tab.page.get_by_role("dialog")).to_be_visible()
        shared += [
            code.text for code in zxingcpp.read_barcodes(Image.open(io.BytesIO(tab.page.screenshot())))
        ]
        assert len(shared) == 2
        for address in shared:
            assert address.startswith(f"https://mybinder.org{link.path}?") and TOKEN not in address
            (page,) = parse_qs(urlsplit(address).query)["urlpath"]
            assert page.startswith(f"{path}#") and "&h=0.02&" in page

        # The cookie now stands in for the token. This course has no dashboard, so it gets a plain index.
        index = tab.page.get_by_role("link", name="All lessons", include_hidden=True).get_attribute("href")
        tab.page.goto(f"{binder.url}{index}")
        expect(tab.page.locator(".sw-gallery a")).to_have_count(3)
        page = tab.page.request.get(f"{start}/voila/render/3_readings.ipynb", timeout=90_000).text()
        # The call of `half` fails, because the page imports the student's version of the module.
        assert "t,81.5" in page and 'data-failed-cell="2"' in page and "SECRET" not in page
        with pytest.raises(HTTPError, match="403"):
            harness.fetch(f"{start}/api/contents")
        tab.page.goto("about:blank")


@pytest.mark.slow
def test_the_first_cell_for_colab_brings_the_course_without_its_solutions(installed, tmp_path):
    python, folder = installed
    cells = json.loads((folder / "clone/colab/3_readings.ipynb").read_bytes())["cells"]
    first, second, *_ = (cell["source"] for cell in cells if cell["cell_type"] == "code")
    remote = {"COUNT": "1", "KEY_0": f"url.{(folder / 'clone').as_uri()}.insteadOf", "VALUE_0": URL}
    env = {**os.environ, **ENV, **GIT, **{f"GIT_CONFIG_{name}": value for name, value in remote.items()}}
    script = "\n".join([first, first, second])  # A student may run the first cell twice.
    printed = subprocess.check_output([python, "-B", "-c", script], cwd=tmp_path, env=env, text=True)
    assert printed.count("The course is ready.") == 2 and printed.endswith("t,81.5\n")
    assert [path for path, data in held(tmp_path).items() if b"SECRET" in data or ".git" in path.parts] == []


@pytest.mark.slow
def test_the_wheel_serves_the_app_from_anywhere(installed):
    python, folder = installed
    assert {path.name for path in (folder / "copied").iterdir()} == {path.name for path in notebooks.paths()}
    with harness.app("--preheat", "0", python=python, env=ENV) as app:
        page = harness.fetch(app.url).read().decode()
    assert "<h1" in page and "application/vnd.jupyter.widget-view+json" in page


@pytest.mark.slow
@pytest.mark.release
def test_the_example_course_works_from_the_wheel(installed, visit):
    python, folder = installed
    with harness.app("my course", "--preheat", "0", python=python, cwd=folder, env=ENV) as app:
        tab = visit(app.url, wait=False)
        tab.page.get_by_role("link", name="A pendulum").click()
        tab.wait_for_figures()
        tab.type("h", "0.02")
        expect(tab.verdict()).to_contain_text("energy")

        tab.page.get_by_role("link", name="A cup of tea").click()
        tab.button("Unstable").click()
        expect(tab.verdict()).to_have_attribute("data-kind", "unstable")
        expect(tab.page).to_have_url(re.compile("#lesson=cooling&h=11&"))
        tab.page.reload()
        expect(tab.box("h")).to_have_value("11")
        assert "-76" in tab.download("CSV").path().read_text(encoding="utf-8")  # 20 + 80 (1 - 2.2)
        tab.button("Predict first").click()
        tab.page.get_by_role("button", name="yes").click()
        expect_feedback(tab, RIGHT)
        tab.button("Projector").click()
        expect(tab.page.locator(".sw-projector")).to_be_in_viewport(ratio=1)
        tab.page.goto("about:blank")


def test_the_example_course_uses_public_names_alone():
    text = "".join(path.read_text(encoding="utf-8") for path in notebooks.example().folder.glob("*.*"))
    assert set(re.findall(r"(?:from|import) (stepwidgets[.\w]*)", text)) == {
        "stepwidgets",
        "stepwidgets.authoring",
    }
