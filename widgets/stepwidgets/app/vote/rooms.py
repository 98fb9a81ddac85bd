"""The rooms of a server. A room belongs to one lecturer, and phones stay in it from one question to the next."""

import secrets
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from . import limits
from .limits import Forbidden, Rates, TooLate, TooMany, Unknown
from .poll import Phase, Poll

DIGITS = 5  # in a room's code


@dataclass
class Room:
    """The questions that one lecturer has asked. Everyone may know the code, and only the lecturer knows the key."""

    code: str
    opened_from: str  # This is the lecturer's IP address.
    last_used: float
    key: str = field(default_factory=secrets.token_urlsafe)
    polls: list[Poll] = field(default_factory=list)
    has_phones: bool = False

    def ask(self, data: Any) -> Poll:
        """Open a question in place of the present one. Asking the open question again keeps its votes."""
        if self.polls and self.polls[-1].phase == Phase.OPEN and self.polls[-1].data == data:
            return self.polls[-1]
        if len(self.polls) >= limits.MOST_QUESTIONS:
            raise TooMany(
                f"A class can vote on at most {limits.MOST_QUESTIONS} questions. Download the votes, and restart the app."
            )
        poll = Poll(len(self.polls) + 1, data)
        if self.polls:
            self.polls[-1].end(Phase.CANCELLED)
        self.polls.append(poll)
        return poll

    def poll(self, number: object) -> Poll:
        if not (isinstance(number, int) and 1 <= number <= len(self.polls)):
            raise TooLate("This vote has no such question.")
        return self.polls[number - 1]

    def for_phone(self, phone: str) -> dict[str, Any]:
        """Return the open question or its result. A phone that slept through its last result gets that too."""
        if not self.polls:
            return {"question": None, "result": None}
        present = self.polls[-1]
        if present.phase == Phase.REVEALED:
            if present.has_voted(phone):
                present.told.add(phone)
            return {"question": None, "result": present.for_phone(phone)}
        last = next((poll for poll in reversed(self.polls) if poll.has_voted(phone)), present)
        has_missed = last.phase == Phase.REVEALED and phone not in last.told
        return {
            "question": present.for_phone(phone) if present.phase == Phase.OPEN else None,
            "result": last.for_phone(phone) if has_missed else None,
        }


class Rooms:
    """All the rooms. A new room never replaces another, so no visitor can disturb a lecturer's vote."""

    def __init__(self, clock: Callable[[], float] = time.monotonic) -> None:
        self.clock, self.rates = clock, Rates(clock)
        self.by_code: dict[str, Room] = {}

    def open(self, key: object, address: str) -> Room:
        """Return the room that has this key, or else a new room."""
        self.by_code = {code: room for code, room in self.by_code.items() if not self._has_expired(room)}
        if self._find(key):
            return self.with_key(key)
        own = sum(room.opened_from == address for room in self.by_code.values())
        if len(self.by_code) >= limits.MOST_ROOMS or own >= limits.MOST_ROOMS_OF_AN_ADDRESS:
            raise TooMany("This server has too many class votes. Try again later, or restart the app.")
        while (code := str(10 ** (DIGITS - 1) + secrets.randbelow(9 * 10 ** (DIGITS - 1)))) in self.by_code:
            pass
        self.by_code[code] = Room(code, address, self.clock())
        return self.by_code[code]

    def with_key(self, key: object) -> Room:
        if not (room := self._find(key)):
            raise Forbidden("The server does not have this vote. The app may have been restarted.")
        self.rates.count(room.key, limits.LECTURER_RATE)
        room.last_used = self.clock()
        return room

    def join(self, code: str) -> Room:
        room = self.by_code.get(code)
        if not room or self._has_expired(room):
            raise Unknown("There is no vote at this address. Check the address, or scan the code again.")
        room.has_phones = True
        return room

    def vote(self, code: str, phone: str, address: str, ballot: dict[str, Any]) -> None:
        room = self.join(code)
        # The phone is counted first, so that one busy phone cannot use up the share of its whole hall.
        self.rates.count(("phone", phone), limits.PHONE_RATE)
        self.rates.count((code, address), limits.ADDRESS_RATE)
        room.poll(ballot.get("number")).vote(phone, ballot.get("round"), ballot.get("answer"))

    def _find(self, key: object) -> Room | None:
        if not (isinstance(key, str) and key.isascii()):
            return None
        rooms = (room for room in self.by_code.values() if secrets.compare_digest(room.key, key))
        return next((room for room in rooms if not self._has_expired(room)), None)

    def _has_expired(self, room: Room) -> bool:
        return self.clock() - room.last_used > (limits.KEPT_FOR if room.has_phones else limits.KEPT_EMPTY_FOR)
