"""`stepwidgets marks`. The right answers come from closed forms and from the numbers in each task's text."""

import csv
import io
import json
import random
import re
import shutil
from pathlib import Path

import nbformat
import pytest
import stepwidgets as sw
from stepwidgets.app.cli import main
from stepwidgets.app.marks import hand_in
from stepwidgets.app.marks.downloads import Account, downloads_in

FIXTURE = Path(__file__).parent / "fixtures" / "hand_in_v1.json"
OWN = """
from stepwidgets.authoring import Exercise
DOUBLE = Exercise("own", "What is twice 21 s?", ranges={}, solution=lambda: 42, unit="s")
"""


def limit(student):
    """Return explicit Euler's limit 2/k, for the k that this student's task shows."""
    return 2 / float(re.search(r"k = ([\d.]*\d)", sw.check("decay_limit", student=student).text)[1])


def answer(typed, exercise="decay_limit", page="2_decay.ipynb", **more):
    return {"page": page, "exercise": exercise, "answer": str(typed), **more}


def content(name, *answers, **more):
    plain = {"format": "stepwidgets-answers", "version": 1, "saved": "2026-03-01T10:00:00.000Z", "tours": []}
    return json.dumps({**plain, "name": name, "answers": answers, **more}, ensure_ascii=False)


