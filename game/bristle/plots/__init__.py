"""Sheets of plots. The only place that loads matplotlib."""
