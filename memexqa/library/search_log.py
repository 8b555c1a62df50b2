"""`Library.search_log`: what was searched for and clicked."""

from memexqa.library.core import Core


class SearchLog:
    def __init__(self, core: Core) -> None:
        self._core = core
