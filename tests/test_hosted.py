"""The folders binder/ and colab/, and the links that `stepwidgets links` prints or refuses.

tests/browser/test_wheel.py installs from such a folder, and runs the first cell of a copy for Colab.
"""

import json
import os
import re
import shutil
import subprocess
import zipfile
from pathlib import Path

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook
from stepwidgets.app import memory, notebooks
from stepwidgets.app.cli import main
from stepwidgets.app.course import Course
from stepwidgets.app.hosted import binder_folder
from stepwidgets.app.site import files, wheels

from .harness import ROOT

URL = "https://github.com/OWNER/NAME"
WHEEL = f"binder/{binder_folder.WHEEL}"
SOLVED = "def half(x):\n    ### BEGIN SOLUTION\n    return x / 2  # SECRET\n    ### END SOLUTION\n"
GIT = {"GIT_CONFIG_GLOBAL": os.devnull, "GIT_CONFIG_NOSYSTEM": "1", "GIT_ALLOW_PROTOCOL": "file"}


def git(*words, cwd=None):
    author = ("-c", "user.name=Teacher", "-c", "user.email=teacher@example.org")
    command = ["git", *author, *map(str, words)]
    return subprocess.run(command, cwd=cwd, env={**os.environ, **GIT}, check=True, capture_output=True).stdout


def commit(*paths):
    git("add", *(paths or ["-A"]))
    git("commit", "-m", "Change the course")


def push(*paths):
    """Commit, and record the commit as pushed, as git does after a push."""
    commit(*paths)
    git("update-ref", "refs/remotes/origin/main", "HEAD")


def start_git():
    git("init", "-b", "main")
    git("remote", "add", "origin", URL)


def write(path, *cells, **metadata):
    made = [(new_markdown_cell if cell.startswith("# ") else new_code_cell)(cell) for cell in cells]
    nbformat.write(new_notebook(cells=made, metadata={"stepwidgets": metadata}), path)


def held(folder="."):
    return {path: path.read_bytes() for path in Path(folder).rglob("*") if path.is_file()}


@pytest.fixture(scope="module", autouse=True)
def packed_once():
    packed = wheels.whole_package()
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(wheels, "whole_package", lambda: packed)
        for name, value in GIT.items():
            patch.setenv(name, value)
        yield


@pytest.fixture
def course(tmp_path, monkeypatch, capsys):
    """Work in a fresh copy of the example course."""
    assert main(["copy", "--example", str(tmp_path / "my course")]) == 0
    monkeypatch.chdir(tmp_path / "my course")
    capsys.readouterr()
    return Path.cwd()


@pytest.fixture
def links(capsys):
    """Return a function that runs the command, and returns its status, its links by name, and its messages."""

    def run(*words):
        capsys.readouterr()
        status = main(["links", *words])
        printed, said = capsys.readouterr()
        return status, dict(re.findall(r"(.+)\n  (.+)", printed)), said

    return run


def test_the_project_has_the_set_up_that_it_gives_to_a_course(course):
    for name in ("postBuild", "jupyter_server_config.json", "runtime.txt"):
        assert (course / "binder" / name).read_bytes() == (ROOT / "binder" / name).read_bytes()


def test_the_package_is_installed_from_a_path_and_never_by_its_name(course):
    # repo2docker copies the repository before it runs pip only if a line begins with a dot.
    lines = Path("binder/requirements.txt").read_text().splitlines()
    assert [line for line in lines if not line.startswith("#")] == [f"./{WHEEL}"]


def test_the_set_up_survives_windows_and_a_strict_gitignore(course):
    Path(".gitignore").write_text("*.whl\n*.txt\n*.json\n.git*\n")
    Path(".gitattributes").write_text("* text eol=crlf\n")
    wanted = held("binder")
    Path("binder/postBuild").write_bytes(wanted[Path("binder/postBuild")].replace(b"\n", b"\r\n"))
    start_git()
    commit()
    assert {Path(path): git("show", f"HEAD:{path.as_posix()}") for path in wanted} == wanted


