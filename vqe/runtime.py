"""OpenVINO, made safe for threads."""

import os
import threading
from functools import cache
from pathlib import Path

import numpy as np
import openvino as ov
from openvino import opset13

from vqe.threads import CORES, usable_cores

_first_use = threading.Lock()


def core() -> ov.Core:
    with _first_use:
        _initialise_bindings()
    made = ov.Core()
    if CORES in os.environ:
        made.set_property("CPU", {"INFERENCE_NUM_THREADS": usable_cores()})
    return made


def on_one_thread(model: ov.Model | Path) -> ov.CompiledModel:
    """That leaves the other cores to questions, and 32 bits give the same results on every processor."""
    settings = {"INFERENCE_PRECISION_HINT": "f32", "INFERENCE_NUM_THREADS": 1, "ENABLE_CPU_PINNING": False}
    return core().compile_model(model, "CPU", settings)


@cache
def _initialise_bindings() -> None:
    """The bindings fill static tables at the first inference, and let go of the GIL meanwhile.

    A second thread that arrives then waits for a table while it holds the GIL, and the process hangs for good.
    """
    given = opset13.parameter([1], np.float32)
    request = ov.Core().compile_model(ov.Model([opset13.relu(given)], [given]), "CPU").create_infer_request()
    for shared in (False, True):
        request.infer([np.zeros(1, np.float32)], share_inputs=shared).to_tuple()
