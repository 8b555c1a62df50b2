import os
import signal

from tests.stand_in import Colours


class Mortal(Colours):
    """Kills its process at the sight of blue, if it can still remove the file `life`."""

    def __init__(self, life):
        super().__init__(hints={"faces"})
        self._life = life

    def encode(self, pictures):
        if self._life.exists() and any(pixels[..., 2].mean() - pixels[..., 0].mean() > 170 for pixels in pictures):
            self._life.unlink()
            os.kill(os.getpid(), signal.SIGKILL)
        return super().encode(pictures)
