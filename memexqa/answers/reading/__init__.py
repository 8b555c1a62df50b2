"""Answers that cannot be computed: readers of text and of pictures, and the network that weighs what they find."""

from collections.abc import Sequence

from memexqa.answers.choices import choose
from memexqa.answers.evidence import Evidence
from memexqa.answers.operations import Finding
from memexqa.search.executor import View
from memexqa.search.plan import Plan


def consider(view: View, question: str, asked: Plan, computed: Finding, choices: Sequence[str], look: bool) -> Finding:
    return choose(Evidence(view, asked), computed, choices) if choices else computed
