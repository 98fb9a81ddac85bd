"""Two students behind a real JupyterHub, set up as the docs say."""

import re
import shutil

import pytest
import stepwidgets as sw
from playwright.sync_api import expect

from .. import harness
from .checks import expect_verdicts
from .tab import run_all
from .test_jupyter import OTHERS

pytestmark = [pytest.mark.slow, pytest.mark.release]
PROXY = shutil.which("configurable-http-proxy", path=harness.PATH)
FOR_THE_TEST = """
c.JupyterHub.authenticator_class = "dummy"
c.Authenticator.allow_all = True
c.JupyterHub.spawner_class = "simple"
c.SimpleLocalProcessSpawner.home_dir_template = "{folder}/{{username}}"
c.Spawner.environment = {{"PATH": {path!r}, "JUPYTERHUB_SINGLEUSER_APP": "jupyter_server"}}
c.Spawner.args = [*c.Spawner.args, "--allow-root"]
c.Spawner.cmd[2] = 'cd "$HOME" && ' + c.Spawner.cmd[2]  # Real spawners start there.
c.Spawner.http_timeout = 90
c.JupyterHub.hub_bind_url = "http://127.0.0.1:{hub}"
c.ConfigurableHTTPProxy.api_url = "http://127.0.0.1:{api}"
c.ConfigurableHTTPProxy.command = [{proxy!r}]
"""


def test_two_students_settings_do_not_mix(visit):
    harness.require(PROXY, "configurable-http-proxy is missing. Run: npm install")

    def prepare(folder, env):
        extra = FOR_THE_TEST.format(
            folder=folder, path=harness.PATH, hub=harness.free_port(), api=harness.free_port(), proxy=PROXY
        )
        (folder / "jupyterhub_config.py").write_text(
            (harness.ROOT / "docs/jupyterhub_config.py").read_text() + extra
        )

    with harness.server(
        "jupyterhub", "--JupyterHub.bind_url=http://127.0.0.1:{port}", prepare=prepare
    ) as hub:
        harness.wait_until(lambda: "JupyterHub is now running" in hub.log)
        tabs, settings = {}, {"first": 0.05, "second": 0.8}
        for name, h in settings.items():
            tab = tabs[name] = visit(hub.url, wait=False, ignore=f"{OTHERS}|shutdown|favicon", height=1600)
            tab.page.get_by_label("Username").fill(name)
            tab.page.get_by_role("button", name="Sign in").click()
            tab.page.wait_for_url(f"**/user/{name}/voila/render/lessons/dashboard.ipynb*", timeout=120_000)
            tab.type("h", str(h))
        for name, h in settings.items():
            expect_verdicts(tabs[name].page, sw.SideBySide(h=h, tour_step=0))
        tabs["first"].button("Copy link").click()
        copied = tabs["first"].page.get_by_label("Link to these settings")
        expect(copied).to_have_value(
            re.compile("/hub/user-redirect/voila/render/lessons/dashboard.ipynb.*#.*h=0.05")
        )
        assert tabs["second"].context.request.get(f"{hub.url}/user/first/api/contents").status in (302, 403)

        tab.page.goto(f"{hub.url}/user/second/lab/tree/lessons/02_decay.ipynb")
        run_all(tab)
        for name in ("Free play", "Exploding"):
            # The notebook has a second lesson with the same presets, and may still be scrolling to it.
            tab.page.locator(".sw").first.get_by_role("button", name=name).dispatch_event("click")
        expect(tab.verdict()).to_have_attribute("data-kind", "unstable")
        expect(tabs["first"].box("h")).to_have_value("0.05")
        for tab in tabs.values():
            tab.page.goto("about:blank")
