// Serves an OpenAPI document on loopback with Prism, which judges each request and answers it from the document.
//
//   node prism.ts FILE    prints its port, then a line of JSON for each request, and ends when its input does
import { createServer, type IncomingMessage } from "node:http";
import type { AddressInfo } from "node:net";
import { buffer } from "node:stream/consumers";
import { getHttpOperationsFromSpec, type IHttpRequest } from "@stoplight/prism-http";
import { createClientFromOperations } from "@stoplight/prism-http/dist/client.js";

const mute = (): void => {};
const logger = { child: () => logger, debug: mute, info: mute, success: mute, warn: mute, error: mute };

const operations = await getHttpOperationsFromSpec(process.argv[2] as string);
const prism = createClientFromOperations(operations, {
  logger: logger as never,
  mock: { dynamic: false },
  validateRequest: true,
  validateResponse: true,
  // A back end has one token, and these documents want several kinds.
  checkSecurity: false,
  errors: false,
  isProxy: false,
  upstreamProxy: undefined,
});

async function bodyOf(request: IncomingMessage): Promise<unknown> {
  const text = (await buffer(request)).toString();
  if (text === "") return undefined;
  return request.headers["content-type"]?.includes("json") ? JSON.parse(text) : text;
}

const server = createServer(async (request, response) => {
  const body = await bodyOf(request);
  const seen = { tool: request.headers["toolcat-account"], line: `${request.method} ${request.url}`, body };
  try {
    const answer = await prism.request(request.url as string, {
      method: request.method?.toLowerCase() as IHttpRequest["method"],
      headers: request.headers as IHttpRequest["headers"],
      body,
    });
    // A warning is about a deprecated field.
    const faults = answer.violations.input.filter((violation) => violation.severity === 0);
    const isSound = answer.status < 300 && answer.violations.output.length === 0;
    console.log(JSON.stringify({ ...seen, faults, answer: isSound ? "sound" : "other" }));
    const text = typeof answer.data === "string" ? answer.data : JSON.stringify(answer.data);
    response
      .writeHead(answer.status, { "content-type": answer.headers?.["Content-type"] ?? "text/plain" })
      .end(text);
  } catch (error) {
    console.log(JSON.stringify({ ...seen, faults: [String(error), error] }));
    response.writeHead(400).end();
  }
});
server.listen(0, "127.0.0.1", () => console.log((server.address() as AddressInfo).port));
process.stdin.on("end", () => server.close().closeAllConnections()).resume();
