"""Reads what was paid from a receipt's rows."""

import re
from collections import defaultdict
from typing import NamedTuple

_AMOUNT = re.compile(r"(?<![\d.,/:-])(\d{1,3}(?:[.,'’]\d{3})+|\d+) ?[.,] ?(\d{2})(?![\d%/]|[.,]\d| %)")
_WHOLE_AMOUNT = re.compile(r"[¥￥₩$€£] ?(\d{1,3}(?:[.,]\d{3})+|\d+)(?![\d.,])")  # where prices have no cents
# Labels are compared without spaces, which a text reader often loses.
_TOTAL = re.compile(r"t[o0]ta[l1i]|ttl|amount|amt|due|topay|payable|summe|gesamt|betrag|montant|importe|合計")
_FINAL = re.compile(r"grand|net|incl|rounded|after|due|topay|payable|final|ttc")
_PART = re.compile(
    r"sub|sous|zwischen|excl|exc\b|before|qty|quantity|items?(?!.*total)|disc|saving|saved|points|adj(?!.*total)"
    r"|^(?:total)?(?:gst|vat|tax|mwst|tva|iva)"
)
_TENDERED = re.compile(r"cash(?!ier)|tender|paid|payment|received|^bar|gegeben|esp[eè]ces|efectivo")
_CARD = re.compile(r"visa|master|amex|debit|credit|card|karte")
_CHANGE = re.compile(r"change|r[uü]e?ckgeld|rendu|cambio")
_TAX_TABLE = re.compile(r"(?:gst|vat|tax)(?:summary|analysis|code|rate)")


class Total(NamedTuple):
    written: str
    confidence: float


def read_total(page: str) -> Total | None:
    """Rows vote for amounts: a total's label, a card's charge, and the cash less the change."""
    votes: dict[int, float] = defaultdict(float)
    spelled: dict[int, str] = {}
    labelled: list[int] = []
    rows, tendered = page.splitlines(), None
    for row, following in zip(rows, [*rows[1:], ""], strict=False):
        label = _label(row)
        if _TAX_TABLE.search(label) and labelled:
            labelled.append(0)  # what follows breaks the tax down, and has totals of its own
        # A label may stand alone, with its amount on the next row.
        amounts = _amounts(row) or (_amounts(following) if len(_label(following)) <= 3 else {})
        if not amounts:
            continue
        spelled = amounts | spelled
        cents = list(amounts)[-1]
        if _CHANGE.search(label):
            if tendered is not None and tendered - cents in spelled:
                votes[tendered - cents] += 3
        elif _TENDERED.search(label):
            tendered = cents
            votes[cents] += 0.5
        elif _CARD.search(label):
            votes[cents] += 1.5
        elif _TOTAL.search(label) and 0 not in labelled and cents:
            if _PART.search(label) and not re.search("incl|after", label):
                votes[cents] += 0.5
            else:
                votes[cents] += 2 + bool(_FINAL.search(label))
                labelled.append(cents)
    # Rounding, a tip or a tax follows the first total, so a later one that is about as large wins a tie.
    if later := [cents for cents in labelled if cents >= 0.9 * max(labelled) > 0]:
        votes[later[-1]] += 1.5
    votes.pop(0, None)
    if not votes:
        return None
    best = max(votes, key=lambda cents: (votes[cents], cents))
    lead = votes[best] - max((vote for cents, vote in votes.items() if cents != best), default=0)
    return Total(spelled[best], min(0.4 + 0.15 * lead, 0.95))


def _label(row: str) -> str:
    return re.sub(r"[\W_]", "", _AMOUNT.sub("", row.lower()))


def _amounts(row: str) -> dict[int, str]:
    """In cents, with how each is written."""
    found = {int(re.sub(r"\D", "", match[0])): match[0].replace(" ", "") for match in _AMOUNT.finditer(row)}
    return found or {100 * int(re.sub(r"\D", "", match[1])): match[0] for match in _WHOLE_AMOUNT.finditer(row)}
