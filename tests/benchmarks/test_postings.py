import json

from benchmarks import postings
from benchmarks.__main__ import main


def test_the_index_and_brute_force_agree_on_synthetic_items(monkeypatch, capsys):
    monkeypatch.setattr(postings, "LARGEST", 4000)
    main(["postings", "--items", "10000", "--queries", "6", "--json"])

    report = json.loads(capsys.readouterr().out)
    assert (report["items"], report["same_top_100_as_brute_force"]) == (10_000, 6)
    assert 100_000 < report["postings"] <= 120_000
