"""Cars of the 1990 game Stunts (CAR*.RES)."""
