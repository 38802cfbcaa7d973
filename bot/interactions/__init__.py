"""What every handler needs: its context, its guard, and the routing of clicks."""
