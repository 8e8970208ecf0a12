"""Lists a server's tools and calls some with the official Python SDK.

It reads the plan and prints the reports that tests/node/drive.ts describes. The SDK holds each result to the
tool's output schema, so a call that has `result` is one that it accepted.
"""

import asyncio
import json
import sys
from typing import Any

import httpx2
from mcp import Client, StdioServerParameters
from mcp.client.streamable_http import streamable_http_client

Json = dict[str, Any]

MODES = {"python-legacy": "legacy", "python-modern": "auto"}


async def attempt(client: Client, call: Json) -> Json:
    try:
        result = await client.call_tool(call["name"], call.get("arguments"))
    except Exception as error:
        return {"error": str(error)}
    return {"result": result.model_dump(mode="json", by_alias=True, exclude_none=True)}


async def drive(name: str, plan: Json) -> Json:
    headers = {"Authorization": f"Bearer {plan['token']}"} if "token" in plan else {}
    async with httpx2.AsyncClient(headers=headers, trust_env=False, timeout=60) as http:
        if "url" in plan:
            client = Client(streamable_http_client(plan["url"], http_client=http), mode=MODES[name])
        else:
            client = Client(
                StdioServerParameters(command=plan["command"][0], args=plan["command"][1:]), mode=MODES[name]
            )
        async with client:
            if (client.protocol_version == "2026-07-28") != (name == "python-modern"):
                raise RuntimeError(f"{name} has agreed on {client.protocol_version}")
            tools = [tool.name for tool in (await client.list_tools()).tools]
            return {"client": name, "tools": tools, "calls": [await attempt(client, call) for call in plan["calls"]]}


def main() -> None:
    plan = json.load(sys.stdin)
    print(json.dumps([asyncio.run(drive(name, plan)) for name in plan["clients"]]))


if __name__ == "__main__":
    main()
