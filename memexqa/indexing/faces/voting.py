"""Decides a group's name from what its photos say.

A strength is a grade of evidence plus the number of photos that give it, so that strengths compare as numbers.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable

from sqlalchemy import Connection, Row, select

from ingest.sidecars.names import fold
from memexqa.catalog.schema.faces import faces
from memexqa.indexing.faces.photos import Clue, Photo, read_photos

HEARD = 100  # photos of a group, the most telling first, so that the work does not grow with the group
# The grades: the name that a group's photos have in common; the one left when the other faces have theirs; a region or
# the only name beside the only face; the owner's word.
COMMON, LEFT_OVER, STATED, OWNER = 1000, 2000, 3000, 4000
SETTLED = STATED + 20  # from here on, one more photo that agrees changes nothing


def vote(connection: Connection, group_id: int) -> tuple[str | None, int]:
    """The name and its strength. No name with a strength is the owner's "not this person"."""
    members = select(*faces.c["hash", "clue"]).where(faces.c.group_id == group_id)
    heard = connection.execute(members.order_by(faces.c.clue.desc(), faces.c.id.desc()).limit(HEARD)).all()
    if not heard or heard[0].clue == Clue.NONE:
        return None, 0
    ballot = _Ballot()
    for photo in read_photos(connection, {row.hash for row in heard}).values():
        for face in photo.faces:
            if face.group_id == group_id:
                ballot.hear(photo, face)
    return ballot.winner()


class _Ballot:
    """Names are counted in folded case, and "" stands for no one."""

    def __init__(self) -> None:
        self._votes: dict[int, Counter[str]] = {grade: Counter() for grade in (OWNER, STATED, LEFT_OVER, COMMON)}
        self._spelled: dict[str, str | None] = {}
        self._beside: Counter[str] = Counter()  # the greatest strength of each name among the faces beside the group's
        self._rivals: dict[str, Counter[int]] = defaultdict(Counter)  # for a name, the votes that other groups share

    def hear(self, photo: Photo, face: Row) -> None:
        others = [other for other in photo.faces if other.group_id != face.group_id]
        for other in others:
            if other.group_name:
                self._beside[fold(other.group_name)] = max(self._beside[fold(other.group_name)], other.strength)
        if face.id in photo.told:
            clue, name = photo.told[face.id]
            self._count(OWNER if clue == Clue.OWNER else STATED, [name])
            return
        claims = [photo.told[other.id][1] if other.id in photo.told else other.group_name for other in others]
        taken = set(map(fold, filter(None, claims)))
        names = [name for name in photo.unplaced if fold(name) not in taken]
        rivals = {other.group_id for other, claim in zip(others, claims, strict=True) if not claim}
        self._count(LEFT_OVER if len(names) == 1 and not rivals else COMMON, names)
        for name in names:
            self._rivals[fold(name)].update(rivals)

    def winner(self) -> tuple[str | None, int]:
        for grade, votes in self._votes.items():
            # A face is not the person who stands beside it, unless it has the better claim.
            ranked = [(key, n) for key, n in votes.most_common() if grade == OWNER or grade + n > self._beside[key]]
            if not ranked:
                continue
            key, count = ranked[0]
            tied = len(ranked) > 1 and ranked[1][1] == count
            if tied or (grade == COMMON and count <= max(self._rivals[key].values(), default=1)):
                break
            return self._spelled[key], grade + count
        return None, 0

    def _count(self, grade: int, names: Iterable[str | None]) -> None:
        for name in names:
            key = fold(name or "")
            self._spelled.setdefault(key, name)
            self._votes[grade][key] += 1
