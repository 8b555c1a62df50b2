"""The model-written queries, which cover occasions and moods that no caption names."""

from vqe.queries.lexicon import DATA

WRITTEN = DATA / "written.txt"


def read_written() -> list[tuple[list[str], list[str]]]:
    """Groups of paraphrases, each with its concepts' names."""
    lines = (line.split(": ") for line in WRITTEN.read_text(encoding="utf-8").splitlines() if line[0] != "#")
    return [(queries.split(" | "), concepts.split(", ")) for queries, concepts in lines]
