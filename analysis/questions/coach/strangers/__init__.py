"""Opponent bots written from the user docs alone, as a held-out test for other players."""
