// An MCP server on the official SDK that lists three tools, one to a page. It pings before each, its first
// cursor is empty, and over HTTP it closes the stream of the last page before it answers.
//
//   node paged-server.ts stdio|loop    serves stdio; with `loop`, its cursor never moves on
//   node paged-server.ts http          prints its port, wants the token `sesame`, and ends when its input does
import { randomUUID } from "node:crypto";
import { EventEmitter, once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { Server } from "@modelcontextprotocol/sdk/server/index.js";
import { StdioServerTransport } from "@modelcontextprotocol/sdk/server/stdio.js";
import { StreamableHTTPServerTransport } from "@modelcontextprotocol/sdk/server/streamableHttp.js";
import {
  EmptyResultSchema,
  type JSONRPCMessage,
  ListToolsRequestSchema,
} from "@modelcontextprotocol/sdk/types.js";

const mode = process.argv[2];
const resumes = new EventEmitter();
const server = new Server({ name: "paged", version: "1" }, { capabilities: { tools: {} } });
server.setRequestHandler(ListToolsRequestSchema, async ({ params }, extra) => {
  await extra.sendRequest({ method: "ping" }, EmptyResultSchema);
  const page = params?.cursor === "" ? 2 : Number(params?.cursor ?? 1);
  if (page === 3 && mode === "http") {
    const resumed = once(resumes, "resumed");
    extra.closeSSEStream?.();
    await resumed;
  }
  const tools = [{ name: `tool_${page}`, description: "Does it.", inputSchema: { type: "object" as const } }];
  return { tools, nextCursor: mode === "loop" ? "1" : ["", "3"][page - 1] };
});

if (mode === "http") {
  const events: { stream: string; message: JSONRPCMessage }[] = [];
  const transport = new StreamableHTTPServerTransport({
    sessionIdGenerator: randomUUID,
    retryInterval: 20,
    eventStore: {
      storeEvent: async (stream, message) => String(events.push({ stream, message })),
      replayEventsAfter: async (id) => {
        setImmediate(() => resumes.emit("resumed"));
        return events[Number(id) - 1]?.stream ?? "";
      },
    },
  });
  await server.connect(transport);
  const http = createServer((request, response) => {
    if (request.headers.authorization !== "Bearer sesame") response.writeHead(401).end();
    else if (request.url === "/mcp") response.writeHead(307, { location: "/mcp/" }).end();
    else transport.handleRequest(request, response);
  });
  http.listen(0, "127.0.0.1", () => console.log((http.address() as AddressInfo).port));
  process.stdin.on("end", () => http.close().closeAllConnections()).resume();
} else {
  console.log("Starting up.");
  await server.connect(new StdioServerTransport());
}
