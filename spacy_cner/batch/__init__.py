"""Annotating collections of documents: inputs, the model, outputs, and running on Ray."""
