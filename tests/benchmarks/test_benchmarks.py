import json

import pytest

from benchmarks.__main__ import main
from benchmarks.indexing.runs import Rate, rate
from benchmarks.measuring import Run, spread


@pytest.fixture
def echoing(monkeypatch):
    """The indexing benchmark reports its options instead of measuring."""
    monkeypatch.delenv("MEMEXQA_DATA", raising=False)
    monkeypatch.setattr("benchmarks.indexing.jpegs.measure", lambda data, **sizes: {"data": str(data), "sizes": sizes})


def test_options_reach_the_benchmark_and_the_report_names_the_machine(echoing, tmp_path, capsys):
    main(["indexing", "--data", str(tmp_path), "--photos", "12", "--json"])

    report = json.loads(capsys.readouterr().out)
    assert (report["data"], report["sizes"]) == (str(tmp_path), {"photos": 12, "rounds": 1})
    assert report["processor"] and report["cores"] >= 1


def test_the_environment_names_the_data_and_a_table_is_the_default(echoing, tmp_path, monkeypatch, capsys):
    monkeypatch.setenv("MEMEXQA_DATA", str(tmp_path))

    main(["indexing"])

    rows = [line.split(maxsplit=1) for line in capsys.readouterr().out.splitlines()]
    assert rows[-4:] == [["data", str(tmp_path)], ["sizes"], ["photos", "200"], ["rounds", "1"]]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["indexing"], "give --data DIR, or set MEMEXQA_DATA"),
        (["indexing", "--data", "nowhere"], "nowhere does not exist"),
        (["indexing", "--photos", "0"], "not a whole number above zero"),
        (["guess"], "invalid choice"),
    ],
)
def test_bad_arguments_are_explained(echoing, capsys, arguments, message):
    with pytest.raises(SystemExit):
        main(arguments)

    assert message in capsys.readouterr().err


def test_start_up_is_taken_out_of_the_time_for_each_file():
    assert rate([Run(3.1, 500, ""), Run(13, 700, "")], [2, 200]) == Rate(50, 3, 700)


def test_the_95th_percentile_is_a_time_that_was_seen():
    assert spread([n / 1000 for n in range(20, 0, -1)]) == {"median_ms": 10.5, "p95_ms": 19}
    assert spread([0.004]) == {"median_ms": 4, "p95_ms": 4}
