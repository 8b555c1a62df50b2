"""What lies beside media files and speaks of them: XMP sidecars, Google Takeout's JSON and iCloud's lists."""

from ingest.sidecars.attaching import attach
from ingest.sidecars.layout import neighbourhood
from ingest.sidecars.reading import SIDECAR_SUFFIXES, read_sidecar
from ingest.sidecars.record import Sidecar

__all__ = ["SIDECAR_SUFFIXES", "Sidecar", "attach", "neighbourhood", "read_sidecar"]
