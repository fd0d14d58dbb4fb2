"""The networks of Trettien's expert and master: what they notice, their shipped weights, and their training."""
