"""What a visitor to the app cannot do."""

import asyncio
import urllib.error
from concurrent.futures import ThreadPoolExecutor

import pytest

from . import harness
from .student import Student


@pytest.fixture(scope="module")
def app():
    with harness.app("--preheat", "0", "--max-students", "2") as running:
        yield running


def status(url):
    try:
        with harness.fetch(url) as response:
            return response.status, response.read().decode()
    except urllib.error.HTTPError as error:
        return error.code, error.read().decode()


@pytest.mark.parametrize(
    "path",
    [
        "/voila/files/dashboard.ipynb",
        "/voila/files/../pyproject.toml",
        "/voila/render/..%2Fpyproject.toml",
        "/voila/render/missing.ipynb",
        "/voila/render/dashboard.ipynb?theme=%22%3E%3Cscript%3E",
        "/voila/api/contents/",
        "/voila/tree",
        "/api/kernels",
        "/api/contents",
        *(
            f"/voila/{folder}/{'..%2F' * 12}{harness.ROOT}/pyproject.toml"
            for folder in ("static", "labextensions", "api/themes", "templates/lab/static")
        ),
    ],
    ids=lambda path: path[:40],
)
def test_only_the_lessons_are_served(app, path):
    code, text = status(app.url + path)
    assert code >= 400 and "hatchling" not in text and "Traceback" not in text


def test_a_visitor_cannot_run_code_and_a_full_room_turns_newcomers_away(app, tmp_path):
    code = f"open({str(tmp_path / 'ran')!r}, 'w')"

    async def visit():
        student = await Student().open(app.url, "/voila/render/09_own_equation.ipynb")
        student.send("execute_request", {"code": code, "silent": False})
        replies = [await student.ask(values={name: code}) for name in ("equation", "h", "_esm", "f")]
        return [*replies, await student.ask(export=str(tmp_path / "ran"))]

    with ThreadPoolExecutor() as pool:  # a thread of its own, since Playwright keeps a loop in this one
        assert all("error" in reply for reply in pool.submit(asyncio.run, visit()).result(timeout=120))
        assert not (tmp_path / "ran").exists()
        answers = sorted(pool.map(status, [app.url] * 4))
    assert [code for code, _ in answers] == [200, 503, 503, 503]
    assert "The room is full" in answers[-1][1]
    assert len(app.kernels()) == 2
