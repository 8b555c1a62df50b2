"""When a shot was taken."""

from ingest.dates.choosing import SOURCES, choose, export_stamp, localise, own_stamps
from ingest.dates.reading import epoch_stamp, is_possible, is_possible_year, name_stamp, written_stamp

__all__ = [
    "SOURCES",
    "choose",
    "epoch_stamp",
    "export_stamp",
    "is_possible",
    "is_possible_year",
    "localise",
    "name_stamp",
    "own_stamps",
    "written_stamp",
]
