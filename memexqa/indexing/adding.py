"""What `add` does: queues folders, and sees both passes through."""

from collections.abc import Callable, Sequence
from contextlib import ExitStack, suppress

from ingest import places
from memexqa.catalog.store import Store
from memexqa.errors import BadInput
from memexqa.indexing import folders, indexer
from memexqa.indexing.folders import StrPath
from memexqa.indexing.second.supervisor import Supervisor
from memexqa.replies import Pass
from vqe import dictionary, sentences
from vqe.models import Model, ModelUnavailable


def add(
    store: Store,
    model: Model,
    paths: Sequence[StrPath],
    *,
    quick: bool,
    wait: bool,
    scheduler: str | None,
    progress: indexer.Progress,
    second_progress: Callable[[list[Pass]], None],
) -> None:
    with ExitStack() as stack:
        crew, second_pass = None, Supervisor(store, model, quick)
        if scheduler is not None:
            if not wait:
                raise BadInput("A cluster needs this process to store what it finds, so `wait` must be true.")
            from memexqa.indexing.cluster.connecting import connected
            from memexqa.indexing.cluster.second import Dispatcher

            crew = stack.enter_context(connected(store, scheduler, paths))
            second_pass = Dispatcher(store, model, quick, crew)
        with store.database.writing() as connection:
            folders.follow_uploads(store, connection)
            folders.add_folders(connection, paths)
        if not wait:
            return
        indexer.index(store, model, progress, quick, crew)
        places.prepare()  # else the first search would wait for these two
        dictionary.prepare()
        second_pass.finish(second_progress)
    if not quick:
        with suppress(ModelUnavailable):  # every question needs it, and will say so
            sentences.PUBLISHED.folder()
