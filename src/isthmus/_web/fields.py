"""The types of what the page sends."""

from typing import Annotated

from fastapi import Body
from pydantic import AfterValidator

from isthmus._core.records import clean

Text = Annotated[str, AfterValidator(clean), Body(embed=True)]
MaybeText = Annotated[Annotated[str, AfterValidator(clean)] | None, Body(embed=True)]
