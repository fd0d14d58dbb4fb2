"""Trettien's own part of its engine. `cardsim.games.thirty_one.engine` has the part that it shares with Scat."""
