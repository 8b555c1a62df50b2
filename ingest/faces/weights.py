"""The two networks as OpenCV publishes them, from the hub or from a folder that the owner names."""

import hashlib
import os
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from vqe.cache import built_once
from vqe.hub import Published
from vqe.models import ModelUnavailable

if TYPE_CHECKING:
    import openvino as ov

FOLDER_VARIABLE = "MEMEXQA_FACE_WEIGHTS"


@dataclass(frozen=True)
class Network:
    published: Published
    sha256: str

    @property
    def file(self) -> str:
        return self.published.files[0]

    def cached(self) -> Path:
        """Once it is in the user's cache, neither the hub nor the folder is needed."""
        return built_once(Path(self.file).stem, self._fetch) / self.file

    def compiled(self, shape: list[int]) -> "ov.CompiledModel":
        from vqe import runtime

        model = runtime.core().read_model(self.cached())
        model.reshape(shape)
        return runtime.on_one_thread(model)

    def _fetch(self, destination: Path) -> None:
        chosen = os.environ.get(FOLDER_VARIABLE)
        try:
            source = (Path(chosen).expanduser() if chosen else self.published.folder()) / self.file
            content = source.read_bytes()
        except ModelUnavailable as error:
            raise ModelUnavailable(f"{error} Or set {FOLDER_VARIABLE} to a folder that holds {self.file}.") from error
        except OSError as error:
            raise ModelUnavailable(f"Cannot read the {self.published.role} {source}: {error.strerror}.") from error
        if hashlib.sha256(content).hexdigest() != self.sha256:
            raise ModelUnavailable(f"{source} is not the file that {self.published.repository} publishes.")
        (destination / self.file).write_bytes(content)


YUNET = Network(
    Published(
        "face detector",
        "opencv/face_detection_yunet",
        "3cc26e7f1014a5ee5d74a42acee58bafc9d0a310",
        ("face_detection_yunet_2023mar.onnx",),
        "0.2 MB",
    ),
    "8f2383e4dd3cfbb4553ea8718107fc0423210dc964f9f4280604804ed2552fa4",
)
SFACE = Network(
    Published(
        "face model",
        "opencv/face_recognition_sface",
        "3d7082438a6e4551e840c9b2bb60b71e8da4b524",
        ("face_recognition_sface_2021dec.onnx",),
        "39 MB",
    ),
    "0ba9fbfa01b5270c96627c4ef784da859931e02f04419c829e83484087c34e79",
)
