"""The dashboard, its tour and the sandbox in Firefox and WebKit, for the app and for the site."""

import re

import pytest
import stepwidgets as sw

from .. import harness
from .checks import verdicts_of
from .hosting import Host
from .other_browsers import Window, firefox, webkit

pytestmark = pytest.mark.site


@pytest.fixture(scope="module", params=[firefox, webkit], ids=lambda start: start.__name__)
def window(request):
    with request.param() as driver:
        yield Window(driver)


@pytest.fixture(scope="module")
def addresses(shipped_site):
    with harness.app("--preheat", "0") as app, Host(shipped_site) as site:
        yield {"app": f"{app.url}/voila/render/{{}}.ipynb", "site": f"{site.url}/{{}}.html"}


@pytest.fixture
def address(request, addresses):
    return addresses[request.param].format


@pytest.mark.parametrize("address", ["site", pytest.param("app", marks=pytest.mark.release)], indirect=True)
def test_the_dashboard_and_its_tour(window, address):
    link = "#lesson=side_by_side&h=0.3&k=10&v=1"
    window.open(address("dashboard") + link)
    window.says(".sw-note", verdicts_of(sw.from_link(link))[1])
    assert "too old" not in window.find("body").text
    window.drag(window.find(".sw-number input[type=range]"), (0.5, 0.5), (0.3, 0.5), (0.02, 0.5))
    window.until(lambda: sw.from_link(window.driver.current_url).h < 0.05)
    window.until(lambda: not window.all('.sw-note[data-kind="unstable"]'))
    time = window.find(".sw-time").text
    window.click("Play")
    window.until(lambda: window.find(".sw-time").text != time)
    window.click("Pause")

    window.click("Start the tour")
    steps = sw.SideBySide().tour
    assert any(step.ask for step in steps)
    for step in steps:
        window.says(".sw-tour-text", step.text)
        if step.ask:
            window.find(".sw-question")
            for box in window.all(".sw-question input"):
                box.send_keys("1")
            window.find(".sw-question button").click()
            window.find(".sw:not(.sw-veiled)")
        window.click("Next")
    window.click("Projector")
    assert window.find(".sw-projector").size["height"] == window.driver.execute_script("return innerHeight")


@pytest.mark.parametrize("address", ["app", pytest.param("site", marks=pytest.mark.release)], indirect=True)
def test_the_sandbox(window, address):
    window.open(address("13_sandbox") + "#lesson=sandbox&v=1")
    window.click("Empty")
    window.click(window.find("button[value=cloth]").text)
    scene = window.find(".sw-touchable")
    window.drag(scene, (0.5, 0.2))
    window.until(lambda: re.search(r"144\D+264", scene.get_attribute("aria-label")))
    window.click(window.find("button[value=cut]").text)
    window.drag(scene, (0.3, 0.3), (0.5, 0.31), (0.7, 0.32))
    window.until(lambda: "264" not in scene.get_attribute("aria-label"))
    window.click("Play")
    window.until(lambda: float(window.find(".sw-time").text[4:-2]) > 0.5)
    window.click("Pause")
    assert window.driver.execute_script("return String(getSelection())") == ""
