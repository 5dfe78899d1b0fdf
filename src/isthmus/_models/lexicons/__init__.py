"""Translation probabilities: from dictionaries, from parallel text, and their file."""
