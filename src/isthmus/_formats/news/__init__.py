"""Exports of the news databases Factiva and Nexis, which hold many articles in one file."""
