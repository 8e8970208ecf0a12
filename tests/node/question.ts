// Calls the tool `greet` with each official client, and answers its question with the client's name.
//
//   node question.ts URL
//
// It prints the text of each result, as a JSON array.

import * as v2 from "@modelcontextprotocol/client";
import { Client as Client1 } from "@modelcontextprotocol/sdk/client/index.js";
import { StreamableHTTPClientTransport as Http1 } from "@modelcontextprotocol/sdk/client/streamableHttp.js";
import { ElicitRequestSchema } from "@modelcontextprotocol/sdk/types.js";
import type { Data } from "./caller.ts";

const INFO = { name: "toolcat-tests", version: "1" };
const capabilities = { elicitation: { form: {} } };
const url = new URL(process.argv[2] ?? "");
const results: Data[] = [];

function accept(name: string) {
  return async () => ({ action: "accept" as const, content: { name } });
}

const first = new Client1(INFO, { capabilities });
first.setRequestHandler(ElicitRequestSchema, accept("sdk1"));
await first.connect(new Http1(url));
results.push(await first.callTool({ name: "greet" }));
await first.close();

for (const [name, mode] of [
  ["client2-legacy", "legacy"],
  ["client2-modern", { pin: "2026-07-28" }],
] as const) {
  const client = new v2.Client(INFO, { capabilities, versionNegotiation: { mode } });
  client.setRequestHandler("elicitation/create", accept(name));
  await client.connect(new v2.StreamableHTTPClientTransport(url));
  results.push(await client.callTool({ name: "greet" }));
  await client.close();
}
console.log(JSON.stringify(results.map((result) => result.content[0].text)));
