"""Running Keeper as a process: settings, logs, health and chores."""
