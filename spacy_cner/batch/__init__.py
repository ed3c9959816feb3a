"""Annotating collections of documents: sources, records and sinks."""
