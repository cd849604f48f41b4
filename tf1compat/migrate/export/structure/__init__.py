"""Giving a flat trace back the functions and the loops of the program that made it."""
