"""Test what a visitor to the app can and cannot do."""

import asyncio
import contextlib
import gzip
import json
import os
import re
import socket
import sys
import urllib.error
from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace

import pytest
import zmq.asyncio
from jupyter_client.session import Session
from stepwidgets.app.pages import HANDOVER, KERNEL_ID, Room
from stepwidgets.patches.kernel_client import ShellChannel
from stepwidgets.patches.kernels import Kernels
from tornado.websocket import websocket_connect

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
        "/voila/bundles/missing.js",
        "/api/kernels",
        "/api/contents",
        *(
            f"/voila/{folder}/{'..%2F' * 12}{harness.ROOT}/pyproject.toml"
            for folder in ("static", "bundles", "labextensions", "api/themes", "templates/lab/static")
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

    with ThreadPoolExecutor() as pool:  # Playwright keeps an event loop in this thread.
        assert all("error" in reply for reply in pool.submit(asyncio.run, visit()).result(timeout=120))
        assert not (tmp_path / "ran").exists()
        answers = sorted(pool.map(status, [app.url] * 4))
    assert [code for code, _ in answers] == [200, 503, 503, 503]
    assert "The room is full" in answers[-1][1]
    assert len(app.kernels()) == 2


def test_a_visitor_who_reloads_in_a_full_room_keeps_the_seat(monkeypatch):
    room, clock = Room(1), SimpleNamespace(now=0)
    monkeypatch.setattr("stepwidgets.app.pages.time", SimpleNamespace(monotonic=lambda: clock.now))

    async def visit():
        room.taken = {"kernel": "lecturer"}
        reload = asyncio.ensure_future(room.admit(object(), "lecturer", {"kernel"}))
        await asyncio.sleep(0)  # The new page is asked for before the old page is left.
        room.leave("kernel", "lecturer")
        assert not await room.admit(object(), "student", {"kernel"})
        assert await reload

        room.taken = {"kernel": "lecturer"}
        room.leave("kernel", "lecturer")
        clock.now += HANDOVER
        assert await room.admit(object(), "student", set())

    with ThreadPoolExecutor() as pool:
        pool.submit(asyncio.run, visit()).result(timeout=60)


def test_a_client_of_the_older_protocol_is_answered_and_gets_the_scripts_unzipped():
    """Voila's own socket handler would loop for ever on the first binary message to this client."""

    async def ask_for_states(address):
        socket = await websocket_connect(address)
        for kind, content in (
            ("comm_open", {"target_name": "jupyter.widget.control", "data": {}}),
            ("comm_msg", {"data": {"method": "request_states"}}),
        ):
            header = {"msg_id": kind, "msg_type": kind, "session": "s", "username": "", "version": "5.3"}
            message = {"header": header, "parent_header": {}, "content": {"comm_id": "c", **content}}
            socket.write_message(
                json.dumps({**message, "metadata": {"version": "1.0.0"}, "channel": "shell"})
            )
        while isinstance(reply := await asyncio.wait_for(socket.read_message(), 60), str):
            pass
        return reply

    with harness.app("--preheat", "0") as app, ThreadPoolExecutor() as pool:
        page = status(app.url)[1]
        kernel = KERNEL_ID.search(page)[1]
        address = f"ws://127.0.0.1:{app.port}/api/kernels/{kernel}/channels"
        assert b"update_states" in pool.submit(asyncio.run, ask_for_states(address)).result()

        script = app.url + re.search(r'src="(/voila/bundles/[^"]+)"', page)[1]
        zipped = harness.fetch(script, headers={"Accept-Encoding": "gzip"}).read()
        assert gzip.decompress(zipped) == harness.fetch(script).read() != b""


@pytest.mark.parametrize("options", [(), ("--debug",)])
@pytest.mark.slow
def test_a_failing_lessons_traceback_shows_only_with_debug(options, tmp_path):
    (tmp_path / "bqplot.py").write_text("raise RuntimeError('broken on purpose')")
    with harness.app("--preheat", "0", *options, env={"PYTHONPATH": str(tmp_path)}) as app:
        assert ("broken on purpose" in status(app.url)[1]) == bool(options)


@pytest.mark.slow
def test_a_page_whose_kernel_cannot_start_says_so(tmp_path):
    (tmp_path / "ipykernel_launcher.py").write_text("raise SystemExit(1)")
    with harness.app(
        "--preheat", "1", env={"PYTHONPATH": f"{tmp_path}{os.pathsep}{harness.ROOT / 'widgets'}"}
    ) as app:
        for page in ("/", "/voila/render/02_decay.ipynb"):
            assert "stopped before the page was ready" in status(app.url + page)[1]


def test_a_reply_that_comes_just_before_a_widgets_output_is_sent_is_not_missed():
    """Otherwise a page with `interact` in it loads for ever, every few times."""

    async def exchange():
        session, context = Session(), zmq.asyncio.Context()
        kernel, socket = zmq.Context.shadow(context).socket(zmq.ROUTER), context.socket(zmq.DEALER)
        try:
            socket.connect(f"tcp://127.0.0.1:{kernel.bind_to_random_port('tcp://127.0.0.1')}")
            channel = ShellChannel(socket, session)
            channel.send(session.msg("execute_request"))
            sender, _ = session.recv(kernel, mode=0)
            reply = asyncio.ensure_future(channel.get_msg())
            for _ in range(10):  # This lets the task start to wait.
                await asyncio.sleep(0)
            session.send(kernel, "execute_reply", ident=sender)
            zmq.Socket.shadow(socket.underlying).poll()  # This consumes the signal, as a send may do.
            channel.send(session.msg("comm_msg"))
            return await asyncio.wait_for(reply, 20)
        finally:
            kernel.close(linger=0)
            context.destroy(linger=0)

    with ThreadPoolExecutor() as pool:
        assert pool.submit(asyncio.run, exchange()).result()["msg_type"] == "execute_reply"


@pytest.mark.slow
def test_an_abandoned_load_frees_its_seat_and_a_low_limit_of_files_is_raised():
    resource = pytest.importorskip("resource")
    limits = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (256, limits[1]))
    try:
        with harness.app("--preheat", "0", "--max-students", "1", "--cull-after", "9999") as app:
            with socket.create_connection(("127.0.0.1", app.port)) as visitor:
                visitor.sendall(b"GET /voila/render/02_decay.ipynb HTTP/1.1\r\nHost: 127.0.0.1\r\n\r\n")
                harness.wait_until(app.kernels)
            harness.wait_until(lambda: status(app.url)[0] == 200)
            assert sys.platform != "linux" or app.process.rlimit(resource.RLIMIT_NOFILE)[0] >= 1024
    finally:
        resource.setrlimit(resource.RLIMIT_NOFILE, limits)


