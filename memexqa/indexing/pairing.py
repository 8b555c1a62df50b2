"""Decides which files are one shot: copies, RAW and JPEG, a Live Photo's still and clip, an edit and its original.

A wrong merge hides a photo, so a name never suffices against the evidence of dates, cameras or identifiers, and
looks never suffice at all. Only files with an equal `shot_key`, content hash or content identifier are compared.
"""

import math
import os
import re
from bisect import bisect_left
from collections.abc import Callable, Iterable, Iterator, Sequence
from datetime import UTC, datetime
from functools import cached_property

from ingest.dates import export_stamp, own_stamps
from ingest.fingerprint import alike
from ingest.formats import MEDIA_SUFFIXES
from ingest.record import Facts, Source, Stamp
from ingest.sidecars import neighbourhood
from ingest.sidecars.matching import grouped
from ingest.sidecars.names import fold, split_number, unedited

_MOMENT_SECONDS = 10  # between the files that one press of the shutter writes
_DAY_SECONDS = 24 * 3600  # between two clocks whose zones are unknown
_ZONE_STEP_SECONDS = 15 * 60
_CLIP_SECONDS = 5.5  # a Live Photo's clip lasts about three
_IDENTIFIED_CLIP_SECONDS = 15
# A file is compared with this many namesakes at most, so that thousands called IMG_0001.jpg stay cheap.
_NEAREST = 16

_CAPTURE_SOURCES = ("exif", "quicktime", "xmp", "iptc")  # an editor leaves these alone
_APPLE_EDIT = re.compile(r"^img_e(?=\d{4})")
_PIXEL = re.compile(r"(pxl_\d{8}_\d{9})((?:\.(?!burst)[a-z_]+(?:-0[12])?)+)")
# What downloaders and file managers add to the name of a clip, or of another size or copy of the same picture.
_CLIP_MARK = re.compile(r"(?<=.)_hevc(?![a-z\d])")
_COPY_MARK = re.compile(r"(?<=.)(?:[-_](?:original|alternative|medium|thumb)|(?: -)? copy(?: \d)?|\.mp)$")
# Android's "~2", which a DOS short name such as HOLIDA~2 is too short for, and Lightroom's "-Enhanced-NR".
_SAVED_AGAIN = re.compile(r"(?<=.{7})~\d$|(?<=.)-enhanced(?:-[a-z]{2})?$")

_Pair = tuple["_File", "_File"]


def shot_key(name: str) -> str:
    """The same for any two file names that may belong to one shot."""
    return _parse(name)[0].encode(errors="backslashreplace").decode()


def identifier_of(facts: Facts) -> str | None:
    """The same for the still and the clip of a Live Photo."""
    identifier = (facts.content_identifier or "").lower()
    return identifier if identifier.strip("0- ") else None


def group(sources: Sequence[Source]) -> list[list[Source]]:
    """Partition `sources` into shots, each with its main file first. The order of `sources` does not matter."""
    files = sorted(map(_File, sources), key=_File.precedence)
    leaders = {file: file for file in files}

    def leader(file: _File) -> _File:
        while leaders[file] is not file:
            leaders[file] = leaders[leaders[file]]
            file = leaders[file]
        return file

    for a, b in _pairs(files):
        leaders[leader(a)] = leader(b)
    return [[file.source for file in shot] for shot in grouped(files, leader).values()]


def _parse(name: str) -> tuple[str, bool]:
    """A name's stem without its decorations, and whether they mark an edit."""
    marked = _CLIP_MARK.sub("", fold(os.path.splitext(name)[0]))
    stem = unedited(marked)
    edited = stem != marked
    stem, number = split_number(stem)
    stem, saves = _SAVED_AGAIN.subn("", _COPY_MARK.sub("", stem))
    stem, apple_edits = _APPLE_EDIT.subn("img_", stem)
    inner, suffix = os.path.splitext(stem)
    if suffix in MEDIA_SUFFIXES:  # as in IMG_1.HEIC.mov
        stem = inner
    if pixel := _PIXEL.fullmatch(stem):  # the "original" beside a portrait or a long exposure is its lesser version
        stem, edited = pixel[1], edited or pixel[2].endswith(".original")
    return stem + number, edited or bool(saves or apple_edits)


