"""The scripts behind `make run`, `make reports` and `make bench`.

Each question in `reports/` has a script of the same name, which runs its studies through cardsim's public API.
"""
