// Makes one call by the revision of MCP that needs no handshake.

/** @typedef {{ url: string, headers: Record<string, string> }} Target */

/** A server asks no more questions than this in one call. */
const MAX_ROUNDS = 20;

/**
 * A value as a header can hold it.
 * @param {unknown} value
 */
function headerValue(value) {
  const text = asText(value);
  if (/^[!-~]([ -~]*[!-~])?$/.test(text) && !text.startsWith("=?")) return text;
  return `=?base64?${btoa(String.fromCharCode(...new TextEncoder().encode(text)))}?=`;
}

/**
 * The headers that repeat arguments, for proxies to route by.
 * @param {FormSchema} schema
 * @param {unknown} value
 * @returns {string[][]}
 */
function mirrored(schema, value) {
  if (value === undefined || value === null) return [];
  if (!isObject(value))
    return schema["x-mcp-header"] ? [[`Mcp-Param-${schema["x-mcp-header"]}`, headerValue(value)]] : [];
  return Object.entries(schema.properties ?? {}).flatMap(([name, field]) => mirrored(field, value[name]));
}

/**
 * @param {TryCall} call
 * @param {Record<string, unknown>} values
 */
function paramsOf({ method, name, uri }, values) {
  if (method === "tools/call") return { name, arguments: values };
  if (!uri)
    return {
      name,
      arguments: Object.fromEntries(Object.entries(values).map(([key, own]) => [key, asText(own)])),
    };
  const encoded = (/** @type {string} */ key) => encodeURIComponent(asText(values[key]));
  const expand = (/** @type {string} */ _, /** @type {string} */ mark, /** @type {string} */ keys) => {
    if (mark !== "?") return encoded(keys);
    const pairs = keys
      .split(",")
      .filter((key) => values[key] !== undefined)
      .map((key) => `${key}=${encoded(key)}`);
    return pairs.length ? `?${pairs.join("&")}` : "";
  };
  return { uri: uri.replace(/\{([+?]?)([^}]*)\}/g, expand) };
}

/**
 * Sends one request, and gives the JSON-RPC response. A refusal by HTTP status becomes its `error`.
 * @param {Target} target
 * @param {string} method
 * @param {Record<string, unknown>} params
 * @returns {Promise<RpcResponse>}
 */
async function send({ url, headers }, method, params) {
  const _meta = {
    "io.modelcontextprotocol/protocolVersion": declared.revision,
    "io.modelcontextprotocol/clientCapabilities": { elicitation: { form: {}, url: {} } },
  };
  const response = await fetch(url, {
    method: "POST",
    // A redirect would take the token elsewhere.
    redirect: "error",
    credentials: "omit",
    headers: {
      ...headers,
      "Content-Type": "application/json",
      Accept: "application/json, text/event-stream",
      "MCP-Protocol-Version": declared.revision,
      "Mcp-Method": method,
      "Mcp-Name": headerValue(params.name ?? params.uri),
    },
    body: JSON.stringify({ jsonrpc: "2.0", id: 1, method, params: { ...params, _meta } }),
  });
  const body = await response.text();
  const isStream = response.headers.get("Content-Type")?.startsWith("text/event-stream");
  const last = isStream
    ? (body
        .split("\n")
        .findLast((line) => line.startsWith("data:"))
        ?.slice(5) ?? "")
    : body;
  try {
    const answer = parseJson(last);
    if (answer.result || answer.error) return { ...answer, status: response.status };
  } catch {
    // A proxy's page, say. It is shown as it is.
  }
  return { error: body, status: response.status };
}

/**
 * Puts a server's question to the reader.
 * @param {Elicitation} question
 */
async function answer({ message, url, requestedSchema }) {
  const link =
    url && /^https?:\/\//.test(url)
      ? [" ", element("a", { href: url, target: "_blank", rel: "noreferrer" }, url)]
      : [];
  const content = await ask([message, ...link], requestedSchema);
  return content === undefined ? { action: "decline" } : { action: "accept", ...(url ? {} : { content }) };
}

/**
 * Sees a call through its questions, and through its job if it becomes one. The time leaves the reader's out.
 * @param {Target} target
 * @param {TryCall} call
 * @param {Record<string, unknown>} values
 */
async function makeCall(target, call, values) {
  let time = 0;
  /** @type {typeof send} */
  const timed = async (...request) => {
    const start = performance.now();
    const response = await send(...request);
    time += performance.now() - start;
    return response;
  };
  const params = paramsOf(call, values);
  const own = {
    ...target,
    headers: { ...target.headers, ...Object.fromEntries(mirrored(call.schema, values)) },
  };
  let response = await timed(own, call.method, params);
  for (let round = 0; response.result?.resultType === "input_required" && round < MAX_ROUNDS; round++) {
    const { inputRequests = {}, requestState } = response.result;
    const answers = [];
    for (const [key, request] of Object.entries(inputRequests))
      answers.push([key, await answer(request.params)]);
    response = await timed(own, call.method, {
      ...params,
      requestState,
      inputResponses: Object.fromEntries(answers),
    });
  }
  const started = response.result?.structuredContent;
  let isRunning = started?.notice === "JOB_STARTED";
  // A job is charged at its end. What `job_get` then states is its own cost, and not the job's.
  const cost = isRunning ? undefined : response.result?._meta?.["toolcat/cost"];
  while (isRunning) {
    response = await timed(target, "tools/call", { name: "job_get", arguments: { job_id: started?.job_id } });
    isRunning = response.result?.structuredContent?.notice === "JOB_RUNNING";
  }
  return { ...response, cost, time };
}
