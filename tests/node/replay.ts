// Plays the back end of an imported OpenAPI document, and calls each tool once for each of the document's
// examples of a 2xx JSON response, with that example as the answer.
//
//   node replay.ts URL DOCUMENT TOOLS PORT
//
// TOOLS is a JSON file with a list of `Tool`. The server at URL forwards to PORT. It prints the number of
// examples, the faults, and the operations that have examples and no tool.

import assert from "node:assert/strict";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import { type Arguments, Caller, type Data } from "./caller.ts";

interface Tool {
  name: string;
  /** Such as `GET /users/{id}`. */
  request: string;
  arguments: Arguments;
  /** The field of the output that holds the whole response. */
  result: string | null;
}

interface Example {
  label: string;
  status: number;
  type: string;
  value: unknown;
}

const [url, documentFile, toolsFile, port] = process.argv.slice(2) as [string, string, string, string];
const document = JSON.parse(readFileSync(documentFile, "utf8"));
const tools: Tool[] = JSON.parse(readFileSync(toolsFile, "utf8"));

function resolve(node: Data): Data {
  if (node.$ref === undefined) return node;
  const keys: string[] = node.$ref.split("/").slice(1);
  return resolve(keys.reduce((parent, key) => parent[key], document));
}

function* examplesOf(operation: Data): Generator<Example> {
  for (const [status, response] of Object.entries<Data>(operation.responses ?? {})) {
    for (const [type, media] of Object.entries<Data>(resolve(response).content ?? {})) {
      if (!status.startsWith("2") || !type.endsWith("json")) continue;
      const examples = "example" in media ? { example: { value: media.example } } : (media.examples ?? {});
      for (const [name, example] of Object.entries(examples)) {
        yield { label: `${status} ${name}`, status: Number(status), type, value: resolve(example).value };
      }
    }
  }
}

/** Trimming may drop an object's fields, but no row, and it changes no value. */
function assertKept(got: Data, sent: Data, path: string): void {
  if (typeof got !== "object" || got === null || typeof sent !== "object" || sent === null) {
    // A number in quotes is read as the number that the schema promises, and a null may be left out.
    const meant = typeof got === "number" && typeof sent === "string" ? Number(sent) : sent;
    assert(
      (got ?? null) === (meant ?? null),
      `${path} is ${JSON.stringify(got)}, not ${JSON.stringify(sent)}`,
    );
    return;
  }
  if (Array.isArray(sent)) assert.equal(got.length, sent.length, `${path} has lost rows`);
  for (const key of Object.keys(got)) assertKept(got[key], sent[key], `${path}/${key}`);
}

/** The part of a tool's result that holds the response. */
function responseIn({ structuredContent: output, content }: Data, tool: Tool, sent: unknown): Data {
  if (output === undefined) return JSON.parse(content[0].text);
  if (tool.result !== null) return output[tool.result];
  // An output is an object, so another answer is wrapped, even where the schema promised an object.
  return typeof sent === "object" && sent !== null && !Array.isArray(sent) ? output : output.result;
}

let answer: Example;
const backEnd = createServer((request, response) => {
  request.resume().on("end", () => {
    response.writeHead(answer.status, { "content-type": answer.type }).end(JSON.stringify(answer.value));
  });
});
await once(backEnd.listen(Number(port), "127.0.0.1"), "listening");

const caller = await Caller.connect("client2", url);
const faults: string[] = [];
const unbound: string[] = [];
for (const [path, item] of Object.entries<Data>(document.paths)) {
  for (const [method, operation] of Object.entries<Data>(item)) {
    const request = `${method.toUpperCase()} ${path}`;
    const tool = tools.find((tool) => tool.request === request);
    for (answer of examplesOf(operation)) {
      if (tool === undefined) {
        unbound.push(request);
        break;
      }
      try {
        const result = await caller.result(tool.name, tool.arguments);
        assertKept(responseIn(result, tool, answer.value), answer.value, "");
      } catch (error) {
        faults.push(`${tool.name}, ${answer.label}: ${String(error).slice(0, 300)}`);
      }
    }
  }
}
await caller.close();
backEnd.close().closeAllConnections();
console.log(JSON.stringify({ examples: Caller.calls, faults, unbound }));