def test_time_in_the_pool_does_not_count_against_a_kernel(monkeypatch):
    manager, clock, culled = Kernels(cull_idle_timeout=10), SimpleNamespace(now=0), []

    async def cull(self, kernel_id):
        culled.append(clock.now)

    monkeypatch.setattr(Kernels.__base__, "cull_kernel_if_idle", cull)
    monkeypatch.setattr("stepwidgets.patches.kernels.time", SimpleNamespace(monotonic=lambda: clock.now))
    manager.kernel_model = lambda kernel_id: {"connections": 0}
    for clock.now, outside_the_pool in ((0, True), (1, False), (100, True), (105, True), (110, True)):
        manager._kernels = {"a": None} if outside_the_pool else {}
        with ThreadPoolExecutor() as pool:  # Playwright may have an event loop in this thread.
            pool.submit(asyncio.run, manager.cull_kernels()).result()
    assert culled == [110]


@pytest.mark.slow
@pytest.mark.release
def test_pages_that_open_at_once_may_need_more_files_than_the_soft_limit():
    resource = pytest.importorskip("resource")
    limits = resource.getrlimit(resource.RLIMIT_NOFILE)

    async def fill_the_room(app):
        pages = ["/", "/voila/render/02_decay.ipynb"] * 10
        students = await asyncio.gather(*(Student().open(app.url, page) for page in pages))
        assert app.process.num_fds() > 256
        assert app.process.num_fds() * 40 / len(pages) < 1024, (
            "the default of 40 pages fits a usual hard limit"
        )
        return [await student.ask(values={"h": 0.3}) for student in students]

    with contextlib.ExitStack() as stack, ThreadPoolExecutor() as pool:
        resource.setrlimit(resource.RLIMIT_NOFILE, (256, limits[1]))
        try:
            app = stack.enter_context(harness.app())
        finally:
            resource.setrlimit(resource.RLIMIT_NOFILE, limits)
        replies = pool.submit(asyncio.run, fill_the_room(app)).result()
        assert [list(reply) for reply in replies] == [["id"]] * 20
