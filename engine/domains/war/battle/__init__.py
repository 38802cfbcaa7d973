"""Strategic combat, on the map or between forces that someone types in."""
