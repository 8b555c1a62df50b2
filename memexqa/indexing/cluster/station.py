"""The process in which a worker carries out orders, with the code of a local run. It loads each model once."""

import faulthandler
import logging
import os
import pickle
import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor

from ingest.children import attend
from ingest.first_pass import FirstPass, Outcome
from ingest.record import Unreadable
from memexqa.indexing.cluster.orders import Brief, Errand, Hash, Order, Read, Unfit, Unseen, makeup
from memexqa.indexing.hashing import hash_file
from memexqa.indexing.second.step import Report, Step
from memexqa.indexing.second.steps import all_steps
from memexqa.indexing.walk import version_of
from vqe.models import Model, ModelUnavailable
from vqe.threads import usable_cores

LEASE_SECONDS = 300  # without a word from the coordinator, after which it is taken to be gone


class Station:
    def __init__(self, reply: Callable[[object], None]) -> None:
        self._reply = reply
        self._hashing = ThreadPoolExecutor(usable_cores())
        self._errands = ThreadPoolExecutor(1)  # in order, so the oldest that is unanswered caused any crash
        self._reading: dict[str, Read] = {}
        self._model: Model | None = None
        self._steps: dict[str, Step] = {}
        self._first_pass: FirstPass | None = None
        self._loading = threading.Lock()

    def take(self, number: int, order: Brief | Order) -> None:
        if isinstance(order, Brief):
            self._guarded(number, self._prepare, order)
        elif self._model and isinstance(order, Errand):
            self._errands.submit(self._guarded, number, self._do, number, order)
        elif self._model:
            action = self._hash if isinstance(order, Hash) else self._read
            self._hashing.submit(self._guarded, number, action, number, order)

    def _guarded(self, number: int, action: Callable[..., None], *arguments: object) -> None:
        try:
            action(*arguments)
        except Unfit as error:
            self._answer(number, error)
        except (ModelUnavailable, ChildProcessError, ImportError) as error:
            self._answer(number, Unfit(f"cannot load what it needs: {error}"))
        except OSError as error:
            self._answer(number, Unseen(error.strerror or str(error)))
        except Exception:
            logging.exception("MemexQA failed on a file.")
            os._exit(1)

    def _answer(self, number: int, answer: object, last: bool = True) -> None:
        self._reply((number, last, pickle.dumps(answer)))

    def _prepare(self, brief: Brief) -> None:
        self._model, model = None, pickle.loads(brief.model)
        for part, own in makeup(model).items():
            if own != brief.makeup.get(part):
                raise Unfit(f"has another {part}: {own}, where this computer has {brief.makeup.get(part)}")
        if self._first_pass:
            self._first_pass.close()
        self._model, self._steps, self._first_pass = model, all_steps(model), None

    def _hash(self, number: int, order: Hash) -> None:
        digest = hash_file(order.path) if version_of(order.path) == order.version else None
        self._answer(number, digest if version_of(order.path) == order.version else None)

    def _read(self, number: int, order: Read) -> None:
        _check(order)
        with self._loading:
            if self._first_pass is None and self._model:
                self._first_pass = FirstPass(self._model)
                collecting = (number, self._collect, self._first_pass)
                threading.Thread(target=self._guarded, args=collecting, daemon=True).start()
        assert self._first_pass
        self._reading[str(number)] = order
        self._first_pass.submit(str(number), order.path)

    def _collect(self, first_pass: FirstPass) -> None:
        while first_pass is self._first_pass:
            for key, outcome in first_pass.collect(1).items():
                self._guarded(int(key), self._pass_on, int(key), self._reading.pop(key), outcome)

    def _do(self, number: int, order: Errand) -> None:
        _check(order)
        for report in self._steps[order.step].reports(order.job):
            self._pass_on(number, order, report)

    def _pass_on(self, number: int, order: Read | Errand, answer: Outcome | Report) -> None:
        fault = answer.fault if isinstance(answer, Report) else answer
        if isinstance(fault, OSError):
            raise fault
        if isinstance(fault, Unreadable):
            _check(order)  # to a decoder, storage that goes away looks like damage
        self._answer(number, answer, last=not isinstance(answer, Report) or answer.last)


def _check(order: Read | Errand) -> None:
    """Equal times to the nanosecond mean the very same file. A mirror, or a mount that rounds them, costs a hash."""
    if version_of(order.path) != order.version and hash_file(order.path) != order.hash:
        raise OSError("it sees other bytes there")


def main() -> None:
    logging.basicConfig(format="%(message)s")
    requests, reply = attend()
    station, nowhere = Station(reply), os.open(os.devnull, os.O_WRONLY)
    while True:
        faulthandler.dump_traceback_later(LEASE_SECONDS, exit=True, file=nowhere)
        for number, order in pickle.loads(requests.get()):
            station.take(number, order)


if __name__ == "__main__":
    main()
