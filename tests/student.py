"""Act as a visitor to the app without a browser, through the page's requests and the kernel's socket."""

import asyncio
import json
import re
import uuid

from jupyter_server.services.kernels.connection.base import deserialize_msg_from_ws_v1, serialize_msg_to_ws_v1
from stepwidgets.app.pages import KERNEL_ID
from tornado.httpclient import AsyncHTTPClient
from tornado.websocket import websocket_connect


class Student:
    async def open(self, url, page="/"):
        """Load the page and fetch its widgets' state, which is all that the first figure waits for."""
        response = await AsyncHTTPClient(max_clients=500).fetch(url + page, request_timeout=300)
        html = response.body.decode()
        self.kernel = KERNEL_ID.search(html)[1]
        self.lesson = re.search(r'"model_id": "(\w+)"', html)[1]
        self.session = uuid.uuid4().hex
        address = f"{url.replace('http', 'ws')}/api/kernels/{self.kernel}/channels?session_id={self.session}"
        self.socket = await websocket_connect(
            address, connect_timeout=300, subprotocols=["v1.kernel.websocket.jupyter.org"]
        )
        control = uuid.uuid4().hex
        self.send(
            "comm_open",
            {"comm_id": control, "target_name": "jupyter.widget.control", "data": {}},
            {"version": "1.0.0"},
        )
        self.send("comm_msg", {"comm_id": control, "data": {"method": "request_states"}})
        await self.until(lambda data: data.get("method") == "update_states")
        return self

    def send(self, kind, content, metadata=None):
        header = {
            "msg_id": uuid.uuid4().hex,
            "msg_type": kind,
            "session": self.session,
            "username": "",
            "version": "5.3",
        }
        message = {
            "header": header,
            "parent_header": {},
            "metadata": metadata or {},
            "content": content,
            "channel": "shell",
        }
        self.socket.write_message(
            serialize_msg_to_ws_v1(message, "shell", lambda part: json.dumps(part).encode()), binary=True
        )

    async def until(self, wanted):
        while True:
            _, parts = deserialize_msg_from_ws_v1(await asyncio.wait_for(self.socket.read_message(), 120))
            if wanted(data := json.loads(parts[3]).get("data", {})):
                return data

    async def ask(self, **request):
        """Send the lesson a request as its page would, and return the reply."""
        name = uuid.uuid4().hex
        self.send(
            "comm_msg",
            {"comm_id": self.lesson, "data": {"method": "custom", "content": {"id": name, **request}}},
        )
        return (await self.until(lambda data: data.get("content", {}).get("id") == name))["content"]


def reply_of(box, student, typed=None):
    """Send an answer box the request that its page would send, and return the reply."""
    replies = []
    box.send = replies.append
    box._handle_custom_msg({"id": 1, "student": student, "typed": typed}, [])
    return replies[0]
