"""What a library's search log adds to a search."""

from memexqa.search.clicks.recalling import Remembered, concepts_for, remembered

__all__ = ["Remembered", "concepts_for", "remembered"]
