"""ClickHouse for the tests. chDB is the whole engine without its server, so this file speaks the HTTP interface for it.

Run it as `python clickhouse_server.py FOLDER PORT`. It has sessions, settings, parameters and streamed results. It has
no accounts, no TLS and no replication.
"""

import json
import re
import sys
from collections import defaultdict
from contextlib import closing, contextmanager, suppress
from email import message_from_bytes
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Lock
from urllib.parse import parse_qsl, urlsplit

from chdb.session import Session

NOT_SETTINGS = {"query", "query_id", "session_id", "session_timeout", "wait_end_of_query", "client_protocol_version"}
STREAMED = re.compile(r"\s*(SELECT|WITH)\b[^;]*\n FORMAT Native", re.IGNORECASE)
BUFFER_BYTES = 1 << 20
"""As on a server, an error has its own status only if it comes before this much of the result."""


def quoted(text):
    return "'" + text.replace("\\", "\\\\").replace("'", "\\'") + "'"


class Engine:
    """One session, and the settings that requests have given it."""

    def __init__(self):
        self.session, self.settings, self.lock = Session(sys.argv[1]), {}, Lock()

    def configure(self, options):
        given = {name: value for name, value in options.items() if name not in NOT_SETTINGS}
        changed = {name: value for name, value in given.items() if self.settings.get(name) != value}
        if database := changed.pop("database", None):
            self.session.query(f"USE `{database}`")
        if changed:
            self.session.query(f"SET {', '.join(f'{name} = {quoted(value)}' for name, value in changed.items())}")
        self.settings |= given


SESSIONS = defaultdict(Engine)


@contextmanager
def engine_for(options):
    if "session_id" in options:
        engine = SESSIONS[options["session_id"]]
        with engine.lock:
            yield engine
    else:
        engine = Engine()
        with closing(engine.session):
            yield engine


class Front(BaseHTTPRequestHandler):
    def do_POST(self):
        options = dict(parse_qsl(urlsplit(self.path).query))
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        if self.headers.get_content_type() == "multipart/form-data":
            form = message_from_bytes(f"Content-Type: {self.headers['Content-Type']}\r\n\r\n".encode() + body)
            for part in form.get_payload():
                options[part.get_param("name", header="Content-Disposition")] = part.get_payload(decode=True).decode()
            body = b""
        sql = options.get("query", "") + body.decode()
        named = re.search(r"\n FORMAT (\w+)$", sql)
        self.has_begun = False
        with suppress(ConnectionError):
            try:
                with engine_for(options) as engine:
                    engine.configure(options)
                    if STREAMED.fullmatch(sql) and "wait_end_of_query" not in options:
                        self.stream(engine.session, sql)
                    else:
                        result = engine.session.query(sql, named[1] if named else "TSV")
                        summary = json.dumps({"written_rows": str(result.rows_written())})
                        self.send(result.bytes(), 200, {"X-ClickHouse-Summary": summary})
            except RuntimeError as error:
                code, text = re.search(r"Code: (\d+)", str(error)), str(error)
                body = text[code.start() :] if code else text
                self.send(body.encode(), 500, {"X-ClickHouse-Exception-Code": code[1] if code else "1001"})

    def stream(self, session, sql):
        held = b""
        with session.send_query(sql, "Native") as chunks:
            for chunk in chunks:
                held += chunk.bytes()
                if len(held) > BUFFER_BYTES:
                    self.send(held)
                    held = b""
        # chDB streams nothing for an empty result, where a server sends the columns.
        self.send(held if held or self.has_begun else session.query(sql, "Native").bytes())

    def send(self, body, status=200, headers=None):
        if not self.has_begun:
            self.has_begun = True
            self.send_response(status)
            for name, value in (headers or {}).items():
                self.send_header(name, value)
            self.end_headers()
        self.wfile.write(body)

    def log_message(self, *arguments):
        pass


if __name__ == "__main__":
    with Session(sys.argv[1]), ThreadingHTTPServer(("127.0.0.1", int(sys.argv[2])), Front) as server:
        server.serve_forever()
