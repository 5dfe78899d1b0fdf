"""What users run instead of Isthmus. These need the packages in requirements.txt."""
