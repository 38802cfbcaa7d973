"""Long work runs in short-lived, low-priority processes, so that it never delays a command."""