def test_a_second_copy_keeps_the_teachers_changes(course, capsys):
    for name in ("requirements.txt", "postBuild", "runtime.txt"):
        with (course / "binder" / name).open("a") as file:
            file.write("# mine\n")
    before = held()
    assert main(["copy", "--example", "."]) == 0
    assert held() == before and capsys.readouterr().out.count("so it was kept") == 3


def test_a_wheel_of_an_earlier_release_is_replaced(course):
    Path(WHEEL).rename(old := "binder/stepwidgets-0.0.1-py3-none-any.whl")
    Path("binder/requirements.txt").write_text(f"sympy\n./{old}\n")
    assert main(["copy", ".", "--binder-only"]) == 0
    assert [path.as_posix() for path in Path("binder").glob("*.whl")] == [WHEEL]
    assert Path("binder/requirements.txt").read_text() == f"sympy\n./{WHEEL}\n"


def test_a_wheel_that_the_teacher_built_is_kept(course):
    with zipfile.ZipFile(WHEEL, "w") as mine:
        mine.writestr("stepwidgets-0.dist-info/WHEEL", "Generator: hatchling")
    before = held()
    assert main(["copy", ".", "--binder-only"]) == 0
    assert held() == before


def test_the_requirements_at_the_root_still_count(tmp_path):
    (tmp_path / "requirements.txt").write_text("sympy\n")
    assert main(["copy", str(tmp_path), "--binder-only"]) == 0
    assert "-r ../requirements.txt" in (tmp_path / "binder/requirements.txt").read_text().splitlines()
    assert not list(tmp_path.glob("*.ipynb"))


@pytest.mark.parametrize("around", ["nothing", "an empty repository", "another repository"])
@pytest.mark.parametrize("options", [[], ["--colab"], ["--hub", "hub.example.edu"]])
def test_a_fresh_copy_gets_links(around, options, course, links):
    if around == "an empty repository":
        git("init")
    if around == "another repository":
        git("init", cwd=course.parent)
        git("remote", "add", "origin", "https://github.com/OTHER/PROJECT", cwd=course.parent)
    status, found, said = links(URL, *options)
    assert status == 0 and "at the root of the public repository" in said
    assert found["2_cooling.ipynb"].endswith(
        ("lab%2Ftree%2F2_cooling.ipynb", "/blob/main/colab/2_cooling.ipynb", "NAME%2F2_cooling.ipynb")
    )


def test_a_pushed_course_gets_links_without_a_note(course, links):
    start_git()
    push()
    status, found, said = links()
    assert (status, said) == (0, "")
    assert (
        found["app"] == "https://mybinder.org/v2/gh/OWNER/NAME/HEAD?urlpath=voila%2Frender%2F1_pendulum.ipynb"
    )


def test_each_step_to_a_working_link_is_named(course, links):
    def refusal(*words):
        status, found, said = links(*words)
        assert (status, found) == (1, {})
        return said

    shutil.rmtree("binder")
    start_git()
    push()
    assert "no folder binder/" in refusal() and "stepwidgets copy . --binder-only" in refusal()
    assert links("--hub", "hub.example.edu")[0] == 0  # A hub has its own environment.
    main(["copy", ".", "--binder-only"])
    Path(".gitignore").write_text("binder/\n")
    assert "Git ignores binder/requirements.txt" in refusal()
    Path(".gitignore").unlink()
    assert "not committed binder/requirements.txt" in refusal()
    commit()
    assert "not pushed binder/requirements.txt" in refusal()
    git("branch", "spring")
    assert "git push origin spring" in refusal("--ref", "spring")
    assert "no branch, tag or commit named sprnig" in refusal("--ref", "sprnig")
    git("update-ref", "refs/remotes/origin/spring", "HEAD")
    assert links("--ref", "spring")[0] == 0


