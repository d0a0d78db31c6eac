"""A running `spar studio`, as a script and as a person in a browser would use it."""

import http.client
import json
import signal
from urllib.parse import parse_qs, urlsplit

from harness import SANITIZER_REPORT
from playwright.sync_api import Expect

# It only keeps a broken test from hanging, on a machine that may be busy.
PATIENCE = 60_000

expect = Expect()
expect.set_options(timeout=PATIENCE)


class Studio:
    def __init__(self, spar, *arguments, opens=False):
        self.process = spar.start("studio", *arguments, *([] if opens else ["--no-open"]))
        self.address = self.process.stdout.readline().rstrip("\n")
        assert self.address, self.process.stderr.read()
        parts = urlsplit(self.address)
        self.port = parts.port
        (self.token,) = parse_qs(parts.query)["token"]
        self.authorized = {"Authorization": f"Bearer {self.token}"}

    def request(self, method, path, body=None, headers=None):
        """Returns the status and the text."""
        connection = http.client.HTTPConnection("127.0.0.1", self.port, timeout=PATIENCE / 1000)
        try:
            connection.request(method, path, body, self.authorized if headers is None else headers)
            response = connection.getresponse()
            return response.status, response.read().decode()
        finally:
            connection.close()

    def post(self, route, **body):
        return self.request("POST", f"/api/{route}", json.dumps(body))

    def call(self, route, **body):
        status, text = self.post(route, **body)
        assert status == 200, text
        return json.loads(text)

    def news(self, job):
        """Each piece of a command's output, until it ends."""
        news = {"next": 0, "status": None}
        while news["status"] is None:
            news = self.call("read", id=job["id"], wait=True, **{"from": news["next"]})
            yield news

    def lines(self, job):
        for news in self.news(job):
            yield from map(json.loads, news["output"].splitlines())

    def finish(self, job):
        """The last news of a command, with all of its output."""
        pieces = list(self.news(job))
        return {**pieces[-1], "output": "".join(piece["output"] for piece in pieces)}

    def ask(self, **request):
        end = self.finish(self.call("start", **request))
        assert end["status"] == 0, end["log"]
        return json.loads(end["output"])

    def close(self):
        """As Ctrl-C does. Returns what it printed on standard error."""
        self.process.send_signal(signal.SIGINT)
        rest, errors = self.process.communicate(timeout=PATIENCE / 1000)
        assert not SANITIZER_REPORT.search(errors), errors
        assert (self.process.returncode, rest) == (0, ""), errors
        return errors


class Page:
    def __init__(self, page):
        self.page = page
        page.set_default_timeout(PATIENCE)
        page.evaluate("spar.studio.ready")
        self.table = page.locator(".studio-table")

    def turn_to(self, tab):
        self.page.get_by_role("tab", name=tab).click()

    def press(self, name):
        self.page.get_by_role("button", name=name, exact=True).click()

    def field(self, label):
        return self.page.get_by_label(label, exact=True)

    def type(self, label, text):
        self.field(label).fill(str(text))
        self.field(label).press("Enter")

    def ask(self, expression):
        return self.page.evaluate(f"((table) => {expression})(spar.studio.play.table)")

    def choose(self, subject):
        before = self.ask("table.job.id")
        self.page.locator(".studio > header select").first.select_option(subject)
        self.wait_for_table(before)

    def wait_for_table(self, before):
        self.page.wait_for_function("(id) => spar.studio.play.table.job.id !== id", arg=before)

    def new_game(self, *agents, seed=1):
        self.position()
        for seat, agent in enumerate(agents):
            self.field(f"Seat {seat}").select_option(agent)
        self.page.locator(".studio-play").get_by_label("Seed").fill(str(seed))
        before = self.ask("table.job.id")
        self.press("New game")
        self.wait_for_table(before)
        return self.position()

    def position(self):
        """Waits until the person is to move or the match is over, and the picture stands still."""
        self.page.wait_for_function(
            """() => {
              const { table } = spar.studio.play;
              const isStill = table && table.isCurrent && !table.drawing;
              return isStill && /turn|end/.test(table.root.dataset.state);
            }"""
        )
        return self.ask("({ ...table.position, replay: null })")

    def click(self, choice):
        """Plays one of a position's actions with the mouse, and returns the next position."""
        if "place" in choice:
            self.page.mouse.click(
                **self.ask(f"table.board.locatePlace({json.dumps(choice['place'])})")
            )
            if self.page.get_by_role("menu").is_visible():
                self.page.get_by_role("menuitem", name=choice["action"], exact=True).click()
        else:
            self.press(choice["action"])
        return self.position()
