"""Keys, wheels, pedals and pads in; force and rumble out."""