def test_a_link_names_the_ref_as_the_remote_does(course, links):
    start_git()
    push()
    first = git("rev-parse", "HEAD").decode().strip()
    git("tag", "v1")
    Path("notes.txt").write_text("later")
    push()
    names = {"origin/main": "main", "refs/heads/main": "main", "refs/remotes/origin/main": "main"}
    names |= {"origin/HEAD": "main", "tags/v1": "v1", "main~1": first, first[:7]: first}
    for typed, name in names.items():
        status, found, said = links("--ref", typed)
        assert status == 0 and f"/OWNER/NAME/{name}?" in found["app"]
        assert ("no record" in said) == (name == "v1")
    assert "branch=main&" in links("--ref", "origin/main", "--hub", "hub.example.edu")[1]["app"]
    assert "a branch or a tag" in links("--ref", "main~1", "--colab")[2] and not Path("colab").exists()


def test_the_advice_for_a_tag_leads_to_colab_links(course, links):
    start_git()
    push()
    git("tag", "20260901")
    words = ("--colab", "--ref", "20260901")
    assert "not committed colab/" in links(*words)[2]
    push()
    assert "git tag --force 20260901" in links(*words)[2]
    git("tag", "--force", "20260901")
    status, found, _ = links(*words)
    assert status == 0 and "/blob/20260901/colab/" in found["1_pendulum.ipynb"]


def test_a_course_in_a_subfolder_needs_the_set_up_at_the_root(course, links, monkeypatch):
    monkeypatch.chdir(course.parent)
    start_git()
    push()
    status, found, said = links("--course", "my course")
    assert (status, found) == (1, {}) and "subfolder my course/" in said
    main(["copy", ".", "--binder-only"])
    push()
    assert links("my course")[1]["app"].endswith("voila%2Frender%2Fmy%20course%2F1_pendulum.ipynb")


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("requirements.txt", "stepwidgets>=0.1\n", "a stranger's package"),
        ("requirements.txt", "stepwidgets\ngit+https://example.org/other\n", "a stranger's package"),
        ("requirements.txt", "--find-links binder\nstepwidgets\n", "a stranger's package"),
        ("requirements.txt", "numpy\n", f"Add this line to it: ./{WHEEL}"),
        ("requirements.txt", "-e .\n", "does not install stepwidgets"),
        ("environment.yml", "dependencies: [python=3.12]\n", "under “pip:”"),
        ("environment.yml", "dependencies: [", "not a valid conda environment"),
        ("runtime.txt", "python-3.10\n", "would use Python 3.10"),
        ("runtime.txt", "3.12\n", "cannot read binder/runtime.txt"),
        ("postBuild", "#!/bin/sh\r\ntrue\r\n", "Windows line endings"),
        (binder_folder.WHEEL, "version https://git-lfs.github.com/spec/v1\n", "Git LFS"),
        ("../.binder", "", "both binder/ and .binder/"),
    ],
)
def test_a_set_up_that_binder_cannot_build_is_refused(name, text, message, course, links):
    (course / "binder" / name).write_bytes(text.encode())
    status, found, said = links(URL)
    assert (status, found) == (1, {}) and message in said


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("requirements.txt", f"\ufeffsympy  # algebra\r\n./{WHEEL}\r\n"),
        ("requirements.txt", "git+https://github.com/OWNER/stepwidgets@v1\n"),
        ("requirements.txt", "stepwidgets @ https://example.org/package.zip\n"),
        ("environment.yml", f"dependencies:\n- python=3.13\n- pip:\n  - ./{binder_folder.WHEEL}\n"),
        ("Dockerfile", "FROM scratch\n"),
    ],
)
def test_a_teachers_own_set_up_is_accepted(name, text, course, links):
    (course / "binder" / name).write_bytes(text.encode())
    assert links(URL)[0] == 0


def test_only_the_links_that_cannot_work_are_left_out(course, links):
    start_git()
    write("3_data.ipynb", "open('readings.csv')")
    Path("4_broken.ipynb").write_text("{")
    push("binder", "*.ipynb", "cooling_exercises.py")
    write("5_draft.ipynb", "# Not yet")
    Path("readings.csv").touch()
    status, found, said = links()
    assert status == 1 and [*found] == ["app", "1_pendulum.ipynb", "3_data.ipynb", "badge for a README"]
    assert "not committed cooling.py, 5_draft.ipynb" in said and "4_broken.ipynb cannot be read" in said
    assert "names readings.csv" in said


