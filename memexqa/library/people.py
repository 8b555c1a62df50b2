"""`Library.people`: faces, and their names."""

from memexqa.library.core import Core


class People:
    def __init__(self, core: Core) -> None:
        self._core = core
