"""From a plan to summed statistics: seating, chunks, the runner, and the stored format."""
