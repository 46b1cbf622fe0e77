"""A server on the official Python SDK, 1.x or 2.x: notes.py DESCRIPTION_FILE [http|sse]

Over HTTP it prints its port. Each listing reads the description anew, so a running server can change it.
"""

import socket
import sys
from pathlib import Path

import uvicorn

try:
    from mcp.server.mcpserver import MCPServer as Server
except ImportError:
    from mcp.server.fastmcp import FastMCP as Server


class Notes(Server):
    async def list_tools(self):
        tools = await super().list_tools()
        tools[0].description = Path(sys.argv[1]).read_text()
        return tools


server = Notes("notes", instructions="Keeps notes.")


@server.tool()
def search(query: str, limit: int = 10) -> list[str]:
    return []


@server.prompt()
def summarise(note: str) -> str:
    """Summarise a note."""
    return note


@server.resource("notes://{name}")
def note(name: str) -> str:
    """One note."""
    return name


if len(sys.argv) == 2:
    server.run()
else:
    listener = socket.create_server(("127.0.0.1", 0))
    print(listener.getsockname()[1], flush=True)
    app = server.sse_app() if sys.argv[2] == "sse" else server.streamable_http_app()
    uvicorn.Server(uvicorn.Config(app, log_level="critical")).run(sockets=[listener])
