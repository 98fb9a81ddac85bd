"""The class vote without a browser: what it does to a lesson, how votes are counted, and what the server refuses."""

import asyncio
import csv
import io
import json
import threading

import pytest
import stepwidgets as sw
from hypothesis import given
from hypothesis import strategies as st
from stepwidgets.app.vote import address, handlers, limits, tally
from stepwidgets.app.vote.poll import Phase
from stepwidgets.app.vote.rooms import Rooms
from stepwidgets.app.vote.sheet import csv_of
from stepwidgets.authoring import NoQuestion, Question
from stepwidgets.lesson import catalogue
from stepwidgets.page.requests import respond
from tornado.httpserver import HTTPServer
from tornado.netutil import bind_sockets
from tornado.web import Application

from .phones import Phone

NUMERIC = {
    **{"lesson": "Decay", "caption": "k = 10", "prompt": "What is the limit?", "reason": "It is 2/k."},
    **{"unit": "s", "gap": "", "options": [], "meanings": [], "answer": 0.2, "theory": None, "within": 0.1},
}
CHOICE = {**NUMERIC, "unit": "", "options": ["yes", "no"], "meanings": ["", ""], "answer": "no"}


def ask(view, **request):
    response = respond(view, request, print)
    return response.view, json.loads(json.dumps(response.reply))


@pytest.mark.parametrize("name", catalogue.names())
def test_every_lessons_questions_can_be_voted_on_and_restored(name):
    kind = catalogue.load(name)
    start = kind()._present_view
    step = next(index for index, step in enumerate(kind.tour) if step.ask)
    for on_screen in (start, ask(start, values={"tour_step": step})[0]):
        view, reply = ask(on_screen, vote="open")
        question = view.waiting
        assert question is on_screen.question or on_screen is start
        assert not view.visible.notes
        poll = Rooms().open(None, "").ask(reply["question"])
        poll.vote("right", 1, str(question.answer))
        poll.vote("other", 1, question.options[0] if question.options else "-77")
        poll.end(Phase.REVEALED)
        assert poll.for_phone("right")["right"] is True
        other = question.mark(question.options[0] if question.options else -77)
        assert (poll.for_phone("other")["right"], poll.for_phone("other")["feedback"]) == other
        assert poll.for_lecturer()["tally"]["right"] == [1 + other[0]]
        assert not ask(view, vote="reveal")[0].waiting
    assert ask(start, vote="open", settings=reply["settings"])[1]["question"] == reply["question"]


@pytest.mark.parametrize(
    ("h", "answer"), [(0.05, "stay smooth"), (0.15, "oscillate and die away"), (0.3, "explode")]
)
def test_the_answer_is_that_of_the_settings_on_screen(h, answer):
    view, _ = ask(sw.DecayLesson(k=10)._present_view, values={"h": h})
    assert ask(view, vote="open")[1]["question"]["answer"] == answer


def test_an_open_vote_holds_the_settings_and_the_tour_comes_back_after_it():
    view, reply = ask(sw.DecayLesson(tour_step=1)._present_view, vote="open")
    for request in (
        {"values": {"h": 0.3}},
        {"values": {"tour_step": 3}},
        {"values": {"predict": False}},
        {"answer": "explode"},
    ):
        with pytest.raises(ValueError, match="The class is voting"):
            ask(view, **request)
    assert ask(view, link="#lesson=decay&h=0.3&v=1")[0].waiting is view.waiting
    assert ask(view, values={"projector": True})[0].state.vote == "open"
    assert ask(view, vote="end")[0].waiting, "a cancelled vote must not show the result"
    shown, _ = ask(view, vote="reveal")
    assert ask(shown, values={"h": 0.3})[0].state.vote is None
    assert ask(shown, vote="open")[0].waiting.prompt == view.waiting.prompt
    after, _ = ask(shown, vote="end", settings=reply["before"])
    assert (after.state.index, after.question) == (1, None)


