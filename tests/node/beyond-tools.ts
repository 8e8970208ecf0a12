// Uses more than tools with each official client: a resource, a prompt, a confirmation, a form and a job.
//
//   node beyond-tools.ts URL
//
// It prints what each client got, as a JSON array.

import * as v2 from "@modelcontextprotocol/client";
import { Client as Client1 } from "@modelcontextprotocol/sdk/client/index.js";
import { StreamableHTTPClientTransport as Http1 } from "@modelcontextprotocol/sdk/client/streamableHttp.js";
import { ElicitRequestSchema } from "@modelcontextprotocol/sdk/types.js";
import type { Data } from "./caller.ts";

const INFO = { name: "toolcat-tests", version: "1" };
const capabilities = { elicitation: { form: {} } };
const url = new URL(process.argv[2] ?? "");

async function answer({ params }: Data): Promise<Data> {
  if (params.message.includes("keep")) return { action: "decline" };
  return { action: "accept", content: params.message === "Who are you?" ? { name: "Ann" } : {} };
}

async function use(client: Data): Promise<Data> {
  // A client validates only the results of tools that it has listed.
  await client.listTools();
  const call = (name: string, args: Data) => client.callTool({ name, arguments: args });
  const text = async (name: string, args: Data) => (await call(name, args)).content[0].text;
  const prompt = await client.getPrompt({ name: "recommend", arguments: { genre: "novel" } });
  const started = await call("print", { millis: 200 });
  const report = {
    resource: (await client.readResource({ uri: "desk://terms" })).contents[0].text,
    prompt: prompt.messages[0].content.text,
    accepted: await text("sweep", { folder: "old" }),
    declined: JSON.parse(await text("sweep", { folder: "keep" })).code,
    form: await text("greet", {}),
    job: (await call("job_get", { job_id: started.structuredContent.job_id })).structuredContent,
  };
  await client.close();
  return report;
}

const first = new Client1(INFO, { capabilities });
first.setRequestHandler(ElicitRequestSchema, answer);
await first.connect(new Http1(url));
const reports = [await use(first)];

for (const mode of ["legacy", { pin: "2026-07-28" }] as const) {
  const client = new v2.Client(INFO, { capabilities, versionNegotiation: { mode } });
  client.setRequestHandler("elicitation/create", answer);
  await client.connect(new v2.StreamableHTTPClientTransport(url));
  reports.push(await use(client));
}
console.log(JSON.stringify(reports));
