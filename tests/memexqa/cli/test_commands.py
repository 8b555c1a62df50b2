import json
import re
import subprocess
import sys

import pytest

from memexqa.cli import memexqa
from tests.album import LISBON, shot
from tests.conftest import ROOT

pytestmark = pytest.mark.usefixtures("stand_in")


def rows(done):
    return [json.loads(line) for line in done.stdout.splitlines()]


def test_add_reports_what_it_skipped_and_the_rest_is_searchable(command, photos):
    good = shot(photos, "2021-04-13T18:00", "red", LISBON, people=["Ivo"], tags=["market"])
    (photos / "broken.jpg").write_bytes(b"not a picture")
    added = command("add", photos, "--quick")
    assert "broken.jpg" in added.stderr and "2/2" in added.stderr and added.stdout == ""

    (status,) = rows(command("status", "--json"))
    assert (status["items"], status["pending"], status["folders"]) == (1, 0, [{"path": str(photos), "online": True}])
    (item,) = rows(command("list", "--json"))
    assert (item["path"], item["taken_at"], item["people"]) == (str(good), "2021-04-13T18:00:00+01:00", ["Ivo"])
    assert item["place"] == {"city": "Lisbon", "region": "Lisbon", "country": "Portugal", "country_code": "PT"}
    (answer,) = rows(command("ask", "When did I see an apple?", "--json", "--no-look"))
    assert (answer["value"], answer["evidence"]) == ("2021-04-13", [item | {"moment": None}])
    assert str(good) in command("search", "apples", "in", "Lisbon").stdout


def test_each_line_of_standard_input_gets_one_reply(command, library, photos):
    shot(photos, colour="red")
    library.add(photos)
    lines = "\ufeffapple\r\n\n" + "x" * 25_000 + "\napple OR\nwalrus"
    replies = rows(command("search", "-", "--json", stdin=lines))
    assert [reply.get("total", "error") for reply in replies] == [1, "error", "error", "error", 0]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["add", "no-such-folder"], "no-such-folder"),
        (["search", "dog", "--limit", "-1"], "--limit"),
        (["search"], "empty"),
        (["ask", "Where was I on 3/4/2020?"], "3/4/2020"),
        (["teach", "Rex", "missing.jpg"], "missing.jpg"),
        (["hide", "0123"], "0123"),
        (["restore", "missing.zip"], "missing.zip"),
        (["status", "--library", __file__], "test_commands.py"),
    ],
)
def test_a_mistake_gets_one_line_that_names_its_cause(command, arguments, cause):
    done = command(*arguments, check=False)
    assert done.returncode and done.stdout == ""
    assert cause in done.stderr and len(done.stderr.splitlines()) == 1


@pytest.mark.both_databases
def test_the_owner_corrects_hides_teaches_and_exports(command, library, photos, tmp_path):
    first, second = shot(photos, colour="green"), shot(photos, colour="red")
    library.add(photos)
    (item,) = rows(command("correct", first, "--date", "1999-12-31", "--place", "Porto", "--caption", "Hi", "--json"))
    assert (item["taken_at"][:10], item["place"]["city"], item["description"]) == ("1999-12-31", "Porto", "Hi")
    assert rows(command("correct", item["id"], "--undo", "caption", "--json"))[0]["description"] is None
    command("not-this", "apple", second)
    command("hide", second)
    assert [row["path"] for row in rows(command("list", "--hidden", "--json"))] == [str(second)]
    command("teach", "Rex", first)
    assert command("lessons").stdout == "apple (examples: 0, not this: 1)\nRex (examples: 1, not this: 0)\n"
    assert command("home", "Leeds", "--since", "2020-09").stdout == "Leeds, United Kingdom since 2020-09-01\n"

    command("backup", tmp_path / "backup.zip")
    exported = rows(command("export"))
    assert sorted(row["type"] for row in exported) == [
        *["correction"] * 3,
        "folder",
        "home",
        *["item"] * 2,
        *["lesson"] * 2,
    ]
    command("restore", tmp_path / "backup.zip", "--library", tmp_path / "other")
    assert rows(command("--library", tmp_path / "other", "export")) == exported


def test_a_token_is_printed_alone_and_works_until_revoked(command, library):
    (token,) = command("token", "new", "phone").stdout.splitlines()
    assert library.access.device(token).name == "phone"
    assert token.encode() not in b"".join(path.read_bytes() for path in library.path.glob("catalog*"))
    command("token", "revoke", "phone")
    assert library.access.device(token) is None


def test_a_file_name_cannot_send_codes_to_the_terminal(command, library, photos):
    shot(photos, name="a\x1b]0;title\x07\udcff.jpg")
    library.add(photos)
    assert "a\ufffd]0;title\ufffd\ufffd.jpg" in command("list").stdout


def test_help_imports_nothing_heavy():
    probe = "import sys, memexqa.cli; print(*{'numpy', 'sqlalchemy', 'flask', 'PIL'} & sys.modules.keys())"
    assert subprocess.check_output([sys.executable, "-c", probe], text=True).strip() == ""


def test_every_command_and_option_is_in_the_manual():
    manual = (ROOT / "docs" / "commands.md").read_text(encoding="utf-8")
    commands = memexqa.commands | {f"token {name}": one for name, one in memexqa.commands["token"].commands.items()}
    for name, one in commands.items():
        (row,) = re.findall(rf"^\| `{name}\b(?![-\w]).*", manual, re.MULTILINE) if name != "token" else [""]
        options = {p.opts[0] for p in one.params if p.opts[0].startswith("--")} - {"--json", "--library"}
        assert options <= set(re.findall(r"--[\w-]+", row)), name
