"""One game of Hopp i havet, move by move, and guesses at its hidden cards."""
