"""The game: the loop that joins physics, controls, picture and sound."""
