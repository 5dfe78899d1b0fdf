"""A language model as a coder, whose labels the local model learns from."""

from isthmus._classify.teacher.choice import choose
from isthmus._classify.teacher.coder import Teacher

__all__ = ["Teacher", "choose"]
