"""Sessions that initialise, restore, save and stop by themselves."""
