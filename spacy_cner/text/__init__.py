"""From raw text to the integer features of each character, in numpy."""
