"""Rebuilds the two tables of words: `python -m vqe.queries.building WORDNET`, a folder of WordNet 3.0's files.

The networks read the word vectors, so train them again afterwards.
"""

import sys
from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path

import numpy as np
from sentencepiece import SentencePieceProcessor

from vqe.queries.lexicon import DATA, WORD_VECTORS, WORDNET
from vqe.queries.wordnet import WordNet
from vqe.queries.written import read_written
from vqe.sentences import sentence_encoder
from vqe.siglip.checkpoint import checkpoint
from vqe.vectors import unit
from vqe.vocabulary import Vocabulary, read_vocabulary
from vqe.words import stem, words

WIDTH = 128
LONGEST_WORD = 16
NEAREST, LEAST_SIMILARITY = 3, 0.8


def common_words(wordnet: WordNet) -> list[str]:
    """The English words that SigLIP2's tokenizer keeps whole, the commonest first."""
    pieces, lemmas = SentencePieceProcessor(str(checkpoint() / "tokenizer.model")), wordnet.lemmas()
    whole = (piece[1:] for piece in map(pieces.id_to_piece, range(len(pieces))) if piece.startswith("▁"))

    def roots(word: str) -> set[str]:
        bare = [word.removesuffix(ending) for ending in ("ing", "ed") if word.endswith(ending)]
        return {word, *bare, *(root + "e" for root in bare)}

    return [word for word in whole if len(word) > 2 and roots(word) & lemmas]


def build_word_vectors(spellings: Iterable[str]) -> None:
    """MiniLM's vector of each word alone, on the principal axes of them all."""
    by_stem = _by_stem(spellings)
    vectors = sentence_encoder().encode(list(by_stem.values()))
    vectors -= vectors.mean(axis=0)
    axes = np.linalg.eigh(vectors.T @ vectors)[1][:, -WIDTH:]
    reduced = unit(vectors @ axes)
    codes = np.rint(31 * reduced / np.abs(reduced).max(axis=1, keepdims=True)).astype(np.int8)
    np.savez(WORD_VECTORS, stems=np.array(list(by_stem), "S"), codes=codes)  # unpacking would slow every start


def build_wordnet_table(wordnet: WordNet, vocabulary: Vocabulary) -> None:
    """A noun is taken in its commonest sense."""
    hierarchy, senses = wordnet.hierarchy, wordnet.concept_senses(vocabulary)
    below = defaultdict(list)
    for concept, sense in senses.items():
        for ancestor in hierarchy.ancestors(sense):
            below[ancestor].append(concept)
    rows = {}
    for key, noun in _by_stem(sorted(wordnet.senses, key=len)).items():
        own = wordnet.senses[noun][0]
        # A shallower common ancestor cannot give the least similarity.
        shallowest = hierarchy.depth(own) * LEAST_SIMILARITY / (2 - LEAST_SIMILARITY)
        rivals = {c for a in hierarchy.ancestors(own) if hierarchy.depth(a) >= shallowest for c in below[a]}
        best = sorted((-round(100 * hierarchy.wu_palmer(own, senses[c])), c) for c in rivals)[:NEAREST]
        if best and -best[0][0] >= 100 * LEAST_SIMILARITY:
            rows[key] = best + [(0, 0)] * (NEAREST - len(best))
    table = np.array(list(rows.values()))
    np.savez_compressed(
        WORDNET,
        stems=np.array(list(rows), "S"),
        names=np.array(vocabulary.names, "S"),
        nearest=table[..., 1].astype(np.uint16),
        similarities=(-table[..., 0]).astype(np.uint8),
    )
    (DATA / "wordnet-licence.txt").write_text(wordnet.licence())


def _by_stem(spellings: Iterable[str]) -> dict[str, str]:
    """The first plain spelling of each stem, sorted by stem."""
    plain = [word for word in spellings if word.isascii() and word.isalpha() and len(word) <= LONGEST_WORD]
    return dict(sorted({stem(word): word for word in reversed(plain)}.items()))


def main(folder: Path) -> None:
    wordnet, vocabulary = WordNet(folder), read_vocabulary()
    own = [*vocabulary.numbers, *(query for queries, _ in read_written() for query in queries)]
    build_word_vectors([*(word for text in own for word in words(text)), *common_words(wordnet)])
    build_wordnet_table(wordnet, vocabulary)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
