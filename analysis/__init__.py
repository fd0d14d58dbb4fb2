"""The scripts behind `make run`, `make reports` and `make bench`.

Each question in `reports/` has a script of the same name, which uses only cardsim's public API.
"""
