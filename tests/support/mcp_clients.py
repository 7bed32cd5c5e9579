"""The SDK's own client, over each transport, for tests that aren't async."""

import os
import re
from contextlib import asynccontextmanager, contextmanager

import httpx2
from anyio.from_thread import start_blocking_portal
from mcp import Client, StdioServerParameters
from mcp.client.streamable_http import streamable_http_client

from tests.support.processes import PROGRAM


class ToolError(Exception):
    pass


class Agent:
    """Calling it calls a tool, and returns the reply's text."""

    def __init__(self, portal, client):
        self._portal, self.client = portal, client

    def __call__(self, tool, /, **arguments):
        result = self._portal.call(self.client.call_tool, tool, arguments)
        (content,) = result.content
        if result.is_error:
            raise ToolError(content.text)
        return content.text

    @property
    def tools(self):
        return {tool.name: tool for tool in self._portal.call(self.client.list_tools).tools}


@contextmanager
def _agent(connecting):
    with start_blocking_portal() as portal, portal.wrap_async_context_manager(connecting) as client:
        yield Agent(portal, client)


def over_http(api, scope=None, mode="auto", headers=None):
    headers = headers or {"Authorization": f"Bearer {api.key}"}
    if scope is not None:
        headers["X-Synaptome-Scope"] = scope.encode()

    @asynccontextmanager
    async def connecting():
        async with httpx2.AsyncClient(headers=headers, trust_env=False, timeout=300) as http:
            transport = streamable_http_client(f"{api.url}/mcp", http_client=http)
            async with Client(transport, mode=mode) as client:
                yield client

    return _agent(connecting())


def over_stdio(*flags, cwd, mode="auto", **variables):
    command, *arguments = (*PROGRAM, "mcp", *map(str, flags))
    program = StdioServerParameters(
        command=command, args=arguments, cwd=cwd, env=os.environ | variables
    )
    return _agent(Client(program, mode=mode))


def ids_in(reply):
    return re.findall(r"[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}", reply)
