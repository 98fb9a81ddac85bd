"""A kernel of any Python environment, driven by messages as a notebook's page would drive it."""

import contextlib
import os

from jupyter_client import KernelManager
from jupyter_client.kernelspec import KernelSpec

VIEW = "application/vnd.jupyter.widget-view+json"


class Kernel:
    def __init__(self, client):
        self.client = client
        self.opened = {}  # This holds the message that opened each widget.

    def _until_idle(self, request):
        """Return what the kernel publishes while it handles a request. An error fails the test."""
        messages = []
        while True:
            message = self.client.get_iopub_msg(timeout=300)
            kind, content = message["msg_type"], message["content"]
            if message["parent_header"].get("msg_id") != request:
                continue
            if kind == "status" and content["execution_state"] == "idle":
                break
            if kind == "comm_open":
                self.opened[content["comm_id"]] = message
            messages.append(message)
        errors = [m["content"].get("traceback") or m["content"].get("text", "") for m in messages]
        for error in map("".join, errors):
            assert "Traceback" not in error, error[-1500:]
        return messages

    def run(self, code):
        return self._until_idle(self.client.execute(code))

    def printed(self, code):
        return "".join(m["content"]["text"] for m in self.run(code) if m["msg_type"] == "stream")

    def output(self, code):
        """Return the content of the one message that displays the cell's last line."""
        (shown,) = (m for m in self.run(code) if m["msg_type"] in ("execute_result", "display_data"))
        return shown["content"]

    def widget(self, code):
        """Return the id of the widget that the cell displays."""
        return self.output(code)["data"][VIEW]["model_id"]

    def send(self, widget, data):
        """Send a message to a widget, and return the messages that this widget sends back."""
        request = self.client.session.msg("comm_msg", {"comm_id": widget, "data": data})
        self.client.shell_channel.send(request)
        return [m for m in self._until_idle(request["msg_id"]) if m["content"].get("comm_id") == widget]

    def ask(self, widget, **request):
        """Send a lesson a request, and return its reply, the reply's buffers and the lesson's new state, if any."""
        *updates, reply = self.send(widget, {"method": "custom", "content": {"id": "test", **request}})
        states = [m["content"]["data"].get("state", {}).get("_state") for m in updates]
        return reply["content"]["data"]["content"], reply["buffers"], next(filter(None, states), None)

    def modules(self):
        """Return the JavaScript modules that the page would have to load."""
        return {m["content"]["data"]["state"]["_model_module"] for m in self.opened.values()}


@contextlib.contextmanager
def started(python, folder, **env):
    manager = KernelManager()
    manager._kernel_spec = KernelSpec(
        argv=[str(python), "-m", "ipykernel_launcher", "-f", "{connection_file}"]
    )
    manager.start_kernel(cwd=folder, env={**os.environ, "IPYTHONDIR": str(folder / "ipython"), **env})
    client = manager.client()
    try:
        client.start_channels()
        client.wait_for_ready(120)
        yield Kernel(client)
    finally:
        client.stop_channels()
        manager.shutdown_kernel(now=True)
