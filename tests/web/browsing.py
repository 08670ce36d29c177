"""What the site's tests share: servers, a bot that writes markup everywhere, and a crawler."""

import base64
import gc
import gzip
import re
import signal
import subprocess
from contextlib import contextmanager
from functools import partial
from html.parser import HTMLParser
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread
from zipfile import ZipFile

import trio

from arena.web.local import local_app, local_site
from arena.web.server import address, listen, serve_app
from tests.support import ARENA

PATIENT = ("--move-time", "60s", "--startup-time", "120s")
SMALL_DOTS = ("--rule", "width=2", "--rule", "height=2")
MARKUP = "<img src=x id=injected></script>&lt;"
"""Short enough for a name. If it ever became markup, there would be an element with that id."""

TALKER = f"""
import json, sys  # private source
for line in sys.stdin:
    message = json.loads(line)
    if "id" in message:
        print("private stderr \\x1b[31m{MARKUP}", file=sys.stderr)
        print("private chatter {MARKUP}")
        reply = {{"id": message["id"], "note": "private note {MARKUP}"}}
        if "legal" in message:
            wrong = message["id"] == 3 and {{"type": "private action {MARKUP}"}}
            reply["action"] = wrong or message["legal"][0]
        print(json.dumps(reply))
"""
"""Its second prompt of a game gets a malformed reply."""


@contextmanager
def viewing(path, game=None):
    """The site of `arena view`, in this process. Yields its URL."""
    app = local_app(local_site(path, game), "127.0.0.1")
    scope, tokens = trio.CancelScope(), []

    async def serve():
        tokens.append(trio.lowlevel.current_trio_token())
        with scope:
            await serve_app(app, listener)

    with listen("127.0.0.1", 0) as listener:
        thread = Thread(target=trio.run, args=(serve,))
        thread.start()
        try:
            yield f"{address(listener)}/"
        finally:
            trio.from_thread.run_sync(scope.cancel, trio_token=tokens[0])
            thread.join()
            gc.unfreeze()  # the server froze the heap, and Hypothesis searches it for its generator


@contextmanager
def view_command(*args, **options):
    """`arena view` itself. Yields the first line that it prints."""
    command = [*ARENA, "view", *map(str, args)]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, **options) as process:
        try:
            yield process.stdout.readline().strip()
            process.send_signal(signal.SIGINT)
            assert process.wait(120) == 130
        finally:
            process.kill()


class _FileHost(SimpleHTTPRequestHandler):
    """Like some real hosts, it declares a .gz file to be an encoding of something else."""

    def end_headers(self):
        if self.path.endswith(".gz"):
            self.send_header("Content-Encoding", "gzip")
        super().end_headers()

    def log_message(self, *_):
        pass


@contextmanager
def hosting(folder):
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(_FileHost, directory=folder)) as server:
        Thread(target=server.serve_forever, args=(0.05,)).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}/"
        finally:
            server.shutdown()


class Document(HTMLParser):
    """A page's addresses and ids, as a browser would find them."""

    def __init__(self, text):
        super().__init__()
        self.addresses, self.ids = [], set()
        self.feed(text)

    def handle_starttag(self, tag, attrs):
        self.addresses += [value for key, value in attrs if key in ("href", "src")]
        self.ids |= {value for key, value in attrs if key == "id"}


def unpacked(file):
    """All the text in a file of an export, that of the log inside a replay included."""
    data = file.read_bytes()
    if file.suffix == ".gz":
        return gzip.decompress(data).decode()
    if file.suffix == ".zip":
        with ZipFile(file) as archive:
            return b"".join(map(archive.read, archive.namelist())).decode()
    inside = re.search(rb'<script id="log"[^>]*>([^<]*)<', data)
    return (data + (gzip.decompress(base64.b64decode(inside[1])) if inside else b"")).decode()