class _File:
    """A source with the evidence that pairing weighs, most of it worked out only if the file has a namesake."""

    def __init__(self, source: Source) -> None:
        self.source, self.facts = source, source.facts
        self.directory, name = os.path.split(source.path)
        self.key, self.edited = _parse(name)
        self.still = self.facts.kind == "photo"
        self.camera = fold(self.facts.camera or "")
        self.identifier = identifier_of(self.facts)

    def precedence(self) -> tuple[bool, bool, bool, int, str]:
        return not self.still, self.facts.raw, self.edited, -self.source.size, self.source.path

    def lasts_at_most(self, seconds: float) -> bool:
        return self.facts.duration_seconds is not None and self.facts.duration_seconds <= seconds

    @cached_property
    def neighbourhood(self) -> str:
        return neighbourhood(self.directory)

    @cached_property
    def stamp(self) -> Stamp | None:
        """The file's own date. The time of its last edit counts only in a RAW, which nobody edits."""
        stamps = (stamp for stamp in own_stamps(self.source) if self.facts.raw or stamp.source != "exif_modified")
        return next(stamps, None)

    @cached_property
    def captured(self) -> float | None:
        return _seconds(self.stamp)

    @cached_property
    def exported(self) -> float | None:
        return _seconds(export_stamp(self.source))

    @cached_property
    def time(self) -> float | None:
        return self.exported if self.captured is None else self.captured


def _pairs(files: list[_File]) -> Iterator[_Pair]:
    for first, *copies in grouped(files, lambda file: file.source.content_hash).values():
        yield from ((first, copy) for copy in copies)

    identified = (file for file in files if file.identifier)
    halves = (file for file in identified if file.still or file.lasts_at_most(_IDENTIFIED_CLIP_SECONDS))
    with_a_still = set()
    for first, *others in grouped(halves, lambda file: file.identifier).values():
        if first.still:
            with_a_still.update(others)
            yield from ((first, other) for other in others)

    for namesakes in grouped(files, lambda file: file.key).values():
        if len(namesakes) == 1:
            continue
        stills = [file for file in namesakes if file.still]
        raws = [file for file in stills if file.facts.raw]
        developed = [file for file in stills if not file.facts.raw]
        clips = [file for file in namesakes if not file.still and file.lasts_at_most(_CLIP_SECONDS)]
        edits = [file for file in namesakes if file.edited]
        yield from _recompressed(namesakes)
        yield from _closest(raws, developed, _one_exposure)
        yield from _closest(developed, raws, _one_exposure)
        yield from _closest(edits, [file for file in namesakes if not file.edited], _is_edit_of)
        yield from _closest([clip for clip in clips if clip not in with_a_still], stills, _is_clip_of)


def _recompressed(namesakes: list[_File]) -> Iterator[_Pair]:
    """Files with the same camera, capture time and picture."""

    def occasion(file: _File) -> tuple[bool, str, float | None]:
        # Converting a video drops the maker's notes of camera and local time, and keeps the container's time.
        container = next((stamp for stamp in file.facts.claims.stamps if stamp.source == "video"), None)
        return file.still, file.camera if file.still else "", _seconds(container) or file.time

    for (_, _, time), files in grouped(namesakes, occasion).items():
        if time is None:
            continue
        distinct: list[_File] = []
        for file in sorted(files, key=lambda file: file.facts.fingerprint):
            if twin := next((other for other in distinct[-_NEAREST:] if _is_copy_of(file, other)), None):
                yield file, twin
            else:
                distinct.append(file)


