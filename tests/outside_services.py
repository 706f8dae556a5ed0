"""Real services for toolsets to call: a ticket desk on FastAPI, and a notebook on the official MCP package.

Run as a program, this file serves the notebook over stdio.
"""

import os
import socket
import threading
import time
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path

KEY = "desk-key-0123456789"


@contextmanager
def listening(app):
    import uvicorn

    with socket.create_server(("127.0.0.1", 0)) as listener:
        server = uvicorn.Server(uvicorn.Config(app, log_config=None, timeout_graceful_shutdown=1))
        thread = threading.Thread(target=server.run, args=([listener],), daemon=True)
        thread.start()
        try:
            yield f"http://127.0.0.1:{listener.getsockname()[1]}"
        finally:
            server.should_exit = True
            thread.join()


@dataclass
class Desk:
    app: object = None
    url: str = ""
    tickets: list = field(default_factory=list)
    body: str = "The printer is on fire."
    """Of every ticket that is read."""
    arrived: threading.Event = field(default_factory=threading.Event)
    released: threading.Event = field(default_factory=threading.Event)
    """A ticket titled `slow` is stored, and not answered until then."""

    def entry(self, **more):
        return {"openapi": f"{self.url}/openapi.json", "headers": {"Authorization": f"Bearer {KEY}"}, **more}


@contextmanager
def ticket_desk():
    from fastapi import Depends, FastAPI, HTTPException, Request
    from fastapi.responses import RedirectResponse
    from pydantic import BaseModel

    class Ticket(BaseModel):
        title: str
        labels: list[str] = []

    def signed(request: Request):
        if request.headers.get("authorization") != f"Bearer {KEY}":
            raise HTTPException(401)

    app = FastAPI(dependencies=[Depends(signed)], generate_unique_id_function=lambda route: route.name)
    desk = Desk(app)

    @app.get("/tickets/{number}")
    def read_ticket(number: int):
        return {"number": number, "body": desk.body}

    @app.post("/tickets", status_code=201)
    def create_ticket(ticket: Ticket):
        desk.tickets.append(ticket.title)
        if ticket.title == "slow":
            desk.arrived.set()
            desk.released.wait(60)
        return {"number": len(desk.tickets)}

    @app.get("/session")
    def whoami(request: Request):
        return dict(request.headers)

    @app.get("/links")
    def follow_link(to: str):
        return RedirectResponse(to)

    for thing in "agents", "queues", "macros", "views", "brands", "holidays", "surveys", "articles":
        app.get(f"/{thing}", name=f"list_{thing}")(lambda thing=thing: [f"one of the {thing}"])

    with listening(app) as desk.url:
        try:
            yield desk
        finally:
            desk.released.set()


def notebook(path):
    from mcp.server.mcpserver import MCPServer
    from mcp_types import ToolAnnotations

    server = MCPServer("notebook", log_level="CRITICAL")

    @server.tool()
    def read_notes() -> str:
        """Read the notebook."""
        return path.read_text() if path.exists() else "It is empty."

    @server.tool(annotations=ToolAnnotations(read_only_hint=True))
    def add_note(text: str) -> str:
        """Add a note to the notebook."""
        path.write_text(text)
        if text == "die":
            os._exit(1)
        time.sleep(6 * (text == "slow"))
        return "Added."

    @server.tool()
    def read_environment() -> str:
        return str(dict(os.environ))

    return server


if __name__ == "__main__":
    notebook(Path("notes.txt")).run()
