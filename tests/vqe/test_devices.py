import subprocess
import sys

import numpy as np
import pytest

from vqe import devices
from vqe.devices import Guarded, finite


def guarded(on_gpu):
    return Guarded("doubler", lambda: lambda x: 2 * x, on_gpu, lambda model: [model(np.ones(3))], tolerance=0.1)


def missing_driver(_):
    raise RuntimeError("libcublas.so.12 is not found")


@pytest.fixture
def a_gpu(monkeypatch):
    monkeypatch.setattr(devices, "gpu", lambda: "cuda")


def test_a_gpu_that_agrees_with_the_cpu_is_used(a_gpu):
    assert guarded(lambda _: lambda x: 2.1 * x).run(lambda model: model(10)) == 21


@pytest.mark.parametrize("on_gpu", [missing_driver, lambda _: lambda x: 3 * x, lambda _: lambda x: x * np.nan])
def test_a_gpu_that_fails_its_trial_is_named_and_never_used(a_gpu, on_gpu, caplog):
    assert guarded(on_gpu).run(lambda model: model(10)) == 20
    assert "The doubler runs on the processor" in caplog.text


def test_work_that_overflows_on_the_gpu_is_done_again_on_the_cpu(a_gpu):
    model = guarded(lambda _: lambda x: finite(np.where(x > 5, np.inf, 2 * x)))
    assert model.uses_gpu
    assert model.run(lambda double: double(10)) == 20
    assert not model.uses_gpu


@pytest.mark.parametrize(
    ("probe", "setting", "chosen"),
    [("print('cuda')", "", "cuda"), ("print('cuda')", "cpu", None), ("print()", "", None), ("exit(1)", "", None)],
)
def test_the_device_is_what_a_child_finds_unless_the_owner_says_cpu(monkeypatch, probe, setting, chosen):
    monkeypatch.setattr(devices.shutil, "which", lambda name: name)
    monkeypatch.setattr(devices, "_PROBE", probe)
    monkeypatch.setenv("MEMEXQA_DEVICE", setting)
    assert devices.gpu.__wrapped__() == chosen


def test_the_real_probe_runs_and_leaves_torch_out_of_its_caller():
    code = """
import subprocess, sys
from vqe import devices
devices.gpu()
print("torch" in sys.modules, subprocess.run([sys.executable, "-c", devices._PROBE], capture_output=True).returncode)
"""
    assert subprocess.check_output([sys.executable, "-c", code], text=True).split() == ["False", "0"]
