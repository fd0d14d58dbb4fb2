"""The scripts behind `make run`, `make reports` and `make bench`.

Each question in `reports/` has a script of the same name in `questions/`. It runs its studies through cardsim's
public API.
"""
