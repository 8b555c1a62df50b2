"""Which source to believe about when a shot was taken, and in which zone."""

import os
from collections.abc import Sequence
from datetime import UTC, datetime, timedelta, timezone, tzinfo

from ingest.dates.reading import EPOCH, epoch_stamp, name_stamp
from ingest.record import Position, Source, Stamp

# In order of trust. An export's time counts only where it corrects the file's or the file has none.
SOURCES = (
    "owner",
    "xmp_sidecar",
    "takeout",
    "icloud",
    "exif",
    "quicktime",
    "xmp",
    "iptc",
    "exif_digitized",
    "xmp_created",
    "video",
    "gps",
    "filename",
    "exif_modified",
    "modified",
)
_RANK = {source: rank for rank, source in enumerate(SOURCES)}
_DAY = timedelta(days=1)


def choose(sources: Sequence[Source], position: Position | None) -> tuple[datetime, str]:
    """When the shot that these files hold was taken, on the photographer's clock, and which source says so."""
    # A Live Photo's clip speaks only where its still has nothing better than the time of its last edit.
    lead = sources[0].facts.kind
    ranked = [
        ((_RANK[stamp.source] > _RANK["filename"], source.facts.kind != lead, _RANK[stamp.source]), stamp)
        for source in sources
        for stamp in (*(source.outside.xmp.stamps if source.outside.xmp else ()), *own_stamps(source))
    ]
    stamps = [stamp for _, stamp in sorted(ranked, key=lambda pair: pair[0])]
    offset = next((stamp.offset_minutes for stamp in stamps if stamp.offset_minutes is not None), None)
    exports = (export_stamp(source) for source in sorted(sources, key=lambda source: source.facts.kind != lead))
    stamp, export = next(iter(stamps), None), next(filter(None, exports), None)

    if stamp is None:
        stamp = export or _modified([source for source in sources if source.facts.kind == lead])
    taken = _on_the_clock(stamp, offset, position)
    if export and _RANK[export.source] < _RANK[stamp.source]:
        exported = _on_the_clock(export, offset, position)
        corrected = abs(exported - taken.replace(tzinfo=taken.tzinfo or UTC)) > _DAY
        day_only = stamp.source == "filename" and stamp.time.endswith("T00:00:00")
        if corrected or (day_only and exported.date() == taken.date()):
            return exported, export.source
    return taken, stamp.source


def own_stamps(source: Source) -> list[Stamp]:
    """The dates in a file and in its name, the most trusted first."""
    named = name_stamp(os.path.basename(source.path))
    return sorted([*source.facts.claims.stamps, *([named] if named else [])], key=lambda stamp: _RANK[stamp.source])


def export_stamp(source: Source) -> Stamp | None:
    return next(iter(source.outside.export.stamps), None) if source.outside.export else None


def localise(wall: datetime, position: Position | None) -> datetime:
    """A naive time with the offset of the position's zone on that day, where that is known. The clock is not moved."""
    zone = None if wall.tzinfo else _zone(position)
    return wall.replace(tzinfo=_fixed(wall.replace(tzinfo=zone))) if zone else wall


def _modified(sources: Sequence[Source]) -> Stamp:
    """Copying only makes a modification time later, so the earliest is the best guess."""
    stamps = filter(None, (epoch_stamp("modified", source.modified) for source in sources))
    return min(stamps, key=lambda stamp: stamp.time, default=Stamp("modified", EPOCH.isoformat(), utc=True))


def _on_the_clock(stamp: Stamp, file_offset: int | None, position: Position | None) -> datetime:
    moment = datetime.fromisoformat(stamp.time)
    offset = file_offset if stamp.utc and stamp.offset_minutes is None else stamp.offset_minutes
    recorded = None if offset is None else timezone(timedelta(minutes=offset))
    if not stamp.utc:
        return localise(moment.replace(tzinfo=recorded), position)
    moment = moment.replace(tzinfo=UTC)
    return moment.astimezone(_fixed(moment.astimezone(recorded or _zone(position))))  # None is the computer's zone


def _fixed(moment: datetime) -> timezone:
    """The offset at `moment`, in whole minutes: before standard time, zones have seconds that ISO 8601 cannot write."""
    return timezone(timedelta(minutes=round((moment.utcoffset() or timedelta()).total_seconds() / 60)))


def _zone(position: Position | None) -> tzinfo | None:
    if position is None:
        return None
    from ingest.places import zone_at

    return zone_at(position)
