import os
import shutil

import numpy as np
import pytest

from memexqa import Library
from memexqa.indexing.derived import shelf
from memexqa.indexing.derived.checks import Damaged
from memexqa.indexing.derived.postings.collecting import Collector
from memexqa.indexing.derived.postings.merging import load_merged, write_merged
from tests.album import shot


@pytest.fixture
def merged(library, photos, monkeypatch):
    """The folder of the merged postings of a library of several full segments."""
    monkeypatch.setattr(shelf, "LARGEST", 2)
    for colour in ("red", "blue") * 3:
        shot(photos, colour=colour)
    library.add(photos)
    (folder,) = library.path.glob("index/*.merged")
    return folder


def apples(path):
    with Library(path) as reader:
        return {result.id for result in reader.search("apple").results}


def test_merged_postings_that_are_damaged_or_missing_are_merged_again(library, merged):
    file, found = merged / "postings.bin", apples(library.path)
    sound = file.read_bytes()
    assert len(found) == 3
    for harm in (lambda: file.write_bytes(sound[::-1]), lambda: os.truncate(file, 9), lambda: shutil.rmtree(merged)):
        harm()
        assert apples(library.path) == found
        assert file.read_bytes() == sound


def test_a_change_rewrites_no_merged_postings_and_they_follow_a_rebuilt_segment(library, merged):
    hidden, *others = apples(library.path)
    written = (merged / "postings.bin").stat().st_mtime_ns
    library.correct(hidden, hidden=True)
    library.add()
    assert apples(library.path) == set(others)
    assert (merged / "postings.bin").stat().st_mtime_ns == written

    for segment in set(merged.parent.iterdir()) - {merged}:
        shutil.rmtree(segment)
    assert apples(library.path) == set(others)


def test_merged_postings_are_refused_for_segments_with_other_rows(tmp_path):
    def part_of(*ids):
        collector = Collector()
        for _ in ids:
            collector.add({"visual": {"apple": 0.5}})
        return collector.finish(np.array(ids))[0]

    write_merged((part_of(1, 2), part_of(3)), tmp_path)
    assert load_merged((part_of(1, 2), part_of(3)), tmp_path).postings == 3
    with pytest.raises(Damaged):
        load_merged((part_of(2), part_of(3)), tmp_path)
