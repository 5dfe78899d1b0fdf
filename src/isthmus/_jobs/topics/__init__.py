"""The jobs on a topic of a workspace: suggestions, checks, changes and results."""
