"""Findings as people get them: tables, charts, a page, and text for the terminal."""
