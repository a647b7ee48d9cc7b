"""Land, roads, water and all that stands on them, sampled from the core's ground."""
