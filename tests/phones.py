"""A phone without a browser, for the tests and the benchmark of the class vote."""

import http.client
import json
from urllib.parse import urlsplit


class Phone:
    """A client that keeps its connection and its cookie, as a browser does."""

    def __init__(self, address):
        self.path, self.cookie = urlsplit(address).path, ""
        self.connection = http.client.HTTPConnection(urlsplit(address).netloc, timeout=90)
        self.page = self.send("GET", self.path)[1]

    def send(self, method, path, body=None, **headers):
        """Return the status and the reply."""
        text = json.dumps(body) if isinstance(body, dict) else body
        self.connection.request(
            method, path, text, {"Cookie": self.cookie, "Content-Type": "application/json", **headers}
        )
        response = self.connection.getresponse()
        self.cookie = response.getheader("Set-Cookie", self.cookie).partition(";")[0]
        reply = response.read().decode()
        return response.status, json.loads(reply) if reply.startswith("{") else reply

    def look(self):
        return self.send("GET", f"{self.path}/ballot")[1]

    def vote(self, answer):
        question = self.look()["question"]
        ballot = {"number": question["number"], "round": len(question["votes"]), "answer": answer}
        return self.send("POST", f"{self.path}/ballot", ballot)
