"""Commands that ask questions."""

from typing import TYPE_CHECKING

import click

from memexqa.cli.common import item_line, json_option, library_option, open_library, say
from memexqa.cli.lines import reply_to

if TYPE_CHECKING:
    from memexqa.replies.answers import Answer

EVIDENCE_PRINTED = 8


@click.command()
@click.argument("question", nargs=-1)
@click.option("--no-look", is_flag=True, help="Use no vision-language model.")
@click.option("--choice", "choices", multiple=True, metavar="X", help="Answer with one of these. May be repeated.")
@json_option
@library_option
def ask(question: tuple[str, ...], no_look: bool, choices: tuple[str, ...], as_json: bool) -> None:
    """Answer a question, with the photos that prove it. With - as QUESTION, read one a line.

    \b
    memexqa ask "When did we last see elephants?"
    memexqa ask "How many times have we been to Lisbon?"
    """
    library = open_library()

    def show(answer: "Answer") -> None:
        say(answer.text)
        for item in answer.evidence[:EVIDENCE_PRINTED]:
            say(f"  {item_line(item)}")

    reply_to(question, lambda text: library.ask(text, choices=choices, look=not no_look), show, as_json)


COMMANDS = (ask,)
