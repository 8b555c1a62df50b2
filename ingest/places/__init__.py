"""Place names for positions, and places for names, all offline.

Towns, regions and countries are from GeoNames (CC BY 4.0); time-zone borders are from timezone-boundary-builder
(© OpenStreetMap contributors, ODbL). Both arrive in packages, and are turned into small tables on first use.
"""

from ingest.places.globe import distance_km, zone_at
from ingest.places.names import Named, find
from ingest.places.positions import place_at
from ingest.places.tables import folder as prepare

__all__ = ["Named", "distance_km", "find", "place_at", "prepare", "zone_at"]
