"""The menu's pages: one file each."""
