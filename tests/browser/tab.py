"""A browser tab, used as a student would use it."""

import re
from urllib.parse import urlsplit

from playwright.sync_api import expect
from stepwidgets.app import gallery, notebooks

from ..harness import DRAWN

ENTRIES = gallery.entries()
PHONE = {"width": 390, "height": 664, "has_touch": True, "is_mobile": True}
FRAMES = (
    "n => new Promise(done => { const next = () => n-- ? requestAnimationFrame(next) : done(); next(); })"
)
# Makes the page behave as on a device too slow for any deadline of a few seconds.
TOO_SLOW = """{
  const timeout = AbortSignal.timeout.bind(AbortSignal);
  AbortSignal.timeout = (ms) => timeout(ms < 5000 ? 0 : ms);
  const later = setTimeout; // the widget manager looks for a model every 100 ms, for two seconds
  window.setTimeout = (then, ms, ...rest) => later(then, ms === 100 && new Error().stack.includes("get_model") ? 5000 : ms, ...rest);
}"""


def in_free_play(url):
    """The address of a shipped page, with a link to its lesson's defaults in place of the tour."""
    file = urlsplit(url).path.rpartition("/")[2] or notebooks.HOME
    lesson = next((entry.lesson for entry in ENTRIES if entry.file == file), None)
    return f"{url}#lesson={lesson}&v=1" if lesson and "#" not in url else url


class Tab:
    def __init__(self, browser, width=1280, height=720, ignore=None, watched=True, **options):
        """A `watched` tab reports requests to other hosts. That also drops the beacon of a page that is left."""
        self.context = browser.new_context(viewport={"width": width, "height": height}, **options)
        self.page = self.context.new_page()
        self.page.set_default_timeout(40_000)
        self.problems = []
        self.sent = []  # messages to the kernel
        self.ignore = ignore
        self.page.on(
            "console", lambda m: m.type == "error" and self._problem(f"{m.text} {m.location['url']}")
        )
        self.page.on("pageerror", lambda error: self._problem(error.stack or error.message))
        self.page.on(
            "websocket", lambda socket: socket.on("framesent", lambda frame: self.sent.append(frame))
        )
        if watched:
            self.context.route(lambda url: urlsplit(url).hostname not in ("127.0.0.1", None), self._outside)

    def _problem(self, text):
        if not (self.ignore and re.search(self.ignore, text)):
            self.problems.append(text)

    def _outside(self, route):
        self._problem(f"outside request: {route.request.url}")
        route.abort()

    def close(self):
        if not self.page.is_closed():
            self.context.unroute_all()
            self.page.goto("about:blank")  # lets the page stop its kernel
        self.context.close()

    def wait_for_figures(self):
        self.page.wait_for_selector(DRAWN, state="attached")

    def wait_for_python(self):
        """In the site. It has then arrived, or failed."""
        self.page.wait_for_selector(".sw:not(.sw-coming, .sw-opening)", timeout=180_000)

    def wait_for_equations(self):
        """They are the last part of a page to load."""
        self.page.wait_for_selector("mjx-container", state="attached")
        self.frames(2)
        self.page.evaluate("document.fonts.ready")

    def frames(self, count):
        self.page.evaluate(FRAMES, count)

    def settle(self):
        """Wait until the kernel has answered and the answer is drawn."""
        expect(self.page.locator('.sw[data-waiting="true"]')).to_have_count(0)
        self.frames(4)

    def button(self, name):
        return self.page.get_by_role("button", name=name, exact=True).first

    def download(self, kind):
        self.button("Download").click()
        self.button(f"Download {kind}").click()

    def slider(self, symbol):
        return self.page.get_by_role("slider", name=re.compile(rf"^{symbol} ")).first

    def box(self, symbol):
        return self.page.get_by_role("textbox", name=re.compile(rf"^{symbol} ")).first

    def type(self, symbol, text):
        self.box(symbol).fill(text)
        self.box(symbol).press("Enter")
        self.settle()

    def verdict(self, index=0):
        return self.page.locator(".sw").get_by_role("status").nth(index)

    def seek(self, key):
        self.page.get_by_role("slider", name="Time", exact=True).first.press(key)
        self.frames(4)

    def drag(self, symbol, share):
        """Take the slider with the mouse to that share of its length."""
        self.slider(symbol).scroll_into_view_if_needed()
        box = self.slider(symbol).bounding_box()
        y = box["y"] + box["height"] / 2
        self.page.mouse.move(box["x"] + box["width"] / 2, y)
        self.page.mouse.down()
        self.page.mouse.move(box["x"] + box["width"] * share, y, steps=4)
        self.page.mouse.up()
        self.settle()

    def drawing(self):
        self.frames(4)
        return self.page.eval_on_selector_all(".sw path.line", "paths => paths.map(p => p.getAttribute('d'))")
