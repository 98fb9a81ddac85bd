"""How the app starts and stops its kernels."""

import time
from typing import Any

from ipykernel.kernelspec import RESOURCES, get_kernel_dict
from jupyter_client.kernelspec import KernelSpec, KernelSpecManager
from jupyter_server.services.kernels.kernelmanager import AsyncMappingKernelManager


class ThisPython(KernelSpecManager):
    """Offers one kernel: the Python that runs the app, where stepwidgets is known to be installed."""

    def find_kernel_specs(self) -> dict[str, str]:
        return {"python3": str(RESOURCES)}

    def get_kernel_spec(self, kernel_name: str) -> KernelSpec:
        spec = get_kernel_dict(
            extra_arguments=["--HistoryManager.enabled=False", "--IPKernelApp.log_level=ERROR"]
        )
        return KernelSpec(resource_dir=str(RESOURCES), **spec)


class Kernels(AsyncMappingKernelManager):
    """Counts a kernel's idle time from when it left the preheated pool."""

    def __init__(self, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self._in_use_since: dict[str, float] = {}

    async def cull_kernel_if_idle(self, kernel_id: str) -> None:
        # Voila calls this only for kernels outside the pool. One that waited there for an hour
        # looks long abandoned in the moment before its page connects.
        self._in_use_since = {key: since for key, since in self._in_use_since.items() if key in self}
        now = time.monotonic()
        if now - self._in_use_since.setdefault(kernel_id, now) >= self.cull_idle_timeout:
            await super().cull_kernel_if_idle(kernel_id)
