// Two users of a new Gitea work on a repository through its imported tools. No call is tried twice.
//
//   node job-gitea.ts URL ADAS_TOKEN BOBS_TOKEN    prints how many calls it made

import assert from "node:assert/strict";
import { BYTES, Caller, type Data } from "./caller.ts";

const [url, adasToken, bobsToken] = process.argv.slice(2) as [string, string, string];
const ada = await Caller.connect("client2", url, { "X-Gitea-Token": adasToken });
const bob = await Caller.connect("sdk1", url, { "X-Gitea-Token": bobsToken });
const nobody = await Caller.connect("client2", url);

// At the same time, so that a credential which outlives its call would show.
const users = await Promise.all([ada, bob, ada, bob].map((caller) => caller.call("userGetCurrent")));
assert.equal(users.map((user) => user.login).join(), "ada,bob,ada,bob");
await nobody.refused("userGetCurrent", {}, /X-Gitea-Token/i);

const repo = { owner: "ada", repo: "garden" };
const created = await ada.call("createCurrentUserRepo", { name: "garden", private: true, auto_init: true });
assert.equal(created.full_name, "ada/garden");
await ada.refused("createCurrentUserRepo", { name: "garden" }, /same name already exists/);
await bob.refused("repoGet", repo, /NOT_FOUND/);
await ada.call("repoAddCollaborator", { ...repo, collaborator: "bob", permission: "write" });
assert.equal((await bob.call("repoGet", repo)).permissions.admin, false);

const file = { ...repo, filepath: "beds/east side.md" };
const content = Buffer.from("Домати и босилек\n").toString("base64");
await bob.call("repoCreateFile", { ...file, content, message: "Plan the east bed" });
await ada.refused("repoCreateFile", { ...file, content }, /file already exists/);
assert.equal((await ada.call("repoGetContents", file)).content, content);
assert.match(JSON.stringify(await ada.result("repoGetRawFile", file)), /Домати и босилек/);
// The document promises one object, and a folder is answered with a list.
assert.match(JSON.stringify(await ada.result("repoGetContents", { ...repo, filepath: "beds" })), /east side/);

const label = await ada.call("issueCreateLabel", { ...repo, name: "weeds", color: "#00aa00" });
await ada.refused("issueCreateLabel", { ...repo, name: "pests", color: "greenish" }, /greenish/);
const titles = ["Dig", "Sow", "Water", "Weed", "Harvest"];
for (const title of titles) {
  const issue = await bob.call("issueCreateIssue", { ...repo, title, body: "Soon.", labels: [label.id] });
  assert.deepEqual([issue.title, issue.user.login, issue.labels[0].name], [title, "bob", "weeds"]);
}
const pages: Data[][] = [];
for (const page of [1, 2, 3, 4]) {
  pages.push((await ada.call("issueListIssues", { ...repo, page, limit: 2 })).result);
}
assert.equal(pages.map((page) => page.length).join(), "2,2,1,0");
assert.deepEqual(new Set(pages.flat().map((issue) => issue.title)), new Set(titles));

const issue = { ...repo, index: 1 };
assert.equal((await ada.call("issueCreateComment", { ...issue, body: "How deep?" })).user.login, "ada");
assert.equal((await bob.call("issueGetComments", issue)).result[0].body, "How deep?");
const upload = { attachment: BYTES.toString("base64"), attachment_filename: "plot.png" };
const attachment = await bob.call("issueCreateIssueAttachment", { ...issue, ...upload });
assert.equal(attachment.name, "plot.png");
const stored = await fetch(attachment.browser_download_url, {
  headers: { Authorization: `token ${bobsToken}` },
});
assert.deepEqual(Buffer.from(await stored.arrayBuffer()), BYTES);
await bob.call("issueDeleteIssueAttachment", { ...issue, attachment_id: attachment.id });
assert.deepEqual((await bob.call("issueListIssueAttachments", issue)).result, []);
assert.equal((await ada.call("issueEditIssue", { ...issue, state: "closed" })).state, "closed");

await bob.refused("repoDelete", repo, /should be the owner/);
await ada.call("issueDelete", issue);
await ada.call("repoDelete", repo);
await ada.refused("repoGet", repo, /NOT_FOUND/);

await Promise.all([ada, bob, nobody].map((caller) => caller.close()));
console.log(JSON.stringify({ calls: Caller.calls }));
