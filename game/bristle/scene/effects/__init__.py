"""What tyres and weather leave in the air and on the ground."""
