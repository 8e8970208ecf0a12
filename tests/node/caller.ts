// A caller with an official client, for jobs in which a call needs the results of earlier ones.

import assert from "node:assert/strict";
import * as v2 from "@modelcontextprotocol/client";
import { Client as Client1 } from "@modelcontextprotocol/sdk/client/index.js";
import { StreamableHTTPClientTransport as Http1 } from "@modelcontextprotocol/sdk/client/streamableHttp.js";

export type Arguments = Record<string, unknown>;

// biome-ignore lint/suspicious/noExplicitAny: the shapes are the API's, and the jobs assert on them.
export type Data = any;

interface Client {
  listTools(): Promise<unknown>;
  callTool(call: { name: string; arguments: Arguments }): Promise<Data>;
  close(): Promise<void>;
}

const INFO = { name: "toolcat-tests", version: "1" };

/** Every byte value, so that an upload which passes through text does not survive. */
export const BYTES = Buffer.from(Array.from({ length: 256 }, (_, byte) => byte));

export class Caller {
  /** How many calls all callers have made. */
  static calls = 0;
  readonly #client: Client;

  private constructor(client: Client) {
    this.#client = client;
  }

  static async connect(kind: "sdk1" | "client2", url: string, headers: Record<string, string> = {}) {
    const options = { requestInit: { headers } };
    const client = kind === "sdk1" ? new Client1(INFO) : new v2.Client(INFO);
    if (client instanceof Client1) await client.connect(new Http1(new URL(url), options));
    else await client.connect(new v2.StreamableHTTPClientTransport(new URL(url), options));
    // A client validates only the results of tools that it has listed.
    await client.listTools();
    return new Caller(client);
  }

  /** The whole result of a call that must succeed. */
  async result(name: string, args: Arguments = {}): Promise<Data> {
    const result = await this.#send(name, args);
    assert(!result.isError, `${name} failed: ${JSON.stringify(result.content)}`);
    return result;
  }

  /** The structured content of a call that must succeed. */
  async call(name: string, args: Arguments = {}): Promise<Data> {
    return (await this.result(name, args)).structuredContent;
  }

  /** The error of a call that must be refused, with this reason in the text that the model reads. */
  async refused(name: string, args: Arguments, reason: RegExp): Promise<Data> {
    const result = await this.#send(name, args);
    assert(result.isError, `${name} was not refused: ${JSON.stringify(result)}`);
    assert.match(result.content[0].text, reason);
    return JSON.parse(result.content[0].text);
  }

  close(): Promise<void> {
    return this.#client.close();
  }

  #send(name: string, args: Arguments): Promise<Data> {
    Caller.calls += 1;
    return this.#client.callTool({ name, arguments: args });
  }
}
