"""What the models of all requests share."""

from collections.abc import Callable
from typing import Annotated, TypeVar

from pydantic import BaseModel, ConfigDict, Field, StringConstraints

from server.limits import RESULTS, SELECTION

T = TypeVar("T")

ID = f"int(max={2**63 - 1})"  # a converter for the numbers in paths, which no database takes past this

# A constraint also makes pydantic refuse lone surrogates, which JSON can spell and no database can store.
Text = Annotated[str, StringConstraints(min_length=0)]
RowId = Annotated[int, Field(ge=0, lt=2**63, strict=True)]
Ids = Annotated[list[Text], Field(max_length=SELECTION)]


class Body(BaseModel):
    model_config = ConfigDict(extra="forbid")  # a misspelt field must not pass as an absent one


class Paged(BaseModel):
    """For a list whose order has no key to resume from, so that its cursor is a position."""

    limit: int = Field(50, ge=1, le=RESULTS)
    cursor: str = Field("0", pattern="^[0-9]{1,9}$", description="The `next` of the page before.")

    @property
    def offset(self) -> int:
        return int(self.cursor)

    def next(self, total: int) -> str | None:
        return str(self.offset + self.limit) if self.offset + self.limit < total else None

    def page(self, read: Callable[[int, int], list[T]]) -> tuple[list[T], str | None]:
        """From a list whose length is unknown. `read` takes a limit and an offset."""
        found = read(self.limit + 1, self.offset)
        return found[: self.limit], self.next(self.offset + len(found))
