from threadpoolctl import ThreadpoolController, threadpool_limits

from vqe.threads import _libraries, one_blas_thread


def counts():
    return {library["num_threads"] for library in ThreadpoolController().select(user_api="blas").info()}


def test_overlapping_searches_give_the_callers_threads_back(library):
    _libraries.cache_clear()
    with threadpool_limits(2, "blas"):
        before, first, second = counts(), one_blas_thread(), one_blas_thread()
        first.__enter__(), second.__enter__(), first.__exit__(None, None, None)
        assert counts() == {1}
        second.__exit__(None, None, None)
        assert counts() == before
