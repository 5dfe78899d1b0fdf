"""What every layer shares: records, errors, limits and stored files."""
