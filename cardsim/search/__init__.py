"""Looks ahead: who is taken to play how, and what each move is then worth."""
