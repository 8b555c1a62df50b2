"""Commands that ask questions."""

import sys
from typing import TYPE_CHECKING

import click

from memexqa.cli.common import item_line, json_option, library_option, open_library, say, to_json
from memexqa.cli.lines import reply_to

if TYPE_CHECKING:
    from memexqa.replies.answers import Answer

EVIDENCE_PRINTED, DOUBTFUL_PRINTED = 8, 4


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
    reply_to(question, lambda text: library.ask(text, choices=choices, look=not no_look), _show, as_json)


@click.command()
@click.option("--resume", "conversation", metavar="ID", help="Go on with a stored conversation.")
@click.option("--no-look", is_flag=True, help="Use no vision-language model.")
@json_option
@library_option
def chat(conversation: str | None, no_look: bool, as_json: bool) -> None:
    """Ask one question after another; each may refer to the last. End with Ctrl-D.

    \b
    > When did we last go hiking?
    > Who was there?
    > Remember that Rex is my dog
    """
    library = open_library()
    for earlier in library.conversation(conversation) if conversation else ():
        say(f"> {earlier.question}", err=True)
        say(earlier.text, err=True)

    def answer(text: str) -> "Answer":
        nonlocal conversation
        conversation = conversation or library.start_conversation()
        return library.ask(text, conversation=conversation, look=not no_look)

    if sys.stdin and sys.stdin.isatty():
        say("Type a question and press Enter. End with Ctrl-D.", err=True)
    reply_to(("-",), answer, _show, as_json)


@click.command()
@click.argument("conversation", metavar="[ID]", required=False)
@click.option("--delete", is_flag=True, help="Delete the conversation ID.")
@click.option("--limit", type=click.IntRange(0), default=100, show_default=True, help="List at most this many.")
@json_option
@library_option
def conversations(conversation: str | None, delete: bool, limit: int, as_json: bool) -> None:
    """List the stored conversations, latest first, or print one."""
    library = open_library()
    if conversation is None:
        if delete:
            raise click.UsageError("Give the ID of the conversation to delete.")
        for each in library.conversations(limit):
            say(to_json(each) if as_json else f"{each.id}  {each.last_asked_at[:10]}  {each.title}")
    elif delete:
        library.delete_conversation(conversation)
    else:
        for answer in library.conversation(conversation):
            for line in [to_json(answer)] if as_json else [f"> {answer.question}", answer.text]:
                say(line)


@click.command()
@click.option("--forget", type=int, metavar="NUMBER", help="Forget this one first.")
@json_option
@library_option
def facts(forget: int | None, as_json: bool) -> None:
    """List what you asked to be remembered, as with: memexqa ask "Tom is my brother"."""
    library = open_library()
    if forget is not None:
        library.forget_fact(forget)
    for fact in library.facts():
        say(to_json(fact) if as_json else f"{fact.id}  {fact.text}")


def _show(answer: "Answer") -> None:
    say(answer.text)
    for item in answer.evidence[:EVIDENCE_PRINTED]:
        say(f"  {item_line(item)}")
    for item in answer.doubtful[:DOUBTFUL_PRINTED]:
        say(f"? {item_line(item)}")


COMMANDS = (ask, chat, conversations, facts)
