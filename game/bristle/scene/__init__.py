"""The 3D picture. It only reads the simulation."""
