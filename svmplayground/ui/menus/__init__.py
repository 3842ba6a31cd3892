"""Every action, in its menu and with its shortcut. Each module fills one menu of the window."""
