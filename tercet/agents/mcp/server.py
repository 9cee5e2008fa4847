"""Joins the tools to the official SDK."""

import asyncio
import json
from collections.abc import Callable
from importlib.metadata import version
from typing import Any

from mcp import types
from mcp.server.context import ServerRequestContext
from mcp.server.lowlevel import Server
from mcp.server.stdio import stdio_server
from mcp.shared.exceptions import MCPError

from tercet.agents.mcp.contract import CONTRACTS, INSTRUCTIONS
from tercet.agents.mcp.tools import Answer, Tools
from tercet.agents.pictures import png
from tercet.api import Runtime
from tercet.api.aio import awaitable
from tercet.core.errors import StoppedError, TercetError, did_you_mean

# Given structured content, these clients pass only that to their model, and drop the picture beside it.
DROP_PICTURES = frozenset(["codex-mcp-client", "claude-code", "opencode"])

STOPPED = (
    "A person stopped the run, with the panic key or the mouse, or the display is gone. No more input will "
    "be sent until they restart this server. Stop, and tell them."
)


def build_server(attached: Callable[[], Runtime], structured: bool = True) -> Server[Any]:
    """`attached` gives the runtime. It is first asked when a tool is called, and again if it has failed."""
    tools, turn = Tools(), asyncio.Lock()

    def is_structured(context: ServerRequestContext) -> bool:
        hello = context.session.client_params
        return structured and (hello is None or hello.client_info.name not in DROP_PICTURES)

    def run(runtime: Runtime, name: str, arguments: dict[str, Any], structured: bool) -> types.CallToolResult:
        return _result(tools.call(runtime, name, arguments), structured)

    async def list_tools(context: ServerRequestContext, params: Any) -> types.ListToolsResult:
        return types.ListToolsResult(tools=[_listed(name, is_structured(context)) for name in CONTRACTS])

    async def call_tool(
        context: ServerRequestContext, params: types.CallToolRequestParams
    ) -> types.CallToolResult:
        if params.name not in CONTRACTS:
            hint = did_you_mean(params.name, CONTRACTS) or f"; the tools are {', '.join(CONTRACTS)}"
            raise MCPError(types.INVALID_PARAMS, f"unknown tool {params.name!r}{hint}")
        async with turn:
            try:
                runtime = await asyncio.to_thread(attached)
                # When the client cancels the call, this ends it and lets go of what it held.
                return await awaitable(run)(
                    runtime.aio, params.name, params.arguments or {}, is_structured(context)
                )
            except TercetError as error:
                text = STOPPED if isinstance(error, StoppedError) else str(error)
                return types.CallToolResult(content=[types.TextContent(text=text)], is_error=True)

    return Server(
        "tercet",
        version=version("tercet"),
        instructions=INSTRUCTIONS,
        on_list_tools=list_tools,
        on_call_tool=call_tool,
    )


async def serve(attached: Callable[[], Runtime], structured: bool = True) -> None:
    """Until standard input ends. Meanwhile the SDK sends any other output to standard error."""
    server = build_server(attached, structured)
    async with stdio_server() as (incoming, outgoing):
        await server.run(incoming, outgoing, server.create_initialization_options())


def _listed(name: str, structured: bool) -> types.Tool:
    contract = CONTRACTS[name]
    return types.Tool(
        name=name,
        description=contract.description,
        input_schema=contract.arguments,
        output_schema=contract.result if structured else None,  # a schema promises structured content
        annotations=types.ToolAnnotations(read_only_hint=not contract.sends, destructive_hint=contract.sends),
    )


def _result(answer: Answer, structured: bool) -> types.CallToolResult:
    """Some clients show a model only the text, and others only the structure, so both say all."""
    content: list[types.ContentBlock] = [
        types.TextContent(text=json.dumps(answer.fields, ensure_ascii=False))
    ]
    if answer.picture is not None:
        content.append(types.ImageContent(data=png(answer.picture), mime_type="image/png"))
    return (
        types.CallToolResult(content=content, structured_content=answer.fields)
        if structured
        else types.CallToolResult(content=content)
    )
