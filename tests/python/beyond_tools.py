"""Does with the official Python SDK what tests/node/beyond-tools.ts describes, on the old and the new revision."""

import asyncio
import json
import sys
from typing import Any

import httpx2
from mcp import Client
from mcp.client.streamable_http import streamable_http_client
from mcp.types import ElicitRequestParams, ElicitResult

Json = dict[str, Any]


async def answer(context: object, params: ElicitRequestParams) -> ElicitResult:
    if "keep" in params.message:
        return ElicitResult(action="decline")
    return ElicitResult(action="accept", content={"name": "Ann"} if params.message == "Who are you?" else {})


async def use(client: Client) -> Json:
    async def call(name: str, arguments: Json) -> Json:
        return (await client.call_tool(name, arguments)).model_dump(by_alias=True)

    async def text(name: str, arguments: Json) -> str:
        return str((await call(name, arguments))["content"][0]["text"])

    await client.list_tools()
    prompt = (await client.get_prompt("recommend", {"genre": "novel"})).model_dump()
    started = await call("print", {"millis": 200})
    return {
        "resource": (await client.read_resource("desk://terms")).model_dump()["contents"][0]["text"],
        "prompt": prompt["messages"][0]["content"]["text"],
        "accepted": await text("sweep", {"folder": "old"}),
        "declined": json.loads(await text("sweep", {"folder": "keep"}))["code"],
        "form": await text("greet", {}),
        "job": (await call("job_get", {"job_id": started["structuredContent"]["job_id"]}))["structuredContent"],
    }


async def drive(url: str, mode: str) -> Json:
    async with (
        httpx2.AsyncClient(trust_env=False, timeout=60) as http,
        Client(streamable_http_client(url, http_client=http), mode=mode, elicitation_callback=answer) as client,
    ):
        return await use(client)


if __name__ == "__main__":
    print(json.dumps([asyncio.run(drive(sys.argv[1], mode)) for mode in ("legacy", "auto")]))
