"""Teaching a compact pipeline with the labels of a larger one."""
