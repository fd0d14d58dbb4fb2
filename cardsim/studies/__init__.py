"""The studies. Each module has `play(setup)`, which runs its jobs, and `findings(statistics)`, which reads them."""
