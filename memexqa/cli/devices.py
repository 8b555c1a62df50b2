"""Commands that let devices into the REST API, and shut them out."""

import click

from memexqa.cli.common import json_option, library_option, open_library, say, to_json


@click.group()
def token() -> None:
    """Manage the devices that may use the API."""


@token.command()
@click.argument("name")
@library_option
def new(name: str) -> None:
    """Print a token for the device NAME. It is shown only this once, and reaches hidden items too."""
    say(open_library().access.new_token(name))


@token.command()
@click.option("--owner", is_flag=True, help="The browser may also manage folders and devices.")
@library_option
def code(owner: bool) -> None:
    """Print a one-time code that signs in a browser or pairs a phone within ten minutes."""
    say(open_library().access.new_code(owner=owner))


@token.command("list")
@json_option
@library_option
def list_devices(as_json: bool) -> None:
    """List the devices and browsers that are signed in."""
    for device in open_library().access.devices():
        say(to_json(device) if as_json else f"{device.id}  {device.created_at}  {device.name}")


@token.command()
@click.argument("name")
@library_option
def revoke(name: str) -> None:
    """Sign out every device called NAME, or the one with that id."""
    open_library().access.revoke(name)


COMMANDS = (token,)
