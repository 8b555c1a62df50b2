"""Commands for faces and their names."""

import click

COMMANDS: tuple[click.Command, ...] = ()
