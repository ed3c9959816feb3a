"""The only torch code. Nothing outside imports it until torch is really needed."""
