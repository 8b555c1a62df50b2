"""From a query's words to weighted concepts: by matching them, and by the learned visual query embedding."""

from vqe.queries.expansion import Concept, Expansion
from vqe.queries.generation import expand

__all__ = ["Concept", "Expansion", "expand"]
