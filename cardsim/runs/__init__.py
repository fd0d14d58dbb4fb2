"""From an experiment to stored sums.

An *experiment* says what a user asked for. Its *study* turns it into *jobs*. A job has one or more *cells*, each
with its policies and rules, and plays the same *blocks* of deals in all of them. A block is one deal, played once
with each way of seating the policies. The *runner* has *workers* play a job's blocks in *chunks*, and adds up
the *tally*.
"""
