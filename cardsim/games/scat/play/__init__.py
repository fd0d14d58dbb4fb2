"""One game of Scat, move by move, and guesses at its hidden cards."""
