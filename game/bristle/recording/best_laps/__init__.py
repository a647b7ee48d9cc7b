"""The best lap of each route in each car, kept for good. docs/laps.md has the rules and the file."""
