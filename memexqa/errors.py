"""Errors whose message is meant for the owner. The command line and the server translate them."""


class MemexQAError(Exception):
    """Something the owner can put right; the message names the cause."""


class BadInput(MemexQAError):
    """A query, question, correction, folder or file that cannot be used as given."""


class NotFound(MemexQAError):
    """No item, file, token or conversation of that name."""


class Unavailable(MemexQAError):
    """The request was fine, but a model, a drive or the library itself cannot be reached now."""


class PasswordNeeded(Unavailable):
    """The database's server asks for a password, and none was given."""
