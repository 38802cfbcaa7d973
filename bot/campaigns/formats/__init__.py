"""How a campaign is written down: in the database, in an export, and by earlier versions."""
