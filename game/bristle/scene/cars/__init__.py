"""Bodies, wheels and cockpits, fitted to any car's dimensions."""
