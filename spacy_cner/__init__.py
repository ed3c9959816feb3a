"""Chinese named-entity recognition for spaCy."""
