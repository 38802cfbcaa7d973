"""The subcommands of /gm."""
