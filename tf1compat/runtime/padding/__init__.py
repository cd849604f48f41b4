"""One compiled program for many sizes.

A stage is traced once with symbols for the sizes that keep changing. Its jaxpr is then compiled for
arrays that are padded to a capacity, and takes the real sizes as an argument. Along each axis the
real elements come first. The rest may hold anything, so each primitive has a rule that keeps them
from its real results. A stage with a primitive that lacks one is not padded.
"""
