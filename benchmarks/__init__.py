"""Measurements of the product beside plain baselines. `python -m benchmarks --help` lists them."""
