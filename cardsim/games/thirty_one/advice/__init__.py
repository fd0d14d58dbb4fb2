"""What Trettien and Scat share in reasoning about the hidden cards, playing them out, and telling moves apart."""
