import sys

import pytest

from memexqa.errors import BadInput, Unavailable
from memexqa.indexing.cluster.connecting import checked
from tests.makers import photo
from tests.memexqa.indexing import scenes


@pytest.mark.parametrize(
    "address", ["", "localhost", "http://localhost:8787", "localhost:0", "localhost:99999", "a b:1"]
)
def test_what_is_no_address_is_refused(address):
    with pytest.raises(BadInput, match="not the address of a Dask scheduler"):
        checked(address)


def test_only_plain_tcp_beyond_this_computer_draws_a_warning(caplog):
    safe = [checked(address) for address in (" 127.0.0.1:8786", "TCP://[::1]:1", "tls://nas.invalid:8786")]
    assert (safe, caplog.messages) == (["tcp://127.0.0.1:8786", "tcp://[::1]:1", "tls://nas.invalid:8786"], [])
    checked("nas.invalid:8786")
    assert "run code here" in caplog.text


def test_a_cluster_needs_the_extra_and_a_caller_that_waits(library, photos, monkeypatch):
    monkeypatch.setitem(sys.modules, "distributed", None)
    with pytest.raises(Unavailable, match=r"memexqa\[cluster\]"):
        library.add(photos, scheduler="127.0.0.1:8786")
    with pytest.raises(BadInput, match="wait"):
        library.add(photos, scheduler="127.0.0.1:8786", wait=False)
    assert library.status().folders == []


def test_an_ordinary_add_imports_no_dask(stand_in, photos):
    photo(photos / "a.jpg")
    code = "import sys, memexqa; memexqa.Library().add(sys.argv[1], quick=True); print('dask' in sys.modules)"
    assert scenes.python(code, photos).stdout == "False\n"
