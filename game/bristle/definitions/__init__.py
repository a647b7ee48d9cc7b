"""Typed, validated data: what a tyre, car, track and surface are, whichever file they came from."""
