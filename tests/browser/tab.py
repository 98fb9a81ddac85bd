"""A browser tab, used as a student would use it."""

import re
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect
from stepwidgets.app import gallery, notebooks
from stepwidgets.lesson import catalogue

from ..harness import DRAWN, wait_until

ENTRIES = gallery.entries()
LAPTOP, NARROW = {"width": 1280, "height": 720}, {"width": 360, "height": 740}
PHONE = {"width": 390, "height": 664, "has_touch": True, "is_mobile": True}
CLIPBOARD = {"permissions": ["clipboard-read", "clipboard-write"]}
WHITE, BLACK = "rgb(255, 255, 255)", "rgb(17, 17, 17)"  # These are the backgrounds of the two themes.
SLOW = 180_000  # Pyodide gets this many milliseconds to start.
FRAMES = (
    "n => new Promise(done => { const next = () => n-- ? requestAnimationFrame(next) : done(); next(); })"
)
# This makes the page behave as on a device that is too slow for any deadline of a few seconds.
TOO_SLOW = """{
  const timeout = AbortSignal.timeout.bind(AbortSignal);
  AbortSignal.timeout = (ms) => timeout(ms < 5000 ? 0 : ms);
  const later = setTimeout; // The widget manager looks for a model every 100 ms, for two seconds.
  window.setTimeout = (then, ms, ...rest) => later(then, ms === 100 && new Error().stack.includes("get_model") ? 5000 : ms, ...rest);
}"""
# Without a GPU, JupyterLab's splash screen and spinners take as much CPU time as its Python.
STILL_EDITOR = r"""if (/\/(lab|notebooks)(\/|$)/.test(location.pathname) && !location.pathname.includes("/voila/")) {
  const sheet = new CSSStyleSheet();
  sheet.replaceSync("*, ::before, ::after { animation: none !important; transition: none !important }");
  document.adoptedStyleSheets = [sheet];
}"""
FOLLOW = """link => {
  history.replaceState(null, "", link);
  dispatchEvent(new HashChangeEvent("hashchange", { newURL: location.href }));
}"""
RESET_THE_PLAYER_AND_THE_FOLDS = """() => {
  const change = (selector, value, type) =>
    document.querySelectorAll(selector).forEach(node => Object.assign(node, { value }).dispatchEvent(new Event(type)));
  document.querySelector(".sw [aria-label=Pause]")?.click();
  document.querySelector(".sw [aria-label=Restart]").click();
  change(".sw-speed", 1, "change");
  change(".sw-scrub", 1e9, "input");
  document.querySelectorAll(".sw details").forEach(fold => (fold.open = false));
  document.activeElement.blur();
  scrollTo(0, 0);
}"""


def on_page(*lessons):
    """Return a mark that gives a test the app's page of each of these lessons, as the fixture `tab`."""
    return pytest.mark.parametrize("tab", lessons, indirect=True)


def with_cores(count):
    """Return a script that makes a page see this many cores. The site chooses its kind of worker by that number."""
    return f'Object.defineProperty(navigator, "hardwareConcurrency", {{ value: {count} }});'


def page_of(entry):
    return entry.file.replace(".ipynb", ".html")


def run_all(tab):
    """Run all cells in JupyterLab or JupyterLite."""
    expect(tab.page.get_by_text("| Idle")).to_be_visible(timeout=SLOW)
    tab.page.get_by_role("menuitem", name="Run", exact=True).click()
    tab.page.locator('.lm-Menu [data-command="runmenu:run-all"]').click()


def in_free_play(url):
    """Return the address of a shipped page with a link to its lesson's defaults, so that the tour does not open."""
    file = urlsplit(url).path.rpartition("/")[2] or notebooks.HOME
    lesson = next((entry.lesson for entry in ENTRIES if entry.file == file), None)
    return f"{url}#lesson={lesson}&v=1" if lesson and "#" not in url else url


