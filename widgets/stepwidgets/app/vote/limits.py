"""The limits of a class vote. docs/voting.md states them."""

import time
from collections import Counter
from collections.abc import Callable, Hashable

MOST_PHONES = 2000  # in one round
MOST_QUESTIONS = 300  # in one room
MOST_OPTIONS = 26
MOST_ROOMS, MOST_ROOMS_OF_AN_ADDRESS = 500, 100
PHONE_BYTES, LECTURER_BYTES = 2000, 20_000  # in one request
#: A room is forgotten this many seconds after its lecturer last used it. The second time applies if no phone has joined.
KEPT_FOR, KEPT_EMPTY_FOR = 24 * 3600, 600

WINDOW = 10  # The rates below count the requests in this many seconds.
PHONE_RATE, LECTURER_RATE = 20, 100
ADDRESS_RATE = 5000  # This counts the votes in one room. A whole hall may share one IP address.


class Refused(ValueError):
    """A request that is refused, with a message for the person who sent it."""


class Forbidden(Refused):
    """The request does not have the lecturer's key."""


class Unknown(Refused):
    """No room has this code."""


class TooLate(Refused):
    """The request is about a round or a question that has ended."""


class TooLarge(Refused):
    """The request has too many bytes."""


class TooMany(Refused):
    """A count or a rate has reached its limit."""


class Rates:
    """Count each sender's requests, and start again every `WINDOW` seconds."""

    def __init__(self, clock: Callable[[], float] = time.monotonic) -> None:
        self.clock, self.since = clock, clock()
        self.counts: Counter[Hashable] = Counter()

    def count(self, sender: Hashable, most: int) -> None:
        if self.clock() - self.since >= WINDOW:
            self.since, self.counts = self.clock(), Counter()
        self.counts[sender] += 1
        if self.counts[sender] > most:
            raise TooMany(f"There were too many requests. Wait {WINDOW} seconds, and try again.")
