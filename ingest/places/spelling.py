"""How names are compared, and the everyday English ones that the data lacks. The lists are model-written."""

import re

from anyascii import anyascii

_SILENT = re.compile(r"['`]|\.(?<=\b\w\.)(?=\w\b)")  # apostrophes, and the stops between initials
_WORD = re.compile(r"\w+|&")
_ABBREVIATIONS = {"st": "saint", "ste": "sainte", "mt": "mount", "ft": "fort", "&": "and"}

# (country code, GeoNames' name): what an English speaker calls it. GeoNames does not mark its alternatives by language.
CITY_NAMES = {
    ("BE", "Antwerpen"): "Antwerp",
    ("BE", "Brugge"): "Bruges",
    ("BE", "Gent"): "Ghent",
    ("CA", "Québec"): "Quebec City",
    ("CH", "Genève"): "Geneva",
    ("CH", "Luzern"): "Lucerne",
    ("DE", "Frankfurt am Main"): "Frankfurt",
    ("DE", "Köln"): "Cologne",
    ("DE", "Nürnberg"): "Nuremberg",
    ("ES", "Donostia / San Sebastián"): "San Sebastián",
    ("ES", "Sevilla"): "Seville",
    ("SE", "Göteborg"): "Gothenburg",
    ("US", "New York City"): "New York",
}

# The first name is the one shown; GeoNames' own is understood too.
COUNTRY_NAMES = {
    "AE": ("United Arab Emirates", "UAE", "Emirates"),
    "BA": ("Bosnia and Herzegovina", "Bosnia"),
    "BQ": ("Caribbean Netherlands",),
    "CD": ("Democratic Republic of the Congo", "Congo", "DR Congo", "DRC"),
    "CG": ("Republic of the Congo", "Congo"),
    "CV": ("Cape Verde",),
    "GB": ("United Kingdom", "UK", "Britain", "Great Britain"),
    "KR": ("South Korea", "Korea"),
    "MK": ("North Macedonia", "Macedonia"),
    "MM": ("Myanmar", "Burma"),
    "MO": ("Macao", "Macau"),
    "NL": ("Netherlands", "Holland"),
    "NZ": ("New Zealand", "NZ"),
    "PS": ("Palestine",),
    "SJ": ("Svalbard and Jan Mayen", "Svalbard"),
    "SZ": ("Eswatini", "Swaziland"),
    "TL": ("Timor-Leste", "East Timor"),
    "TT": ("Trinidad and Tobago", "Trinidad"),
    "US": ("United States", "USA", "US", "America"),
    "VA": ("Vatican City",),
}


def key(name: str) -> str:
    """A name without its case, accents, punctuation and abbreviations: "St. John's" gives "saint johns"."""
    plain = _SILENT.sub("", anyascii(name).lower())
    return " ".join(_ABBREVIATIONS.get(word, word) for word in _WORD.findall(plain))
