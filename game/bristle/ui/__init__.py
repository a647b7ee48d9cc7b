"""The HUD and the menus, drawn over the scene."""
