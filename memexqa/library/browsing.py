"""`Library.browse`: the timeline, and the other ways to look through a library."""

from memexqa.library.core import Core


class Browsing:
    def __init__(self, core: Core) -> None:
        self._core = core
