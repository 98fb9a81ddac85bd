"""The built wheel, installed on its own and run away from the checkout."""

import subprocess
import sys
import sysconfig
import venv

from stepwidgets.app import notebooks

from . import harness


def test_the_wheel_serves_the_app_from_anywhere(tmp_path, monkeypatch):
    monkeypatch.delenv("PYTHONPATH", raising=False)

    def run(*command):
        return subprocess.run(command, cwd=tmp_path, check=True, stdout=subprocess.PIPE, text=True).stdout

    run(
        sys.executable, "-m", "build", "--no-isolation", "--outdir", "dist", harness.ROOT
    )  # by way of the sdist
    venv.create(tmp_path / "env")
    python = tmp_path / ("env/Scripts/python.exe" if sys.platform == "win32" else "env/bin/python")
    run(sys.executable, "-m", "pip", "--python", python, "install", "--no-deps", *tmp_path.glob("dist/*.whl"))
    # Borrow the dependencies. A path in a .pth file does not bring along the editable install.
    packages = next(tmp_path.glob("env/**/site-packages"))
    (packages / "borrowed.pth").write_text(sysconfig.get_path("purelib"))
    assert run(python, "-c", "import stepwidgets; print(stepwidgets.__file__)").startswith(str(packages))
    assert (tmp_path / "env/share/jupyter/voila/templates/stepwidgets/conf.json").is_file()

    run(python, "-m", "stepwidgets", "copy", "copied")
    assert {path.name for path in (tmp_path / "copied").iterdir()} == {
        path.name for path in notebooks.paths()
    }
    shared = {"JUPYTER_PATH": f"{sys.prefix}/share/jupyter"}
    with harness.app(python=python, env=shared) as app:
        page = harness.fetch(app.url).read().decode()
    assert "Why simulations blow up" in page and "application/vnd.jupyter.widget-view+json" in page
