"""With the real weights, which the first run downloads."""

import numpy as np

from vqe.sentences import MOST_TOKENS, PUBLISHED, WIDTH, sentence_encoder

TEXTS = ["When did we last go hiking?", "Zoë’s café in 東京", "", "Where is my red hat?", "so long " * 300]


def test_vectors_equal_the_sentence_transformers_librarys():
    from sentence_transformers import SentenceTransformer

    reference = SentenceTransformer(PUBLISHED.repository, revision=PUBLISHED.revision, device="cpu")
    assert np.abs(sentence_encoder().encode(TEXTS) - reference.encode(TEXTS)).max() < 1e-3
    (ours,) = sentence_encoder().tokens(TEXTS[:1])
    assert np.abs(ours.vectors - reference.encode(TEXTS[0], output_value="token_embeddings").numpy()).max() < 0.02


def test_offsets_are_in_characters_and_long_text_is_cut():
    named, long = sentence_encoder().tokens([TEXTS[1], TEXTS[-1]])
    assert [TEXTS[1][start:end] for start, end in named.offsets] == ["", "Zoë", "’", "s", "café", "in", "東", "京", ""]
    assert long.vectors.shape == (MOST_TOKENS, WIDTH)
    assert sentence_encoder().encode([]).shape == (0, WIDTH)
