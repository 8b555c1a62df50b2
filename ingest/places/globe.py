"""Distances and time zones."""

import math
from zoneinfo import ZoneInfo

from ingest.record import Position

EARTH_RADIUS_KM = 6371.0
KM_PER_DEGREE = math.radians(EARTH_RADIUS_KM)


def point_km(position: Position) -> tuple[float, float, float]:
    """The position in space, from the Earth's centre. Near points need no care at the poles or the date line."""
    latitude, longitude = map(math.radians, position)
    from_axis = EARTH_RADIUS_KM * math.cos(latitude)
    return from_axis * math.cos(longitude), from_axis * math.sin(longitude), EARTH_RADIUS_KM * math.sin(latitude)


def distance_km(a: Position, b: Position) -> float:
    """The great-circle distance."""
    half_chord = math.dist(point_km(a), point_km(b)) / 2
    return 2 * EARTH_RADIUS_KM * math.asin(min(1.0, half_chord / EARTH_RADIUS_KM))


def zone_at(position: Position) -> ZoneInfo | None:
    """The time zone in force at a position; on the open sea, the nautical one."""
    from tzfpy import get_tz

    latitude, longitude = position
    name = get_tz(longitude, latitude)
    return ZoneInfo(name) if name else None
