"""Notices when a name fits several people, and it matters which."""

from msgspec.structs import replace

from memexqa.answers.chips import chips_of
from memexqa.answers.evidence import Evidence
from memexqa.replies.answers import Option
from memexqa.search import plan
from vqe.words import words


def namesakes(found: Evidence) -> tuple[str, list[Option]] | None:
    """The name, and an option for each who bears it. Only those count who are in the photos that were found."""
    parts, among = plan.conjuncts(found.plan.filter), found.view.mask(found.sure)
    for part in parts:
        if not (isinstance(part, plan.Labelled) and part.field == "person" and len(part.names) > 1):
            continue
        # A bare "Tom" on some photos is no third Tom.
        full = [name for name in sorted(part.names) if words(name) != words(part.label)]
        seen = [name for name in full if among[found.view.snapshot.postings("person", name)[0]].any()]
        if len(seen) > 1:
            options = []
            for name in seen:
                theirs = plan.all_of(plan.Labelled("person", name, (name,)) if p is part else p for p in parts)
                options.append(Option(name, [chip.part for chip in chips_of(replace(found.plan, filter=theirs))]))
            return part.label, options
    return None