def test_a_teachers_lesson_supplies_its_own_question_or_says_why_it_has_none():
    class OwnLimitLesson(sw.DecayLesson):
        def question(self):
            if self.k > 15:
                return NoQuestion("It is too stiff.")
            return Question("What is the limit?", 2 / self.k, "It is 2/k.", unit="s")

    assert ask(OwnLimitLesson(k=8)._present_view, vote="open")[1]["question"]["answer"] == 0.25
    with pytest.raises(ValueError, match="It is too stiff"):
        ask(OwnLimitLesson(k=16)._present_view, vote="open")


@pytest.mark.parametrize(
    ("typed", "right"),
    [
        ("0,2", True),
        ("190 ms", True),
        ("h = 1/5 s", True),
        ("2×10^-1", True),
        ("0.221", False),
        ("−0.2", False),
    ],
)
def test_a_typed_vote_is_read_as_the_lesson_reads_it(typed, right):
    poll = Rooms().open(None, "").ask(NUMERIC)
    poll.vote("a", 1, typed)
    for unreadable in ("", "fast", "1,000", "3 kg", "1e999", "9^9^9^9", "nan", "1" * 201, None, 0.2):
        with pytest.raises(ValueError, match=r"The (answer|vote)"):
            poll.vote("a", 1, unreadable)
    poll.end(Phase.REVEALED)
    assert poll.for_phone("a")["right"] is right


@pytest.mark.parametrize(("question", "other"), [(NUMERIC, 5.0), (CHOICE, "yes")])
def test_before_reveal_nothing_that_is_shown_depends_on_the_answer_or_on_other_votes(question, other):
    def shown(answer, reason):
        room = Rooms().open(None, "")
        poll = room.ask({**question, "answer": answer, "reason": reason})
        poll.vote("me", 1, str(other))
        poll.vote("neighbour", 1, str(answer))
        poll.vote_again()
        seen = [room.for_phone("me"), poll.for_lecturer(), csv_of(room)]
        poll.end(Phase.CANCELLED)
        return [*seen, room.for_phone("me"), poll.for_lecturer()]

    assert shown(question["answer"], "This is why.") == shown(other, "That is why.")


def test_a_phone_has_one_vote_in_each_round_and_gets_a_result_that_it_slept_through():
    room = Rooms().open(None, "")
    poll = room.ask(CHOICE)
    for phone, answer in [("a", "no"), ("a", "yes"), ("b", "yes"), ("c", "no")]:
        poll.vote(phone, 1, answer)
    assert room.ask(dict(CHOICE)) is poll
    poll.vote_again()
    with pytest.raises(limits.TooLate):
        poll.vote("d", 1, "no")
    poll.vote("a", 2, "no")
    poll.end(Phase.REVEALED)
    with pytest.raises(limits.TooLate):
        poll.vote("b", 2, "no")
    assert [bar["counts"] for bar in poll.for_lecturer()["tally"]["options"]] == [[2, 0], [1, 1]]
    assert [room.for_phone(phone)["result"]["right"] for phone in "abd"] == [True, False, None]
    room.ask(NUMERIC)
    assert room.for_phone("a")["result"] is None
    assert room.for_phone("c")["result"]["marks"] == [True, None]
    assert room.for_phone("c")["question"]["unit"] == "s"


def test_the_csv_has_counts_and_safe_text_and_nothing_about_a_phone():
    def written(ballots):
        room = Rooms().open(None, "")
        poll = room.ask({**NUMERIC, "prompt": '=1+1, "so"\n?'})
        for phone, typed in ballots:
            poll.vote(phone, 1, typed)
        poll.end(Phase.REVEALED)
        return [row | {"asked": ""} for row in csv.DictReader(io.StringIO(csv_of(room)))]

    rows = written([("a", "200 ms"), ("b", "-1"), ("c", "my name = 0,2")])
    assert rows == written([("x", "-1"), ("y", "0.2"), ("z", "1/5")])
    assert [(row["answer"], row["right"], row["votes"]) for row in rows] == [
        ("-1.0", "no", "1"),
        ("0.2", "yes", "2"),
    ]
    assert rows[0]["prompt"] == '\'=1+1, "so" ?'


