"""Racer's car.ini: its tyres, and the whole car."""
