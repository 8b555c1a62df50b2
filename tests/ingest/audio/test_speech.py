import pytest

from ingest.audio.speech import on_clock, utterances
from ingest.audio.voice import VOICE_RATE
from ingest.audio.whisper import Token


def tokens(*timed):
    return [Token(text, start, end, 0.9) for text, start, end in timed]


def test_a_word_after_a_removed_pause_is_timed_after_it():
    spans = [slice(1 * VOICE_RATE, 3 * VOICE_RATE), slice(20 * VOICE_RATE, 22 * VOICE_RATE)]

    moved = on_clock(tokens((" one", 0.3, 0.7), (" two", 1.6, 2.0), (" three", 1.7, 2.4)), spans, 60)

    assert [token.start for token in moved] == pytest.approx([61.3, 62.6, 80])


def test_tokens_become_words_and_a_long_pause_ends_a_passage():
    said = tokens((" Hap", 1, 1.2), ("py", 1.2, 1.4), (" day", 1.5, 2), ("!", 8.5, 9), (" -", 9, 9), (" Yes", 9, 9.5))

    assert [(p.text, p.start, p.end, p.word_starts) for p in utterances(said)] == [
        ("Happy day!", 1, 2, (1, 1.5)),
        ("Yes", 9, 9.5, (9,)),
    ]


def test_a_script_without_spaces_is_timed_by_its_clauses():
    (passage,) = utterances(tokens(("生日", 0, 1), ("", 1, 1), ("快乐", 1, 2), ("。", 2, 2), ("谢谢", 3, 4)))

    assert (passage.text, passage.word_starts) == ("生日快乐。 谢谢", (0, 3))
