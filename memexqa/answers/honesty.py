"""What an answer owns up to: that nothing was found, or that it rests on estimates, guesses or a part of the files."""

from dataclasses import replace

import numpy as np

from memexqa.answers.confidence import times_that_fit
from memexqa.answers.evidence import Evidence
from memexqa.answers.operations import GUESS, Finding, counts_in_pictures
from memexqa.answers.phrasing import counted, days_in_words, photos
from memexqa.search import plan

NOTHING_SEEN = 0.9  # the confidence that a thing is absent, when no picture comes near it


def nothing(found: Evidence) -> Finding:
    """No count is zero and no sighting is "no"; every other question has no answer."""
    asked, doubtful = found.plan, found.doubtful
    maybe = f", though {counted(len(doubtful), 'photo')} might fit" if len(doubtful) else ""
    lack = f"I found {photos(asked.filter, 0)}{maybe}."
    if missing := found.missing_anchor:
        return Finding(None, f"I don't know: I found {photos(missing, 0)}.", 0, doubtful)
    confidence = NOTHING_SEEN * float(1 - np.max(found.matches.probability)) if plan.ranks(asked.filter) else 1.0
    if asked.operation == "count" and not counts_in_pictures(found):
        return Finding(0, f"None: {lack}", confidence, doubtful)
    if asked.operation == "exists":
        return Finding(False, f"Not as far as I can see: {lack}", confidence, doubtful)
    return Finding(None, lack if asked.operation == "show" else f"I don't know: {lack}", 0, doubtful)


def not_so_many(found: Evidence) -> Finding:
    """For the third time of two, or the fifth day of four."""
    if len(whole := found.whole_occasion):
        text = f"I don't know: I found no photos from that day, only {days_in_words(*found.span_of(whole))}."
        return Finding(None, text, 0, whole)
    times = counted(len(found.occasions), "time")
    return Finding(None, f"I don't know: your {photos(found.plan.filter)} show only {times}.", 0, found.sure)


def unsupported(found: Evidence) -> Finding:
    if found.plan.filter == plan.EVERYTHING or not len(found.sure):
        text = "I can't answer that. Ask when, where, who or how often, or describe the photos that you want."
        return Finding(None, text, 0, found.sure[:0])
    return Finding(None, f"I can't work that out, but here are your {photos(found.plan.filter)}.", 0, found.sure)


def date_is_guess(found: Evidence, finding: Finding) -> bool:
    asked = found.plan
    is_timed = asked.operation in ("when", "elapsed", "duration", "age") or asked.unit in ("days", "occasions", "trips")
    is_dated = asked.order or any(isinstance(leaf, plan.During) for leaf in plan.leaves(asked.filter))
    return bool((is_timed or is_dated) and _all_of(finding, found.view.snapshot.guessed))


def place_is_estimate(found: Evidence, finding: Finding) -> bool:
    is_placed = any(isinstance(leaf, plan.InPlace) for leaf in plan.leaves(found.plan.filter))
    return (is_placed or found.plan.operation == "where") and _all_of(finding, ~found.view.placed)


def qualified(found: Evidence, finding: Finding, unread: int, remark: str | None) -> Finding:
    """With its reservations in brackets, and its confidence lowered by them."""
    remarks, confidence, view = [remark] if remark else [], finding.confidence, found.view
    if finding.value is not None and found.plan.operation != "duration" and (times := times_that_fit(found)) > 1:
        remarks.append(f"one of {times:,} times that fit")
    if date_is_guess(found, finding):
        remarks.append("the date is a guess from when the files were last modified")
        confidence = min(confidence, GUESS)
    if place_is_estimate(found, finding) and view.placed[view.lenders[finding.items]].all():
        remarks.append("the place is an estimate from other photos of that time")
    if found.plan.operation in ("when", "exists") and _all_of(finding, view.screenshots):
        remarks.append("this goes only by screenshots")
    if unread:
        remarks.append(f"{counted(unread, 'file')} {'is' if unread == 1 else 'are'} still unread")
        is_settled = finding.value is True or (found.plan.operation == "show" and bool(finding.value))
        confidence *= 1 if is_settled else view.snapshot.count / (view.snapshot.count + unread)
    text = f"{finding.text.removesuffix('.')} ({'; '.join(remarks)})." if remarks else finding.text
    return replace(finding, text=text, confidence=confidence)


def _all_of(finding: Finding, mask: np.ndarray) -> bool:
    return bool(finding.value and len(finding.items) and mask[finding.items].all())