def test_a_histogram_has_round_edges_and_marks_the_answer():
    found = tally.of(Question("?", 4, ""), [[1.0, 2.0, 2.0, 3.7, 4.0, 1e9], []])
    assert found["edges"] == ["1", "1.5", "2", "2.5", "3", "3.5", "4", "4.5", "5"]
    assert found["counts"][0] == [0, 1, 0, 2, 0, 0, 1, 1, 0, 1]
    assert (found["answerAt"], found["right"]) == (7, [2, 0])
    found = tally.of(Question("?", 0.1, ""), [[0.002, 0.1, 5.0]])
    assert found["log"] and found["edges"][:3] == ["0.001", "0.003", "0.01"]


@pytest.mark.parametrize("wild", [0.001, 25.0, 100.0, -20.0])
def test_a_few_wild_votes_do_not_squeeze_the_class_into_one_bar(wild):
    found = tally.of(Question("?", 1, ""), [[0.5] * 15 + [1.0] * 25 + [2.0] * 10 + [wild] * 9])
    assert sorted(filter(None, found["counts"][0])) == [9, 10, 15, 25]


@pytest.mark.parametrize("answer", [1 - 2e-16, 1.0, 1 + 2e-16])
def test_round_off_decides_no_mark_and_is_not_in_the_csv(answer):
    room = Rooms().open(None, "")
    poll = room.ask({**NUMERIC, "answer": answer})
    for typed in ("0.8999", "0.9", "1.1", "1.1001"):
        poll.vote(typed, 1, typed)
    with pytest.raises(ValueError, match="it is empty"):
        poll.vote("a", 1, " ")
    poll.end(Phase.REVEALED)
    rows = list(csv.DictReader(io.StringIO(csv_of(room))))
    assert [row["right"] for row in rows] == ["no", "yes", "yes", "no"]
    assert rows[0]["right answer"] == "1.0"


@given(
    st.floats(-1e100, 1e100) | st.floats(1e-4, 1e4),
    st.sampled_from([0, 1e-6, 0.1, 3]),
    st.lists(st.floats(allow_nan=False, allow_infinity=False) | st.floats(0, 100), max_size=45),
)
def test_a_histogram_loses_no_vote(answer, within, votes):
    found = tally.of(Question("?", answer, "", within=within), [votes])
    assert sum(found["counts"][0]) == len(votes)
    assert sum(found["rightCounts"][0]) == sum(
        abs(v - answer) <= (within + 1e-9) * abs(answer) for v in votes
    )
    assert 1 <= found["answerAt"] <= len(found["edges"]) == len({*found["edges"]}) <= tally.MOST_BINS + 1


def test_the_limits_refuse_newcomers_and_never_remove_a_lecturers_room():
    now = [0.0]
    rooms = Rooms(lambda: now[0])
    room = rooms.open(None, "hall")
    room.ask(CHOICE)
    ballot = {"number": 1, "round": 1, "answer": "no"}
    for phone in range(limits.MOST_PHONES):
        rooms.vote(room.code, str(phone), "hall", ballot)
    with pytest.raises(limits.TooMany, match="full"):
        rooms.vote(room.code, "late", "hall", ballot)
    for _ in range(limits.PHONE_RATE - 1):
        rooms.vote(room.code, "0", "hall", ballot)
    with pytest.raises(limits.TooMany, match="Wait"):
        rooms.vote(room.code, "0", "hall", ballot)
    rooms.vote(room.code, "1", "hall", ballot)
    for _ in range(limits.MOST_ROOMS_OF_AN_ADDRESS):
        rooms.open(None, "student").ask(NUMERIC)
    with pytest.raises(limits.TooMany):
        rooms.open(None, "student")
    while len(rooms.by_code) < limits.MOST_ROOMS:
        rooms.open(None, str(len(rooms.by_code)))
    with pytest.raises(limits.TooMany):
        rooms.open(None, "another")
    assert rooms.open(room.key, "hall").polls[0].for_lecturer()["voted"] == [limits.MOST_PHONES]
    now[0] += limits.KEPT_EMPTY_FOR + 1
    rooms.vote(room.code, "0", "hall", ballot)
    assert rooms.open(room.key, "hall") is room and len(rooms.by_code) == 1
    now[0] += limits.KEPT_FOR + 1
    with pytest.raises(limits.Unknown):
        rooms.join(room.code)


