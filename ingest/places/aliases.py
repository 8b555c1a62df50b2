"""The other names under which a town or a region is found, as keys."""

import gettext
import re
from functools import cache

import pycountry

from ingest.places.spelling import key
from ingest.places.towns import Town

METROPOLIS = 1_000_000
_KIND_OF_REGION = re.compile(r" (province|region|prefecture|state|county|district|department|governorate|oblast|do)$")


def city_aliases(town: Town) -> set[str]:
    listed, *others = town.aliases
    aliases = {key(listed)} if listed != town.name else set()
    for other in others:
        if other.isascii() and other[:1].isupper() and not other.isupper() and len(other) > 3:
            aliases.add(key(other))
    return aliases


def region_aliases(name: str, country_code: str) -> set[str]:
    """The name, with and without its kind ("Province"), and in the local language."""
    keys = {key(name), _KIND_OF_REGION.sub("", key(name))}
    return keys | {local for each in keys if (local := _local_names().get((country_code, each)))}


@cache
def _local_names() -> dict[tuple[str, str], str]:
    english = gettext.translation("iso3166-2", pycountry.LOCALES_DIR, languages=["en"]).gettext
    return {(each.country_code, key(english(each.name))): key(each.name) for each in pycountry.subdivisions}
