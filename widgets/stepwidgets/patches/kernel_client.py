"""Fix the client with which Voila runs a notebook, for cells that write to an Output widget, as `interact` does."""

from typing import Any

import zmq
from jupyter_client.asynchronous.client import AsyncKernelClient
from jupyter_client.channels import AsyncZMQSocketChannel
from jupyter_server.services.kernels.kernelmanager import ServerKernelManager
from traitlets import Type

LINGER = 1000  # A closing socket has this many milliseconds to send its last messages.


class ShellChannel(AsyncZMQSocketChannel):
    """A kernel channel on which sending a message cannot make nbclient miss the end of a cell."""

    def send(self, msg: dict[str, Any]) -> None:
        super().send(msg)
        # Sending can consume the signal that a reply has arrived, and the page would then never finish loading.
        # Reading the socket's events wakes the task that is waiting for the reply.
        self.socket.get(zmq.EVENTS)

    def stop(self) -> None:
        if self.socket is not None:
            self.socket.close(linger=LINGER)  # The last output may not have been sent yet.
        super().stop()


class Client(AsyncKernelClient):
    shell_channel_class = Type(ShellChannel)


class Manager(ServerKernelManager):
    """Give a server's kernels that client. In jupyter_client 8.6, which Binder has, no setting can choose it."""

    client_factory = Type(Client)


MANAGER = f"{__name__}.{Manager.__name__}"  # This is the value for the setting `kernel_manager_class`.
