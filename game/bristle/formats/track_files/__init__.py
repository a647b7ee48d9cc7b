"""Reads track files: works out the hills, roads and forests that a plan describes, or a circuit from a table."""