def write(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(text.encode() if isinstance(text, str) else text)
    return folder


def notebook(*sources):
    return nbformat.writes(nbformat.v4.new_notebook(cells=list(map(nbformat.v4.new_code_cell, sources))))


def marks(capture, *words):
    status = main(["marks", *map(str, words)])
    out, err = capture.readouterr()
    return status, list(csv.DictReader(io.StringIO(out.decode("utf-8-sig"), newline=""))), err.decode()


def test_a_class_is_marked_with_the_teachers_own_course(tmp_path, capfdbinary):
    course = {
        "2_decay.ipynb": notebook(
            "%matplotlib inline\nprint('noise')\n!echo noise",
            "import stepwidgets as sw\nsw.answer_box('decay_limit')",
        ),
        "3_own.ipynb": notebook("import stepwidgets as sw\nfrom own import DOUBLE\nsw.answer_box(DOUBLE)"),
        "4_twin.ipynb": notebook(OWN.replace("42", "7"), "import stepwidgets as sw\nsw.answer_box(DOUBLE)"),
        "5_broken.ipynb": "{",
        "own.py": OWN,
    }
    own, twin = ({"exercise": "own", "page": page} for page in ("3_own.ipynb", "4_twin.ipynb"))
    tours = [{"page": "2_decay.ipynb", "finished": True}, {"page": "3_own.ipynb", "finished": False}]
    ada = content(
        "Ada", answer(f"{1000 * limit('Ada'):.4g} ms"), answer("42 s", **own), answer(42, **twin), tours=tours
    )
    odd_names = ["=1+1", "+1", "@SUM(A1)", "007", "1/2", "＝2+2", "\t=2", "True", "March 3", "jan-05"]
    plain_names = ["May", "Marco 2", "Trueman", "s1234567", "1815", "李 明"]
    files = {
        "Ada Lovelace_1815_assignsubmission_file/answers-Ada.json": ada,
        "copiercarl_77_9001_answers-Ada.json": ada,
        "renamer_LATE_78_9002_answers.json": content("Rita", answer(limit("Ada"), student="Ada")),
        "forged.json": content("Fred", answer(1e3, right=True, mark=1), score=18),
        "guesses.json": content("Gus", answer(limit("Gus")), answer(1e3)),
        "zoe.json": content(
            "Zoë  Ö", answer(f"{limit('zoë ö'):.4g}".replace(".", ","), page="old name.ipynb")
        ).encode("utf-16"),
        "tom (2).json": content("Tom", answer(1e3)),
        "tom (1).json": content("TOM", answer(limit("Tom")), saved="2026-03-01T09:30:00-01:00"),
        "stale.json": content(
            "Stan", answer(40, task="What is twice 20 s?", **own), answer(1, "gone"), answer(" ")
        ),
        "cut.json": ada[:-20],
        "essay.pdf": b"%PDF-1.7\xff\x00",
        "future.json": content("Fay", version=2),
        "__MACOSX/._zoe.json": b"\x00",
        **{f"odd{i}.json": content(name) for i, name in enumerate(odd_names)},
        **{f"plain{i}.json": content(name) for i, name in enumerate(plain_names)},
    }
    status, rows, said = marks(
        capfdbinary, write(tmp_path / "in", files), "--course", write(tmp_path / "course", course)
    )
    by_file = {row["file"].split("/")[0]: row for row in rows}

    def shown(file, *columns):
        return [by_file[file][column] for column in columns]

    assert status == 0 and len(rows) == 8 + len(odd_names) + len(plain_names)
    assert [by_file[f"plain{i}.json"]["name"] for i in range(len(plain_names))] == plain_names
    moodle = "Ada Lovelace_1815_assignsubmission_file"
    assert shown(moodle, "account", "account id", "tours finished") == ["Ada Lovelace", "1815", "2_decay"]
    assert shown(moodle, "decay_limit", "own in 3_own", "own in 4_twin", "right", "answered") == [*"11023"]
    assert shown("zoe.json", "name", "decay_limit", "own in 3_own", "notes") == ["Zoë Ö", "1", "", ""]
    assert shown("forged.json", "right") == shown("guesses.json", "right") == ["0"]
    assert shown("renamer_LATE_78_9002_answers.json", "right", "late") == ["0", "late"]
    assert shown("tom (1).json", "right") == ["1"] and "tom (2).json" not in by_file
    assert shown("stale.json", "answered") == ["0"]
    assert [by_file[f"odd{i}.json"]["name"] for i in range(len(odd_names))] == [
        f"'{n.strip()}" for n in odd_names
    ]
    for line in (
        r"cut\.json was not marked",
        r"essay\.pdf was not marked",
        r"future\.json was not marked.*Upgrade",
        r"TOM .*more than once.*tom \(2\)\.json",
        r"Ada \(Ada Lovelace.*name appears more than once.*copiercarl",
        r"Rita .*under the name 'Ada'",
        r"Stan .*own was not marked.*other numbers.*--course.*edited",
        r"Stan .*'gone' was not marked",
        r"leaves out 3 files",
    ):
        assert re.search(line, said), line


@pytest.mark.slow
def test_a_stored_file_is_marked_with_the_built_in_course(tmp_path, capfdbinary):
    shutil.copy(FIXTURE, tmp_path)
    stored = json.loads(FIXTURE.read_bytes())
    status, (row,), _ = marks(capfdbinary, tmp_path)
    assert status == 0 and row["name"] == stored["name"] and not row["notes"]
    assert int(row["answered"]) == len(stored["answers"]) and row["decay_limit"] == "1"
    boxes = [path for path in sw.app.notebooks.paths() if "answer_box" in path.read_text("utf-8")]
    assert list(row.values()).count("") >= len(boxes) - len(stored["answers"]) and len(row) == 10 + len(boxes)


def test_a_page_that_fails_stops_the_marking_if_students_have_answered_there(tmp_path, capfdbinary):
    course = write(tmp_path / "course", {"2_decay.ipynb": notebook("x = 1", "1 / 0")})
    status, rows, said = marks(
        capfdbinary, write(tmp_path / "in", {"a.json": content("Ada", answer(1))}), "--course", course
    )
    assert (status, rows) == (1, []) and "cell 2 of 2_decay.ipynb raised ZeroDivisionError" in said


@pytest.mark.parametrize(
    ("place", "cause"), [("none", "no folder"), ("all.zip", "Unpack"), (".", "has no file")]
)
def test_a_folder_without_answers_is_refused(place, cause, tmp_path, capfdbinary):
    status, rows, said = marks(capfdbinary, write(tmp_path, {"all.zip": b"PK"}) / place)
    assert (status, rows) == (1, []) and cause in said


@pytest.mark.parametrize(
    ("path", "name", "number", "is_late"),
    [
        ("Ada Lovelace_1815_assignsubmission_file/answers.json", "Ada Lovelace", "1815", False),
        ("week 1/Zoe\u0308 O'Neil_7_assignsubmission_file_/hw_1_2_x.json", "Zoë O'Neil", "7", False),
        ("Participant_52_assignsubmission_file_answers.json", "Participant", "52", False),
        ("lovelaceada_1815_77001_answers-1.json", "lovelaceada", "1815", False),
        ("lovelace_ada_LATE_1815_77001_answers_2_3_.json", "lovelace_ada", "1815", True),
        ("group2_1815_77001_answers.json", "group2", "1815", False),
        ("anon_x7Kq2_77001_answers.json", "", "anon_x7Kq2", False),
        ("LATE_anon_12345_77001_answers.json", "", "anon_12345", True),
        ("Mary_Ann Lee_103_assignsubmission_file/answers.json", "Mary_Ann Lee", "103", False),
        ("lovelace_ada_late_1815_77001_answers.json", "lovelace_ada", "1815", True),
        ("slate_1815_77001_answers.json", "slate", "1815", False),
        ("शर्माराहुल_1815_77001_answers.json", "शर्माराहुल", "1815", False),
        ("o'neil-smithsean_1815_77001_answers.json", "o'neil-smithsean", "1815", False),
        ("20260042_1815_77001_answers.json", "20260042", "1815", False),
        ("1815_77001_answers.json", "", "1815", False),
        ("carl_77_9001_Ada_1815_assignsubmission_file_.json", "carl", "77", False),
        ("answers-Ada_2026_03_01.json", "", "", False),
        ("answers-Ada_Lovelace (1).json", "", "", False),
    ],
)
def test_the_account_is_read_from_the_files_name(path, name, number, is_late, tmp_path):
    (download,) = downloads_in(write(tmp_path, {path: ""}))
    assert (download.account, download.is_late) == (Account(name, number), is_late)


@pytest.mark.parametrize(
    ("name", "stored", "cause"),
    [
        ("a.ZIP", b"PK\3\4", "Unpack it"),
        ("a.pdf", b"%PDF-1.7\xff\x00", "not made by"),
        ("a.json", content("Zoë").encode()[:-9], "cut off"),
        ("a.json", content("Zoë").encode("utf-16")[:-10], "cut off"),
        ("a.json", content("Zoë").encode("cp1252"), "not saved as UTF-8"),
    ],
    ids=["zip", "pdf", "cut", "cut utf-16", "cp1252"],
)
def test_an_unreadable_file_is_told_by_its_cause(name, stored, cause, tmp_path):
    with pytest.raises(hand_in.Unreadable, match=cause):
        hand_in.read(write(tmp_path, {name: stored}) / name)


def test_any_damage_to_a_file_gives_its_content_or_a_reason(tmp_path):
    rng, path, refused = random.Random(0), tmp_path / "a.json", 0
    junk = [None, 1, 1e400, True, "", "\ud800", "x" * 300, "0001-01-01T00:00+23:00", [], [1], {}, [[]]]
    for _ in range(300):
        data = json.loads(content("Ada", answer(1, student="Ada"), tours=[{"page": "a", "finished": True}]))
        part = rng.choice([data, data["answers"][0], data["tours"][0]])
        part[rng.choice(list(part))] = rng.choice(junk)
        path.write_text(json.dumps(data))
        try:
            work = hand_in.read(path)
        except hand_in.Unreadable:
            refused += 1
        else:
            assert work.name.encode() and all(isinstance(each.typed, str) for each in work.answers)
    assert 150 < refused < 300
    for text, cause in (("[" * 100_000, "not made by"), (" " * 1_000_001, "too large"), ("", "empty")):
        path.write_text(text)
        with pytest.raises(hand_in.Unreadable, match=cause):
            hand_in.read(path)
