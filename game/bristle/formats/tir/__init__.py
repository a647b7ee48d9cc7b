"""Magic Formula property files (.tir): versions 5.2, PAC2002, 6.1 and 6.2."""
