"""One reader a format; each returns definitions."""
