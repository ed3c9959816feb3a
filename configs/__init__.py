"""The configs, which are installed as `spacy_cner.presets` for `train --preset`."""
