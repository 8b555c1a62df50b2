import csv
import gzip
import io
import json

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from ingest.record import Unreadable
from ingest.search_logs import Entry, read_log

CLEAN = 'user,query,item,rank\nann,"café, Paris",a.jpg,3\nbo,ski,,\n'
ENTRIES = [Entry("ann", "café, Paris", "a.jpg", 3, []), Entry("bo", "ski", None, None, [])]
ROWS = [{"user": "ann", "query": "café, Paris", "item": "a.jpg", "rank": 3}, {"user": "bo", "query": "ski"}]


@pytest.fixture
def read(tmp_path):
    def read(content):
        (path := tmp_path / "log.txt").write_bytes(content if isinstance(content, bytes) else content.encode())
        return list(read_log(path))

    return read


@pytest.mark.parametrize(
    "saved",
    [
        CLEAN,
        CLEAN.replace("\n", "\r\n").encode("utf-8-sig"),
        CLEAN.replace("\n", "\r\n").encode("cp1252"),
        CLEAN.replace("\n", "\r"),
        f"\n{CLEAN}\n,,,\n\nuser,query,item,rank",
        f",,,\n{CLEAN}",
        f"Search terms,,,\nExported,2024-05-01\n\n{CLEAN}",
        "sep=;\nUser ID;Search Query;File Name;Position\nann;café, Paris;a.jpg;3,0\nbo;ski\n",
        "AnonID\tQuery\tQueryTime\tItemRank\tClickURL\nann\tcafé, Paris\t0\t3\ta.jpg\nbo\tski\t0\t\t\n".encode(
            "utf-16"
        ),
        ',user,query,photo,rank\n0,ann,"café, Paris",a.jpg,3.0\n1,bo,ski,NaN,NaN\n',
        'user, query, clicked, rank\nann, "café, Paris", a.jpg, 3\nbo, ski, NULL, \n',
        'user,query,item,rank,clicked\nann,"café, Paris",a.jpg,3,TRUE\nbo,ski,b.jpg,,false\n',
        "\n".join(map(json.dumps, ROWS)),
        ("\r\n\r\n".join(map(json.dumps, [{"event": "login"}, *ROWS])) + "\r\n").encode("utf-8-sig"),
        json.dumps(ROWS),
        '{"userId": "ann", "q": "café, Paris", "clicks": [{"item": "a.jpg", "position": "3"}]}\n'
        '{"userId": "bo", "q": "ski", "clicks": []}',
    ],
)
def test_a_log_reads_the_same_however_it_was_saved(read, saved):
    assert read(saved) == ENTRIES


@pytest.mark.parametrize(
    ("query", "code_page"),
    [("Tromsø – l’été", "cp1252"), ("день рождения на даче", "cp1251"), ("京都の桜と紅葉", "cp932")],
)
def test_a_log_from_excel_keeps_its_letters_however_late_they_come(read, query, code_page):
    assert read(("query\n" + "ski\n" * 5000 + query).encode(code_page))[-1].query == query


def test_a_log_may_say_what_its_photos_show(read):
    assert read('query,item,tags\nski,a,"snow; ski lift"')[0].concepts == ["snow", "ski lift"]
    assert read('{"query": "ski", "item": 7, "concepts": ["snow"]}') == [Entry(None, "ski", "7", None, ["snow"])]


@pytest.mark.parametrize(
    ("saved", "cause"),
    [
        (" \n", "empty"),
        (CLEAN.encode() + CLEAN.encode("cp1252"), "one encoding"),
        (gzip.compress(CLEAN.encode(), mtime=0), "Unpack it"),
        ("ann,ski,a.jpg,3\nbo,ski,b.jpg,1\n", "no column called query"),
        ("user,query,item\nann,café, Paris,a.jpg\n", "Line 2 has more cells"),
        ('user,query\nann,"ski\n', "not valid CSV"),
        ("Report\nquery,item,rank\nski,a.jpg,1st\n", "Line 3 has the rank"),
        ("\nquery,item,rank\nski,a.jpg,first\n", "Line 3 has the rank 'first'"),
        ('{"query": "ski"}\n{"query": "sk', "Line 2 is not JSON"),
        ('{"query": "ski"}\n[3]', "Line 2 is not a JSON object"),
    ],
)
def test_a_faulty_log_names_its_cause(read, saved, cause):
    with pytest.raises(Unreadable, match=cause):
        read(saved)


@settings(
    derandomize=True,
    deadline=None,
    database=None,
    max_examples=40,
    suppress_health_check=[HealthCheck.function_scoped_fixture],
)
@given(st.lists(st.text(st.sampled_from('ab é,;\t"\n\r')).filter(str.strip), max_size=5), st.sampled_from(",;\t"))
def test_any_query_survives_a_spreadsheet(read, queries, delimiter):
    rows = [("query", "item"), *((query, "a.jpg") for query in queries)]
    csv.writer(saved := io.StringIO(), delimiter=delimiter).writerows(rows)
    assert [entry.query for entry in read(saved.getvalue())] == [query.strip() for query in queries]
