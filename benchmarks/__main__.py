"""Runs one benchmark afresh. A ratio above 1 means that the product is better."""

import argparse
import json
import os
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from pkgutil import resolve_name
from typing import Any

from benchmarks.measuring import cores, processor


def _count(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise argparse.ArgumentTypeError(f"{text!r} is not a whole number above zero")
    return int(text)


def _absolute(text: str) -> Path:
    return Path(text).expanduser().resolve()


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser("python -m benchmarks", description=__doc__)
    names = parser.add_subparsers(dest="name", metavar="NAME", required=True)

    def benchmark(name: str, module: str, about: str, reads_data: bool = True, **sizes: int | list[int]) -> Any:
        """Each option becomes an argument of the module's `measure`."""
        command = names.add_parser(name, help=about, description=about)
        command.set_defaults(module=f"benchmarks.{module}", reads_data=reads_data)
        command.add_argument(
            "--data",
            type=_absolute,
            default=os.environ.get("MEMEXQA_DATA") or None,
            metavar="DIR",
            help="holds fullsize/, flickr-train/, uci/ and coco/; default: MEMEXQA_DATA" if reads_data else "not read",
        )
        command.add_argument("--json", action="store_true", help="print one JSON object instead of a table")
        for size, default in sizes.items():
            several = "+" if isinstance(default, list) else None
            command.add_argument(
                f"--{size}", type=_count, nargs=several, default=default, metavar="N", help=f"default: {default}"
            )
        return command

    benchmark("indexing", "indexing.jpegs", "full-size JPEGs, beside Immich's steps", photos=200, rounds=1)
    benchmark("formats", "indexing.formats", "HEIC and RAW beside JPEG", files=48)
    benchmark("rescan", "indexing.rescan", "unchanged files, beside a bare walk", False, files=100_000, distinct=2000)
    benchmark("memory", "indexing.memory", "peak memory as the folder grows", False, files=[1000, 10_000])
    benchmark("cluster", "cluster", "Dask workers, and the coordinator's ceiling", photos=400, items=20_000)
    sizes = [1000, 100_000, 1_000_000]
    timings = benchmark("timings", "search.timings", "each feature and interface", items=sizes, photos=1000, queries=12)
    library = benchmark("library", "search.library", "a million items", items=1_000_000, photos=1000, queries=24)
    databases = benchmark(
        "databases", "databases", "PostgreSQL beside SQLite", items=10_000, photos=300, queries=12, added=50
    )
    self_paced = benchmark("self-paced", "self_paced", "self-paced learning against batch training")
    self_paced.add_argument("--plot", type=_absolute, metavar="FILE", help="draw the synthetic curve here")
    concepts = benchmark("concepts", "concepts", "the quality of the concept detectors")
    concepts.add_argument("--plot", type=_absolute, metavar="FILE", help="draw the reliability plot here")
    benchmark("query-embedding", "query_embedding", "from words to concepts, learned and not")
    benchmark("retrieval", "retrieval", "fusion, reranking and search by example")
    benchmark("postings", "postings", "the inverted index, beside brute force", False, items=100_000_000, queries=99)
    benchmark("audio", "audio", "speech and sounds")
    benchmark("gpu", "gpu", "each model on the GPU, beside plain transformers")
    benchmark("faces", "faces", "finding and grouping faces")
    benchmark("questions", "questions", "understanding wordings that it never saw")
    benchmark("reading", "reading.speed", "the readers' speed and memory")
    benchmark("answer-network", "reading.accuracy", "the answer network, cross-validated over owners")
    benchmark("looking", "reading.looks", "colours of clothes, from pixels", questions=80)
    benchmark("second-pass", "second_pass", "video, and what the second pass skips", photos=150, seconds=60)
    load = benchmark(
        "load", "load", "many clients, while indexing runs", items=100_000, photos=300, clients=20, seconds=60
    )
    paint = benchmark("first-paint", "first_paint", "the timeline in Chromium", items=100_000, photos=300, rounds=5)
    for large in (timings, library, databases, load, paint):
        large.add_argument(
            "--work", type=_absolute, metavar="DIR", help="keep the built libraries here, and reuse them"
        )
    return parser


def main(arguments: Sequence[str] | None = None) -> None:
    parser = _parser()
    options = vars(parser.parse_args(arguments))
    name, module, as_json = options.pop("name"), options.pop("module"), options.pop("json")
    if not options.pop("reads_data"):
        del options["data"]
    elif options["data"] is None:
        parser.error(f"{name} needs a data folder: give --data DIR, or set MEMEXQA_DATA")
    elif not options["data"].is_dir():
        parser.error(f"the data folder {options['data']} does not exist")
    figures = resolve_name(f"{module}:measure")(**options)
    report = {"benchmark": name, "processor": processor(), "cores": cores(), **figures}
    print(json.dumps(report) if as_json else _table(report))


def _table(report: Mapping[str, Any]) -> str:
    rows = list(_rows(report))
    width = max(len(label) for label, _ in rows)
    return "\n".join(f"{label:<{width}}  {value}".rstrip() for label, value in rows)


def _rows(figures: Mapping[str, Any], indent: str = "") -> Iterator[tuple[str, Any]]:
    for name, value in figures.items():
        if isinstance(value, Mapping):
            yield f"{indent}{name}", ""
            yield from _rows(value, indent + "  ")
        else:
            yield f"{indent}{name}", value


if __name__ == "__main__":
    main()
