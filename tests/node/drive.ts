// Lists a server's tools and calls some with the official TypeScript clients.
//
//   node drive.ts < plan.json
//
// It reads a `Plan` and prints a `Report` per client, as a JSON array. The clients hold each result to
// the tool's output schema, so a call that has `result` is one that the client accepted.

import { text } from "node:stream/consumers";
import * as v2 from "@modelcontextprotocol/client";
import { StdioClientTransport as Stdio2 } from "@modelcontextprotocol/client/stdio";
import { Client as Client1 } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport as Stdio1 } from "@modelcontextprotocol/sdk/client/stdio.js";
import { StreamableHTTPClientTransport as Http1 } from "@modelcontextprotocol/sdk/client/streamableHttp.js";

const CLIENTS = ["sdk1", "client2-legacy", "client2-modern"] as const;
type ClientName = (typeof CLIENTS)[number];

interface Call {
  name: string;
  arguments?: Record<string, unknown>;
}

/** Give `url` for HTTP, or `command` for stdio. */
interface Plan {
  url?: string;
  token?: string;
  command?: [string, ...string[]];
  cwd?: string;
  env?: Record<string, string>;
  /** All of them, unless set. Each makes every call. */
  clients?: ClientName[];
  calls?: Call[];
}

/** `error` is what the client threw. */
type Outcome = { result: unknown; progress: unknown[] } | { error: string };

interface Report {
  client: ClientName;
  tools: string[];
  calls: Outcome[];
}

interface Connection {
  listTools(): Promise<{ tools: { name: string }[] }>;
  callTool(call: Call, onprogress: (progress: unknown) => void): Promise<unknown>;
  close(): Promise<void>;
}

const INFO = { name: "toolcat-tests", version: "1" };

function httpOptions({ token }: Plan): { requestInit: RequestInit } {
  return { requestInit: { headers: token === undefined ? {} : { Authorization: `Bearer ${token}` } } };
}

function stdioOptions({ command, cwd, env }: Plan) {
  if (command === undefined) throw new Error("the plan needs `url` or `command`");
  return { command: command[0], args: command.slice(1), cwd, env };
}

async function connect(name: ClientName, plan: Plan): Promise<Connection> {
  const url = plan.url === undefined ? undefined : new URL(plan.url);
  if (name === "sdk1") {
    const client = new Client1(INFO);
    await client.connect(url ? new Http1(url, httpOptions(plan)) : new Stdio1(stdioOptions(plan)));
    return {
      listTools: () => client.listTools(),
      callTool: (call, onprogress) => client.callTool(call, undefined, { onprogress }),
      close: () => client.close(),
    };
  }
  const mode = name === "client2-modern" ? { pin: "2026-07-28" } : "legacy";
  const client = new v2.Client(INFO, { versionNegotiation: { mode } });
  await client.connect(
    url ? new v2.StreamableHTTPClientTransport(url, httpOptions(plan)) : new Stdio2(stdioOptions(plan)),
  );
  return {
    listTools: () => client.listTools(),
    callTool: (call, onprogress) => client.callTool(call, { onprogress }),
    close: () => client.close(),
  };
}

async function attempt(connection: Connection, call: Call): Promise<Outcome> {
  const progress: unknown[] = [];
  try {
    return { result: await connection.callTool(call, (step) => progress.push(step)), progress };
  } catch (error) {
    return { error: String(error) };
  }
}

async function drive(client: ClientName, plan: Plan): Promise<Report> {
  const connection = await connect(client, plan);
  try {
    const { tools } = await connection.listTools();
    const calls: Outcome[] = [];
    for (const call of plan.calls ?? []) calls.push(await attempt(connection, call));
    return { client, tools: tools.map((tool) => tool.name), calls };
  } finally {
    await connection.close();
  }
}

const plan: Plan = JSON.parse(await text(process.stdin));
const reports: Report[] = [];
for (const client of plan.clients ?? CLIENTS) reports.push(await drive(client, plan));
console.log(JSON.stringify(reports));
