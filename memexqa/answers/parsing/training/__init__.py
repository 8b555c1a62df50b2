"""Trains the parser: `python -m memexqa.answers.parsing.training DATA`."""
