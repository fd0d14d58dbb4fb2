"""The other processes of a run: users' programs, and Pythons that play or draw."""
