"""The device process: it owns every joystick and all force safety, apart from any stall in the game."""
