"""A tab in which many pages of a site use one Pyodide, since each start of Pyodide takes about 10 s of CPU time.

A second page keeps the site's real worker alive. Each lesson's page still sends that worker its own set-up and its own
notebook's code, but only when the test lets it.
"""

import contextlib

from .hosting import Host
from .tab import Tab, with_cores

KEEPER = """<script>
const channel = new BroadcastChannel("python");
let worker;
channel.onmessage = ({ data: { url, message } }) => {
  worker ??= Object.assign(new Worker(url, { type: "module" }), { onmessage: ({ data }) => channel.postMessage(data) });
  worker.postMessage(message);
};
</script>"""
BORROW_THE_WORKER = """{
  const released = new Promise((resolve) => (window.releasePython = resolve));
  window.Worker = class extends BroadcastChannel {
    constructor(url) {
      super("python");
      this.url = new URL(url, location.href).href;
    }
    postMessage(message) {
      released.then(() => super.postMessage({ url: this.url, message }));
    }
    terminate() {
      this.close();
    }
  };
}"""
LOAD_ONCE = """import * as real from "./pyodide.mjs?real";
let loading;
export const loadPyodide = (options) => (loading ??= real.loadPyodide(options));"""


class SiteTab(Tab):
    def __init__(self, browser, url):
        super().__init__(
            browser, reduced_motion="reduce", service_workers="block", ignore="scipy", has_touch=True
        )
        self.url = url
        self.context.route("**/keeper", lambda route: route.fulfill(content_type="text/html", body=KEEPER))
        self.context.route(
            "**/pyodide.mjs", lambda route: route.fulfill(content_type="text/javascript", body=LOAD_ONCE)
        )
        keeper = self.context.new_page()
        self.watch(keeper)
        keeper.goto(f"{url}/keeper")
        self.page.add_init_script(with_cores(8) + BORROW_THE_WORKER)

    def open(self, path="", width=1280, height=720, color_scheme="light"):
        self.page.goto("about:blank")
        self.context.pages[1].evaluate("localStorage.clear()")  # Each test is a student's first visit.
        self.page.set_viewport_size({"width": width, "height": height})
        self.page.emulate_media(color_scheme=color_scheme)
        self.page.goto(f"{self.url}/{path}")

    def start_python(self):
        self.page.evaluate("releasePython()")
        self.wait_for_python()

    @contextlib.contextmanager
    def checked(self):
        """Fail if an error is logged, or another host is contacted, inside the block."""
        self.problems.clear()
        yield self
        assert not self.problems


@contextlib.contextmanager
def site_tab(browser, folder):
    with Host(folder) as host, contextlib.closing(SiteTab(browser, host.url)) as tab:
        yield tab
