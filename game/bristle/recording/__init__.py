"""The tape of a drive, and its file."""