@pytest.mark.parametrize(
    ("seen", "own", "expected"),
    [
        ("http://localhost:9000/", "http://192.0.2.5:8866/", ("http://192.0.2.5:8866/", True)),
        ("http://0.0.0.0:8866/", "http://192.0.2.5:8866/", ("http://192.0.2.5:8866/", True)),
        ("http://laptop:8866/", "http://192.0.2.5:8866/", ("http://192.0.2.5:8866/", True)),
        ("https://example.org/steps/", "http://127.0.0.1:8866/", ("https://example.org/steps/", True)),
        ("http://192.0.2.9:8866/", "http://192.0.2.5:8866/", ("http://192.0.2.9:8866/", True)),
        ("http://localhost:8866/", "http://127.0.0.1:8866/", ("http://localhost:8866/", False)),
        ("http://[::1]:8866/", "http://[::1]:8866/", ("http://[::1]:8866/", False)),
    ],
)
def test_phones_get_an_address_that_they_can_reach(seen, own, expected):
    assert address.for_phones(seen, own) == expected


@pytest.fixture(scope="module")
def url():
    """Serve the vote's routes alone, under a base URL."""
    sockets, loop = bind_sockets(0, "127.0.0.1"), asyncio.new_event_loop()
    own = f"http://127.0.0.1:{sockets[0].getsockname()[1]}/base/"
    server = HTTPServer(Application(handlers.routes("/base/", own), allow_remote_access=False))
    loop.call_soon(server.add_sockets, sockets)
    (thread := threading.Thread(target=loop.run_forever)).start()
    yield own
    loop.call_soon_threadsafe(server.stop)
    asyncio.run_coroutine_threadsafe(server.close_all_connections(), loop).result()
    loop.call_soon_threadsafe(loop.stop)
    thread.join()
    loop.close()


def test_only_the_key_controls_a_vote_and_bad_requests_are_refused(url):
    def tell(body, **headers):
        return Phone(f"{url}vote").send("POST", "/base/vote/lecturer", body, **headers)

    room, students = (tell({"action": "open", "app": url})[1] for _ in range(2))
    assert tell({"action": "ask", "key": room["key"], "question": CHOICE})[0] == 200
    phone = Phone(room["address"])
    assert phone.vote("yes")[1]["question"]["votes"] == ["yes"]
    assert len(phone.page) < 15_000 and room["key"] not in phone.page + str(phone.look())
    for action in ("ask", "again", "reveal", "cancel", "look", "download"):
        for key in (None, "", "é", [], room["address"][-5:], phone.cookie.partition("=")[2]):
            assert tell({"action": action, "key": key, "number": 1, "question": NUMERIC})[0] == 403
        tell({"action": action, "key": students["key"], "number": 1, "question": NUMERIC})
    for change in (
        {"answer": "maybe"},
        {"answer": None},
        {"options": [1]},
        {"prompt": 3},
        {"within": "a"},
        {"theory": 2},
    ):
        assert tell({"action": "ask", "key": room["key"], "question": CHOICE | change})[0] == 400
    assert tell({"action": "open"}, **{"Content-Type": "text/plain"})[0] == 400
    assert tell({"action": "open"}, Host="example.org")[0] == 403

    def post(body, **headers):
        return Phone(room["address"]).send("POST", f"{phone.path}/ballot", body, **headers)[0]

    ballot = {"number": 1, "round": 1, "answer": "no"}
    assert [post(body) for body in ("", "[1]", "[" * 1999, b"\xff", ballot | {"answer": "maybe"})] == [
        400
    ] * 5
    assert post(ballot, Cookie="") == 400
    assert post(ballot | {"round": 2}) == post(ballot | {"number": [1]}) == 409
    assert post(None, **{"Content-Length": str(limits.PHONE_BYTES + 1)}) == 413
    assert "no vote at this address" in Phone(f"{url}vote/1").look()["error"]
    seen = tell({"action": "look", "key": room["key"], "number": 1})[1]
    assert (seen["phase"], seen["voted"]) == ("open", [1])
