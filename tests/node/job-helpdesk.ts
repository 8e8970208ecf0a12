// Works on the tickets of ../python/helpdesk.py through its imported tools. No call is tried twice.
//
//   node job-helpdesk.ts URL    prints how many calls it made

import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import { BYTES, Caller, type Data } from "./caller.ts";

const NAIVE = /^\d{4}-\d\d-\d\dT[\d:.]+$/;

function paths(refusal: Data): string[] {
  return refusal.details.validation_errors.map((fault: Data) => fault.path);
}

/** It leaves no ticket behind, so each client finds the same desk. */
async function work(agent: Caller): Promise<void> {
  const first = await agent.call("create_ticket", {
    title: "The printer jams",
    assignee: "ada",
    due: "2030-01-31T09:00:00Z",
    tags: ["printer", "floor 2"],
    contact: { name: "Bob", phone: "+359 2 555 0100" },
  });
  assert.match(first.created_at, NAIVE);
  assert.deepEqual([first.priority, first.status, first.contact.name], [3, "open", "Bob"]);
  const ids = [first.id];
  for (const title of ["No sound", "No light", "No coffee", "No chair"]) {
    ids.push((await agent.call("create_ticket", { title, assignee: null, tags: ["floor 2"] })).id);
  }

  const listed: number[] = [];
  for (let offset = 0; offset !== null; ) {
    const page = await agent.call("list_tickets", { offset, limit: 2 });
    listed.push(...page.items.map((ticket: Data) => ticket.id));
    offset = page.next_offset;
  }
  assert.deepEqual(listed, ids);
  assert.equal((await agent.call("list_tickets", { status: "open", tag: ["printer", "floor 2"] })).total, 1);

  const shouted = await agent.refused("create_ticket", { title: "HELP" }, /may not be all capitals/);
  assert.deepEqual(paths(shouted), ["/title"]);
  const local = { title: "Call me", contact: { name: "Bob", phone: "555 0100" } };
  assert.deepEqual(paths(await agent.refused("create_ticket", local, /country code/)), ["/contact/phone"]);

  const ticket = { ticket_id: first.id };
  const text = "Tray 1 & tray 2 = 100% заседнали + torn";
  assert.match((await agent.call("add_comment", { ...ticket, text, internal: true })).written_at, NAIVE);
  const [comment] = (await agent.call("list_comments", ticket)).result;
  assert.deepEqual([comment.text, comment.internal], [text, true]);

  const file = { ...ticket, file: BYTES.toString("base64"), file_filename: "jam.png" };
  assert.deepEqual(await agent.call("upload", { ...file, caption: "Tray 2" }), {
    name: "jam.png",
    caption: "Tray 2",
    size: BYTES.length,
    sha256: createHash("sha256").update(BYTES).digest("hex"),
  });
  await agent.refused("upload", { ...file, file: Buffer.alloc(2000).toString("base64") }, /up to 1024 bytes/);

  assert.equal((await agent.call("read_article", { path: "printers/paper jams.md" })).text, "Open tray 2.");
  await agent.refused("read_article", { path: "printers/fires.md" }, /Nobody has written that article/);

  // In a patch, null clears a field, and a field that is left out stays.
  assert.equal((await agent.call("update_ticket", { ...ticket, status: "open" })).assignee, "ada");
  await agent.call("update_ticket", { ...ticket, assignee: null });
  assert.equal((await agent.call("get_ticket", ticket)).assignee, null);

  await agent.refused("delete_ticket", ticket, /Close the ticket before you delete it/);
  for (const ticket_id of ids) {
    await agent.call("update_ticket", { ticket_id, status: "closed" });
    await agent.call("delete_ticket", { ticket_id });
  }
  await agent.refused("get_ticket", ticket, /There is no ticket \d/);
}

for (const kind of ["client2", "sdk1"] as const) {
  const agent = await Caller.connect(kind, process.argv[2] as string);
  await work(agent);
  await agent.close();
}
console.log(JSON.stringify({ calls: Caller.calls }));
