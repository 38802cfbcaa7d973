"""The `keeper` command. Each subcommand imports what it needs, so that the others start quickly."""

import typer

from bot.cli import backups, moving, running, trying

app = typer.Typer(
    help="Runs a Penance campaign between its missions, in Discord.",
    add_completion=False,
    no_args_is_help=True,
    pretty_exceptions_enable=False,
)


app.command()(running.run)
app.command()(running.demo)
app.command()(running.health)
app.command()(backups.backup)
app.command()(backups.restore)
app.command()(moving.move_database)

app.command()(trying.check)
app.command()(trying.simulate)
