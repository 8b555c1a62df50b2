"""Every table, for those who need them all."""

from memexqa.catalog.schema import albums, faces, metadata, searches, second_pass, talk

__all__ = ["albums", "faces", "metadata", "searches", "second_pass", "talk"]
