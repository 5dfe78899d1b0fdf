"""How good answers are: scores, their intervals, and class shares corrected for errors."""
