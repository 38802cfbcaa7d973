"""What the subcommands share."""

import sys
from typing import TYPE_CHECKING, Annotated, Literal, NoReturn

import typer

if TYPE_CHECKING:
    from bot.process.settings import Settings

RulesOption = Annotated[
    Literal["settlement", "domains", "both"], typer.Option(help="Which rulebooks to play.")
]


def fail(message: str) -> NoReturn:
    typer.echo(message, err=True)
    raise typer.Exit(1)


def say(line: str) -> None:
    """As UTF-8 whatever the locale, since every roll shows a die."""
    sys.stdout.buffer.write(f"{line}\n".encode())


def settings() -> "Settings":
    from pydantic import ValidationError

    from bot.process.settings import Settings

    try:
        return Settings()
    except ValidationError as error:
        first = error.errors()[0]
        cause = first["msg"].removeprefix("Value error, ").removeprefix("Input ")
        fail(f"{''.join(map(str, first['loc'])).upper()} {cause}".strip())
    except UnicodeDecodeError:
        fail(".env is not UTF-8 text. Open it in an editor, and save it with the encoding UTF-8.")
    except OSError as error:
        fail(f".env could not be read: {error.strerror}.")
