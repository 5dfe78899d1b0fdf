"""The app's routes, and the types of what its page sends to them."""

from typing import Annotated

from fastapi import Body
from pydantic import AfterValidator, Field

from isthmus._core.records import clean

Clean = Annotated[str, AfterValidator(clean)]
Whole = Annotated[int, Field(ge=0, lt=2**53)]

Text = Annotated[Clean, Body(embed=True)]
MaybeText = Annotated[Clean | None, Body(embed=True)]
Texts = Annotated[list[Clean], Body(embed=True, max_length=2_000)]
Queries = Annotated[dict[Clean, Clean], Body(embed=True)]
Number = Annotated[Whole, Body(embed=True)]
MaybeNumber = Annotated[Whole | None, Body(embed=True)]
Flag = Annotated[bool, Body(embed=True)]
