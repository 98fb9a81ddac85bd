"""Choose the address that phones are given."""

import ipaddress
from urllib.parse import urlsplit


def for_phones(seen: str, own: str) -> tuple[str, bool]:
    """Return the app's address for phones, and whether they can reach it.

    `seen` is the app's address in the lecturer's browser. It is preferred, because it may be that of a proxy.
    `own` is the address on which the server listens.
    """
    for address in (seen, own):
        if _is_shared(urlsplit(address).hostname or ""):
            return address, True
    # A computer's bare name is the last choice, because phones often cannot look it up.
    name = urlsplit(seen).hostname or ""
    return seen, name != "localhost" and name.replace("-", "").isalnum()


def _is_shared(host: str) -> bool:
    try:
        ip = ipaddress.ip_address(host)
    except ValueError:
        return "." in host and not host.endswith(".localhost")
    return not (ip.is_loopback or ip.is_unspecified)
