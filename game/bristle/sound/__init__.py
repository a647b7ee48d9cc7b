"""Sound, synthesised from the state of the car and its tyres."""
