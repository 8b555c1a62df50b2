import subprocess
import sys

RACE = """
import sys, threading
import numpy as np, openvino as ov
from openvino import opset13
from vqe import runtime

given = opset13.parameter([4], np.uint8)
model = runtime.core().compile_model(ov.Model([opset13.convert(given, np.float32)], [given]), "CPU")
requests, barrier, sums = [model.create_infer_request() for _ in range(8)], threading.Barrier(8), []
sys.setswitchinterval(1e-6)

def infer(request):
    barrier.wait()
    sums.append(request.infer([np.ones(4, np.uint8)])[0].sum())

threads = [threading.Thread(target=infer, args=(request,)) for request in requests]
[thread.start() for thread in threads], [thread.join() for thread in threads]
print(int(sum(sums)))
"""


def test_threads_may_all_make_their_first_inference_at_once():
    for _ in range(3):
        assert subprocess.check_output([sys.executable, "-c", RACE], text=True, timeout=120).strip() == "32"