def _closest(seekers: list[_File], partners: list[_File], fits: Callable[[_File, _File], bool]) -> Iterator[_Pair]:
    """Each seeker with the one partner that fits it best, so that it cannot join two shots to each other."""
    if not seekers or not partners:
        return
    by_directory = grouped(partners, lambda file: file.directory)
    by_neighbourhood = grouped(partners, lambda file: file.neighbourhood)
    by_time = sorted((file for file in partners if file.time is not None), key=lambda file: file.time or 0)
    times = [file.time or 0 for file in by_time]
    for seeker in seekers:
        near = by_directory.get(seeker.directory, [])[:_NEAREST]
        near += by_neighbourhood.get(seeker.neighbourhood, [])[:_NEAREST]
        if seeker.time is not None:
            at = bisect_left(times, seeker.time)
            near += by_time[max(at - _NEAREST // 2, 0) : at + _NEAREST // 2]
        if partner := _best(seeker, (file for file in near if fits(seeker, file))):
            yield seeker, partner


def _best(seeker: _File, partners: Iterable[_File]) -> _File | None:
    def distance(file: _File) -> tuple[bool, float, bool]:
        other_format = file.facts.media_type != seeker.facts.media_type
        return file.directory != seeker.directory, _gap(file.time, seeker.time), other_format

    return min(partners, key=distance, default=None)


def _is_copy_of(a: _File, b: _File) -> bool:
    subseconds = [file.facts.subsecond.ljust(2, "0")[:2] for file in (a, b) if file.facts.subsecond]
    same_length = abs((a.facts.duration_seconds or 0) - (b.facts.duration_seconds or 0)) <= 1
    return len(set(subseconds)) <= 1 and same_length and not _contradict(a, b) and _look_alike(a, b)


def _one_exposure(a: _File, b: _File) -> bool:
    if _contradict(a, b):
        return False
    if a.captured is None or b.captured is None:
        return a.neighbourhood == b.neighbourhood and _look_alike(a, b)
    return _gap(a.captured, b.captured) <= _MOMENT_SECONDS


def _is_edit_of(edit: _File, original: _File) -> bool:
    if edit.still != original.still or _other_cameras(edit, original):
        return False
    gap = _gap(edit.captured, original.captured)
    if edit.neighbourhood != original.neighbourhood:
        return gap <= _MOMENT_SECONDS
    if edit.stamp is None or original.stamp is None:
        gap = _gap(edit.exported, original.exported)
        return gap <= _DAY_SECONDS or gap == math.inf
    if min(gap, _gap(edit.exported, original.exported)) <= _DAY_SECONDS:
        return True
    return edit.stamp.source not in _CAPTURE_SOURCES and _look_alike(edit, original)


def _is_clip_of(clip: _File, still: _File) -> bool:
    if _contradict(clip, still):
        return False
    gap = min(_gap(clip.time, still.time), _gap(clip.exported, still.exported))
    if clip.neighbourhood == still.neighbourhood:
        return (_gap(clip.source.modified, still.source.modified) if gap == math.inf else gap) <= _DAY_SECONDS
    # In different folders a day is too loose: the clocks must agree but for a zone, or the pictures must.
    if gap > _DAY_SECONDS:
        return False
    return abs(math.remainder(gap, _ZONE_STEP_SECONDS)) <= _MOMENT_SECONDS or _look_alike(clip, still)


def _contradict(a: _File, b: _File) -> bool:
    return _other_cameras(a, b) or bool(a.identifier and b.identifier and a.identifier != b.identifier)


def _other_cameras(a: _File, b: _File) -> bool:
    """One file may give the maker with the model where the other does not, or no camera at all."""
    return not (a.camera.endswith(b.camera) or b.camera.endswith(a.camera))


def _look_alike(a: _File, b: _File) -> bool:
    return alike(a.facts.fingerprint, b.facts.fingerprint)


def _gap(a: float | None, b: float | None) -> float:
    return math.inf if a is None or b is None else abs(a - b)


def _seconds(stamp: Stamp | None) -> float | None:
    """The reading of the stamp's clock, whatever its zone."""
    return datetime.fromisoformat(stamp.time).replace(tzinfo=UTC).timestamp() if stamp else None
