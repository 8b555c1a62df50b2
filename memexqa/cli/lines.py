"""Replies to one query, or to each line of standard input."""

import sys
from collections.abc import Callable
from typing import TypeVar

from memexqa.cli.common import say, to_json
from memexqa.errors import BadInput

Reply = TypeVar("Reply")

LONGEST_LINE = 10_000  # read at once, so that a huge line is refused without being held


def reply_to(words: tuple[str, ...], run: Callable[[str], Reply], show: Callable[[Reply], None], as_json: bool) -> None:
    def reply(text: str) -> None:
        found = run(text)
        say(to_json(found)) if as_json else show(found)

    if words != ("-",):
        return reply(" ".join(words))
    while sys.stdin and (line := sys.stdin.readline(LONGEST_LINE)):
        rest = line
        while len(rest) == LONGEST_LINE and not rest.endswith("\n"):
            rest = sys.stdin.readline(LONGEST_LINE)
        try:
            reply(line.rstrip("\r\n"))
        except BadInput as error:
            say(to_json({"error": str(error)}) if as_json else f"Error: {error}")
    return None
