"""What the window can show: the drive, the menu over it, or a replay."""
