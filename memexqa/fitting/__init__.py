"""Learns what search ships with: the adapter for descriptions, the weights of the fusion, and when to rerank."""
