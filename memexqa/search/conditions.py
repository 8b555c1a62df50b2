"""The filters that the catalog decides, as SQL."""

import math
from datetime import date

from sqlalchemy import ColumnElement, and_, extract, false, or_, select, true

from memexqa.catalog.schema import labels, listings
from memexqa.search.plan import During, Favourite, InPlace, Labelled, OfKind

NEAR_KM = 4  # the reach of a district's name
KM_PER_DEGREE = 111.2

Condition = During | InPlace | Labelled | OfKind | Favourite


def clause(node: Condition) -> ColumnElement[bool]:
    match node:
        case During():
            return _during(node)
        case InPlace():
            return _in_place(node)
        case Labelled():
            named = select(labels.c.item_id).where(labels.c.field == node.field, labels.c.name.in_(node.names))
            return listings.c.item_id.in_(named)
        case OfKind():
            return listings.c.kind == node.kind
        case Favourite():
            return listings.c.favourite.is_(True)


def _during(node: During) -> ColumnElement[bool]:
    day, parts = listings.c.day, list[ColumnElement[bool]]()
    if node.first or node.last:
        parts.append(day.between(node.first or date.min, node.last or date.max))
    if node.yearly:
        start, end = (month * 100 + day_of_month for month, day_of_month in node.yearly)
        parts.append(_in_cycle(extract("month", day) * 100 + extract("day", day), start, end))
    if node.weekdays:
        parts.append(extract("dow", day).in_([(weekday + 1) % 7 for weekday in node.weekdays]))  # SQL's Sunday is 0
    if node.hours:
        parts.append(_in_cycle(extract("hour", listings.c.taken_at), node.hours[0], (node.hours[1] - 1) % 24))
    return and_(true(), *parts)


def _in_cycle(value: ColumnElement[int], start: int, end: int) -> ColumnElement[bool]:
    return value.between(start, end) if start <= end else or_(value >= start, value <= end)


def _in_place(node: InPlace) -> ColumnElement[bool]:
    if node.near:
        latitude, longitude = node.near
        north, east = (
            listings.c.latitude - latitude,
            (listings.c.longitude - longitude) * math.cos(math.radians(latitude)),
        )
        return north * north + east * east <= (NEAR_KM / KM_PER_DEGREE) ** 2
    if not node.country_codes:
        return false()
    named = [
        column == name for column, name in ((listings.c.region, node.region), (listings.c.city, node.city)) if name
    ]
    return and_(listings.c.country_code.in_(node.country_codes), *named)