class Tab:
    def __init__(self, browser, width=1280, height=720, ignore=None, **options):
        self.context = browser.new_context(viewport={"width": width, "height": height}, **options)
        self.page = self.context.new_page()
        self.page.set_default_timeout(40_000)
        self.problems = []
        self.sent = []  # This collects the messages to the kernel.
        self.ignore = ignore
        self.watch(self.page)
        self.page.on(
            "websocket", lambda socket: socket.on("framesent", lambda frame: self.sent.append(frame))
        )
        # The browser cannot look up other hosts. A route would delay each request, and would turn off the cache.
        self.context.on("request", self._report_other_host)
        if options.get("reduced_motion") == "reduce":
            self.context.add_init_script(STILL_EDITOR)

    def watch(self, page):
        page.on("console", lambda m: m.type == "error" and self._problem(f"{m.text} {m.location['url']}"))
        page.on("pageerror", lambda error: self._problem(error.stack or error.message))

    def _problem(self, text):
        if not (self.ignore and re.search(self.ignore, text)):
            self.problems.append(text)

    def _report_other_host(self, request):
        if urlsplit(request.url).hostname not in ("127.0.0.1", None):
            self._problem(f"outside request: {request.url}")

    def close(self):
        if not self.page.is_closed():
            self.context.unroute_all()
            self.page.goto("about:blank")  # This lets the page stop its kernel.
        self.context.close()

    def wait_for_figures(self):
        self.page.wait_for_selector(DRAWN, state="attached")

    def wait_for_python(self):
        """Wait until the site's Python has loaded or failed."""
        self.page.wait_for_selector(".sw:not(.sw-coming, .sw-opening)", timeout=SLOW)

    def wait_for_equations(self):
        """Wait for the equations, which are the last part of a page to load."""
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

    def link_to(self, notebook):
        return self.page.locator(f'a[href*="{notebook}"]:visible').first

    def follow(self, link):
        """Open a link in the page that is already loaded, even if the address has that link."""
        self.page.evaluate(FOLLOW, link)
        self.settle()

    def wait_for_link(self, condition):
        """Return the link in the address once it satisfies the condition. The page writes it with a short delay."""
        wait_until(lambda: condition(self.page.evaluate("location.hash")), 40)
        return self.page.evaluate("location.hash")

    def copy(self, button):
        self.button(button).click()
        expect(self.page.get_by_text("Copied.")).to_be_in_viewport()
        return self.page.evaluate("navigator.clipboard.readText()")

    def download(self, kind):
        with self.page.expect_download() as download:
            self.button("Download").click()
            self.button(f"Download {kind}").click()
        return download.value

    def slider(self, symbol):
        return self.page.get_by_role("slider", name=re.compile(rf"^{symbol} ")).first

    def box(self, symbol):
        return self.page.get_by_role("textbox", name=re.compile(rf"^{symbol} ")).first

    def off_the_plot(self):
        return self.page.locator(".sw-labels").get_by_text("off the plot")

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
        """Drag the slider with the mouse to that fraction of its length."""
        self.slider(symbol).scroll_into_view_if_needed()
        box = self.slider(symbol).bounding_box()
        y = box["y"] + box["height"] / 2
        self.page.mouse.move(box["x"] + box["width"] / 2, y)
        self.page.mouse.down()
        self.page.mouse.move(box["x"] + box["width"] * share, y, steps=4)
        self.page.mouse.up()
        self.settle()

    def drag_handle(self, right=0, up=0):
        box = self.page.locator(".sw-handle").first.bounding_box()
        x, y = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
        self.page.mouse.move(x, y)
        self.page.mouse.down()
        self.page.mouse.move(x + right, y - up, steps=4)
        self.page.mouse.up()
        self.settle()

    def drawing(self):
        self.frames(4)
        return self.page.eval_on_selector_all(".sw path.line", "paths => paths.map(p => p.getAttribute('d'))")


class LessonTab(Tab):
    """The app's page of one shipped lesson. Every second page has the dark theme."""

    def __init__(self, browser, url, name):
        (entry,) = (entry for entry in ENTRIES if entry.lesson == name)
        self.name, self.lesson, self.is_dark = name, catalogue.load(name), ENTRIES.index(entry) % 2 == 1
        theme = "dark" if self.is_dark else "light"
        super().__init__(browser, color_scheme=theme, reduced_motion="reduce", has_touch=True, **CLIPBOARD)
        self.page.goto(f"{url}/voila/render/{entry.file}")
        self.wait_for_figures()
        self.wait_for_equations()

    def reset(self):
        self.page.mouse.up()
        self.page.set_viewport_size(LAPTOP)
        self.page.emulate_media(reduced_motion="reduce")
        self.page.evaluate(FOLLOW, f"#lesson={self.name}&v=1")
        expect(self.page.locator('.sw[data-waiting="true"]')).to_have_count(0)
        self.page.evaluate("stepwidgetsMemory.forget()")
        self.page.evaluate(RESET_THE_PLAYER_AND_THE_FOLDS)
        self.settle()

    def field(self, name):
        """Return the box in which the parameter of that name is typed."""
        label = self.lesson.parameters()[name].label
        return self.page.get_by_role(
            "textbox", name=re.compile(f"^{re.escape(label)}(, typed value|$)")
        ).first
