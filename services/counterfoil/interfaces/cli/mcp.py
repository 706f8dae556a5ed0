"""`counterfoil mcp`."""

from counterfoil.interfaces.cli.remote import client


def mcp() -> None:
    """Speak MCP on standard input and output, for a local assistant. It acts on the server as the token's user."""
    import asyncio

    from mcp.server.stdio import stdio_server

    from counterfoil.interfaces.mcp.server import create_server

    tools = client().tools
    own = list(tools.list(toolset="counterfoil"))
    server = create_server(own, lambda name, arguments: asyncio.to_thread(tools.call, name, arguments))

    async def serve() -> None:
        async with stdio_server() as (incoming, outgoing):
            await server.run(incoming, outgoing, server.create_initialization_options())

    asyncio.run(serve())
