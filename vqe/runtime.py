"""OpenVINO, made safe for threads."""

import threading
from functools import cache

import numpy as np
import openvino as ov
from openvino import opset13

_first_use = threading.Lock()


def core() -> ov.Core:
    with _first_use:
        _initialise_bindings()
    return ov.Core()


@cache
def _initialise_bindings() -> None:
    """The bindings fill static tables at the first inference, and let go of the GIL meanwhile.

    A second thread that arrives then waits for a table while it holds the GIL, and the process hangs for good.
    """
    given = opset13.parameter([1], np.float32)
    request = ov.Core().compile_model(ov.Model([opset13.relu(given)], [given]), "CPU").create_infer_request()
    for shared in (False, True):
        request.infer([np.zeros(1, np.float32)], share_inputs=shared).to_tuple()
