"""From the network's scores to entities and their probabilities, in numpy."""
