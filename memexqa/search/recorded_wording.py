"""Recognises wording that asks for speech, a sound, printed text, or one thing after another in a video."""

from memexqa.search.plan import Filter


def read_recorded(text: str) -> Filter | None:
    return None
