"""The networks of Hopp i havet's expert and master: what they notice, their shipped weights, and their training."""
