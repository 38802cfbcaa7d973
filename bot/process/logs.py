"""The log: one JSON object for each record, with the secrets taken out."""

import json
import logging
import re
import sys
from datetime import UTC, datetime

from bot.process.settings import Settings

FIELDS = ("reference", "campaign", "guild", "command")
"""What a record may carry as `extra`."""
# An interaction's token, in the address of its reply; a password, in the address of a database.
_IN_ADDRESSES = r"(/(?:interactions|webhooks)/\d+/)[\w.-]+|(://[^\s:/@]*:)\S+(?=@)"


class Format(logging.Formatter):
    def __init__(self, token: str, as_json: bool) -> None:
        super().__init__("%(asctime)s %(levelname)s %(name)s %(message)s")
        self._as_json = as_json
        self._secret = re.compile("|".join(filter(None, (_IN_ADDRESSES, re.escape(token)))))

    def _hidden(self, text: str) -> str:
        return self._secret.sub(r"\1\2[hidden]", text)

    def format(self, record: logging.LogRecord) -> str:
        if not self._as_json:
            return self._hidden(super().format(record))
        entry = {
            "time": datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds"),
            "level": record.levelname,
            "logger": record.name,
            "message": self._hidden(record.getMessage()),
            **{key: str(value) for key in FIELDS if (value := getattr(record, key, None))},
        }
        if record.exc_info:
            entry["traceback"] = self._hidden(self.formatException(record.exc_info))
        return json.dumps(entry)


def set_up_logging(settings: Settings) -> None:
    handler = logging.StreamHandler()
    handler.setFormatter(
        Format(settings.discord_token.get_secret_value().strip(), settings.log_format == "json")
    )
    logging.basicConfig(level=logging.INFO, handlers=[handler])
    # Python would print these itself, with nothing hidden.
    logging.captureWarnings(True)
    sys.excepthook = lambda *crash: logging.critical("Keeper has crashed", exc_info=crash)
