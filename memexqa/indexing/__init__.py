"""Keeps the catalog and its derived indexes in step with the folders."""
