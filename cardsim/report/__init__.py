"""Turns findings into files: tables, charts and pages."""
