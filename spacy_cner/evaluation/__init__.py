"""Scoring any spaCy pipeline against labelled texts."""
