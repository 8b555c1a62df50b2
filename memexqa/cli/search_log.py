"""Commands for the search log, and for learning from it."""

import click

COMMANDS: tuple[click.Command, ...] = ()
