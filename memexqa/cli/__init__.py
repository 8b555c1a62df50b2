"""The `memexqa` command. Modules here import the library only inside commands, so that `--help` is instant."""

import io
import logging
import os
import sys

import click

from memexqa.cli import asking, correcting, devices, folders, keeping, people, search_log, searching, serving, teaching
from memexqa.cli.common import library_option
from memexqa.errors import MemexQAError


@click.group(context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="memexqa")
@library_option
def memexqa() -> None:
    """Ask questions of your own photos and videos. Nothing leaves this computer.

    \b
    memexqa serve ~/Pictures
    memexqa ask "When did we last go hiking?"
    """


for module in (asking, correcting, devices, folders, keeping, people, search_log, searching, serving, teaching):
    for command in module.COMMANDS:
        memexqa.add_command(command)


def main() -> None:
    # The matrices here are small, and idle BLAS threads spin on the cores that the models need.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    logging.basicConfig(format="%(message)s")
    for stream in (sys.stdin, sys.stdout):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="surrogateescape")
    try:
        sys.exit(memexqa.main(standalone_mode=False))
    except click.exceptions.NoArgsIsHelpError as error:
        click.echo(error.format_message())
    except click.ClickException as error:
        click.echo(f"Error: {error.format_message()}", err=True)
        sys.exit(error.exit_code)
    except MemexQAError as error:
        sys.exit(f"Error: {error}")
    except OSError as error:  # such as a full disk under standard output
        sys.stdout = None
        sys.exit(f"Error: {error}")
    except click.Abort:
        sys.exit(130)
