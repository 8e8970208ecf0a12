// A server of the official SDK with resources and prompts but no tools, on stdio.

import { McpServer, ResourceTemplate } from "@modelcontextprotocol/sdk/server/mcp.js";
import { StdioServerTransport } from "@modelcontextprotocol/sdk/server/stdio.js";
import { z } from "zod";

const server = new McpServer({ name: "library", version: "1" });
const read = async (uri: URL) => ({ contents: [{ uri: uri.href, text: "" }] });
const template = (uri: string) => new ResourceTemplate(uri, { list: undefined });

server.registerResource(
  "Terms of use",
  "library://terms",
  { description: "The terms.", mimeType: "text/markdown" },
  read,
);
server.registerResource("book", template("library://books/{id}{?view}"), { title: "A book" }, read);
server.registerResource("file", template("library://files/{path*}"), { description: "A file." }, read);
server.registerResource(
  "odd",
  template("library://odd{/a,b}"),
  { description: "Has a path of two parts." },
  read,
);
server.registerPrompt(
  "book",
  {
    description: "Recommends.",
    argsSchema: { genre: z.string().describe("A genre."), mood: z.string().optional() },
  },
  () => ({ messages: [] }),
);
await server.connect(new StdioServerTransport());
