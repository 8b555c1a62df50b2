"""`Library.albums`: the albums that the owner saves."""

from memexqa.library.core import Core


class Albums:
    def __init__(self, core: Core) -> None:
        self._core = core
