"""One game of Trettien, move by move, and guesses at its hidden cards."""
