"""Simulations, the tyre rig, manoeuvres and telemetry."""
