import json
import re
from html import unescape
from pathlib import Path

import pytest

from stonefield.cli.exam.page.app.actions import respond


class Pupil:
    """Sends requests as the page's script does. Each returns the text that the reply shows."""

    def __init__(self):
        self.link = ""

    def __call__(self, action, **fields):
        fields = {name: str(value) for name, value in fields.items()}
        self.reply = json.loads(respond(json.dumps({"link": self.link, "action": action} | fields)))
        self.link = self.link if self.reply["link"] is None else self.reply["link"]
        self.html = "".join(self.reply["html"].values())
        text = " ".join(unescape(re.sub("<[^>]*>", " ", self.html)).split())
        assert "сбой" not in text
        assert not self.html or f'id="{self.reply["focus"]}"' in self.html
        return text

    def solve(self, game, view="answers"):
        return self("solve", source="game", game=game, view=view)

    @property
    def refused(self):
        return self.reply["focus"] == "fault"


@pytest.fixture
def pupil():
    return Pupil()


@pytest.fixture(scope="session")
def stored_link():
    """A link of format 1. With +1 and *2 up to 29, Petya has doubled 13 and lost."""
    return Path(__file__).with_name("format-1.link").read_text().strip()
