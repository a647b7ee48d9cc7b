"""Turns definitions into the core's Model and World."""