def test_a_clone_of_the_project_gets_links(tmp_path, links, monkeypatch):
    for name in ("binder", "notebooks"):
        shutil.copytree(ROOT / name, tmp_path / name)
    shutil.copy(ROOT / "pyproject.toml", tmp_path)
    monkeypatch.chdir(tmp_path)
    start_git()
    push()
    assert links()[0] == 0
    status, found, said = links("--colab")
    assert (status, found) == (1, {}) and "not committed colab/notebooks/dashboard.ipynb" in said
    push()
    status, found, said = links("--colab")
    assert (status, said) == (0, "") and [*found] == [path.name for path in notebooks.paths()]
    for file, link in found.items():
        path = link.removeprefix("https://colab.research.google.com/github/OWNER/NAME/blob/main/")
        nbformat.validate(copy := nbformat.read(path, 4))
        assert '"pip", "install", ".", folder' in copy.cells[0].source
        code = [
            cell["source"] for cell in notebooks.shipped().read(file)["cells"] if cell["cell_type"] == "code"
        ]
        assert [cell.source for cell in copy.cells[1:] if cell.cell_type == "code"] == code


def test_a_copy_for_colab_has_no_solutions_and_no_relative_links(course, links):
    Path("handout 1.pdf").touch()
    write(
        "3_lab.ipynb",
        "# Lab <!-- SECRET -->\n[tea](2_cooling.ipynb) [sheet](handout%201.pdf) `[a](b)`",
        SOLVED,
    )
    status, found, said = links(URL, "--colab", "--ref", "spring")
    assert status == 0 and "There are solutions in 3_lab.ipynb" in said
    text = Path("colab/3_lab.ipynb").read_text(encoding="utf-8")
    assert "SECRET" not in text and "YOUR CODE HERE" in text and "--branch=spring" in text
    assert f"[tea]({found['2_cooling.ipynb']}) [sheet]({URL}/blob/spring/handout%201.pdf) `[a](b)`" in text


def test_the_copies_follow_the_course_but_an_edited_copy_is_kept(course, links):
    links(URL, "--colab")
    Path("2_cooling.ipynb").rename("2_tea.ipynb")
    write("colab/mine.ipynb", "# Mine")
    assert links(URL, "--colab")[0] == 0
    assert sorted(os.listdir("colab")) == ["1_pendulum.ipynb", "2_tea.ipynb", "mine.ipynb"]
    edited = json.loads(Path("colab/2_tea.ipynb").read_bytes())
    edited["cells"][-1]["source"] = "my own words"
    Path("colab/2_tea.ipynb").write_text(json.dumps(edited))
    before = held()
    status, _, said = links(URL, "--colab")
    assert status == 1 and "colab/2_tea.ipynb has your own changes" in said and held() == before


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["https://gitlab.com/GROUP/NAME"], "only from github.com"),
        ([URL, "--ref", "0123abc"], "a branch or a tag"),
        ([URL, "--hub", "hub.example.edu"], "not both"),
    ],
)
def test_a_colab_link_that_cannot_work_is_refused(words, message, course, links):
    status, found, said = links("--colab", *words)
    assert (status, found) == (1, {}) and message in said and not Path("colab").exists()


def test_a_browser_keeps_two_courses_on_binder_apart(course, monkeypatch):
    pages = []
    for repository in (URL, f"{URL}-2", URL):
        monkeypatch.setenv("BINDER_REPO_URL", repository)
        pages.append(memory.for_app(Course(course), ""))
    assert pages[0] == pages[2] != pages[1]


def test_the_two_folders_are_neither_lessons_nor_published(course, links):
    links(URL, "--colab")
    write("3_all.ipynb", "# All", files=["**/*"])
    assert [path.name[0] for path in Course(course).paths()] == ["1", "2", "3"]
    assert {path.parent for path in files.listed(Course(course), "3_all.ipynb")} == {Path()}
    write("3_all.ipynb", "# All", files=["colab/1*"])
    assert files.listed(Course(course), "3_all.ipynb") == {Path("colab/1_pendulum.ipynb")}
