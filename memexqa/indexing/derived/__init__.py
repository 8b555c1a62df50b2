"""The FAISS and inverted indexes. Both follow the change log, and can be deleted at any time."""
