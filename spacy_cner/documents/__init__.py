"""Reading from and writing to spaCy's Doc, whatever its tokens."""
