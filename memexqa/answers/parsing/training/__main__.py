"""Rebuilds the parser's weights from the phrasings, real questions and real captions."""

import argparse
import re
from pathlib import Path
from random import Random

import numpy as np

from memexqa.answers.parsing.network import SHIPPED
from memexqa.answers.parsing.training.grammar import PHRASINGS, Example, Grammar, roughened
from memexqa.answers.parsing.training.real import read_real_questions
from vqe.training.captioned import read_captions

SENTENCES = 28_000
LONGEST_CAPTION = 16  # words


def draw_examples(data: Path, count: int, seed: int) -> list[Example]:
    chance = Random(seed)
    captions = [
        re.sub(r"[^\w ,']", " ", caption)
        for texts in read_captions(data / "flickr-train").values()
        for caption in texts
        if len(caption.split()) <= LONGEST_CAPTION
    ]
    grammar = Grammar(PHRASINGS.read_text(encoding="utf-8"), {"caption": captions})
    examples = [grammar.draw(chance) for _ in range(count)]
    examples += read_real_questions(data / "memexqa/train.json")
    return [roughened(example, chance) for example in examples]


def main() -> None:
    parser = argparse.ArgumentParser("python -m memexqa.answers.parsing.training", description=__doc__)
    parser.add_argument("data", type=Path, help="holds memexqa/train.json and flickr-train/captions.json")
    parser.add_argument("--out", type=Path, default=SHIPPED, help="default: the weights that ship")
    parser.add_argument("--sentences", type=int, default=SENTENCES, help="how many to draw from the phrasings")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--frozen", action="store_true", help="an ablation: train the heads alone")
    parser.add_argument("--start", type=Path, help="go on from these weights, as after adding a few phrasings")
    options = parser.parse_args()
    from memexqa.answers.parsing.training.fitting import fit

    examples = draw_examples(options.data, options.sentences, options.seed)
    trained = fit(examples, options.seed, not options.frozen, options.start and dict(np.load(options.start)))
    np.savez_compressed(options.out, allow_pickle=False, **trained)


if __name__ == "__main__":
    main()
