"""Predictions, links, downloads and the projector, in the app."""

import pytest
import stepwidgets as sw
from playwright.sync_api import expect


def decay(app):
    return f"{app.url}/voila/render/02_decay.ipynb"


def test_predict_then_see(app, visit):
    tab = visit(decay(app))
    tab.button("Predict first").press("Enter")
    expect(tab.page.locator(".sw-title")).to_have_text(["At the start"])
    tab.type("h", "0.3")
    assert "Explodes" not in tab.page.locator(".sw").text_content()
    tab.button("oscillate and die away").press("Enter")
    expect(tab.verdict()).to_contain_text("You said oscillate and die away, and the run says explode")
    expect(tab.page.get_by_text("off the plot")).to_be_visible()
    tab.type("h", "0.01")
    expect(tab.button("stay smooth")).to_be_visible()


def test_the_address_and_the_copied_link_hold_the_settings(app, visit):
    tab = visit(
        f"{app.url}/#lesson=side_by_side&h=0.123456789&k=7&x=0.05&v=1",
        permissions=["clipboard-read", "clipboard-write"],
    )
    expect(tab.box("h")).to_have_value("0.123456789")
    tab.type("k", "1/3")
    tab.page.wait_for_url("**k=0.333*")
    tab.button("Copy link").click()
    expect(tab.page.get_by_text("Copied.")).to_be_visible()
    assert tab.page.evaluate("navigator.clipboard.readText()") == tab.page.url
    assert (sw.from_link(tab.page.url).k, sw.from_link(tab.page.url).h) == (1 / 3, 0.123456789)
    tab.page.reload()
    expect(tab.box("k")).to_have_value(str(1 / 3))


def test_a_damaged_link_opens_the_defaults_and_says_why(app, visit):
    tab = visit(f"{decay(app)}#lesson=decay&h=0.3&k=1")
    expect(tab.page.locator(".sw-error")).to_contain_text("cut short")
    expect(tab.box("h")).to_have_value("0.17")


@pytest.mark.slow
def test_downloads_and_the_page_that_plays_alone(app, visit, tmp_path):
    tab = visit(decay(app))
    for name, start in (("CSV", b"explicit Euler: t (s)"), ("PNG", b"\x89PNG"), ("HTML", b"<!doctype html>")):
        with tab.page.expect_download() as download:
            tab.download(name)
        download.value.save_as(path := tmp_path / download.value.suggested_filename)
        assert path.read_bytes().startswith(start)
    with tab.page.expect_download():
        tab.download("GIF")
        expect(tab.page.get_by_text("Drawing frame")).to_be_visible()
    alone = visit(path.as_uri(), wait=False, offline=True, playing=True)
    expect(alone.verdict()).to_contain_text("hk = 1.7")
    time = alone.page.locator(".sw-time")
    expect(time).not_to_have_text(time.inner_text())
    alone.button("Pause").click()
    expect(alone.button("Play")).to_be_visible()


def test_reduced_motion_stops_autoplay_and_the_keys_drive_the_projector(app, visit):
    tab = visit(decay(app))
    expect(tab.button("Play")).to_be_visible()
    tab.button("Projector").click()
    tab.button("Restart").click()
    for key, time in (("ArrowRight", "0.17"), ("ArrowRight", "0.34"), ("ArrowLeft", "0.17")):
        tab.page.keyboard.press(key)
        expect(tab.page.locator(".sw-time")).to_have_text(f"t = {time} s")
    tab.page.keyboard.press("Space")
    expect(tab.button("Pause")).to_be_visible()
    tab.page.keyboard.press("Escape")
    expect(tab.page.locator(".sw-projector")).to_have_count(0)
