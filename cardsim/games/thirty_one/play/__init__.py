"""What Trettien and Scat share in playing one game move by move, and in guessing at its hidden cards."""
