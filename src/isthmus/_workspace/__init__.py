"""Documents, passages, topics and labels in one SQLite file, and what is done with them."""

from isthmus._workspace.workspace import Workspace

__all__ = ["Workspace"]
