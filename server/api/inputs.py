"""What the models of all requests share."""

from typing import Annotated

from pydantic import BaseModel, ConfigDict, StringConstraints

# A constraint also makes pydantic refuse lone surrogates, which JSON can spell and no database can store.
Text = Annotated[str, StringConstraints(min_length=0)]


class Body(BaseModel):
    model_config = ConfigDict(extra="forbid")  # a misspelt field must not pass as an absent one
