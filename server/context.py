"""What the views of one app share."""

from dataclasses import dataclass, field

from flask import current_app

from memexqa.library import Library
from server.limits import GuessLimit
from server.network import HomeNetwork
from server.selections import Selections


@dataclass(frozen=True)
class Context:
    library: Library
    host_names: frozenset[str]
    network: HomeNetwork | None
    selections: Selections = field(default_factory=Selections)
    guesses: GuessLimit = field(default_factory=GuessLimit)


def context() -> Context:
    return current_app.extensions["memexqa"]


def library() -> Library:
    return context().library
