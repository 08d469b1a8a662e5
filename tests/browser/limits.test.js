// Each limit of `triad serve`, set low enough to reach.

import assert from "node:assert/strict";
import { once } from "node:events";
import { connect } from "node:net";
import { test } from "node:test";

import { Server, setTable } from "./support/server.js";
import { eventually } from "./support/waiting.js";

function assertRefused({ status, text }, expected, reason) {
  assert.equal(status, expected, text);
  assert.match(text, reason);
}

const times = (count, make) => Promise.all(Array.from({ length: count }, (_, at) => make(at)));

test("accounts, tables and invitations", async (t) => {
  const { server, table, gm, sam } = await setTable(t, [], { "most-accounts": 2, "most-tables-each": 1 });
  assertRefused(await server.nobody().post(await gm.invite(table), { name: "Kit" }), 422, /limit of 2 accounts/u);
  await sam.makeTable("One");
  assertRefused(await sam.post("/tables", { name: "Two", game: "besm2" }), 422, /limit of 1 table/u);
  assertRefused(await sam.post("/tables/demo"), 422, /limit of 1 table/u);
  await gm.makeTable("The owner has no limit");
  const tries = await times(30, () => gm.post(`${table}/settings`, { invite: "player" }));
  assert.equal(tries.filter(({ status }) => status === 200).length, 18);
  assertRefused(await gm.post(`${table}/settings`, { invite: "player" }), 422, /limit of 20 invitations/u);
});

test("the size of an upload", async (t) => {
  const { gm } = await setTable(t, [], { "upload-size": 2 });
  const sheet = (bytes) => `name = "Mei"\n#`.padEnd(bytes, "x");
  const uploads = [
    (text) => gm.request("POST", "/text", { body: text }),
    (text) => gm.request("POST", "/import", { body: text }),
    (text) => gm.request("POST", "/builder", { json: { text, edits: [] } }),
    (text) => gm.request("POST", "/builder/save", { json: { table: 1, revision: 0, text } }),
  ];
  for (const upload of uploads) {
    assertRefused(await upload(sheet(2049)), 422, /limit of 2 KiB/u);
    assertRefused(await upload(sheet(12_000)), 413, /limit of 2 KiB/u);
  }
  assert.equal((await uploads[0](sheet(2048))).status, 200);
  assertRefused(await uploads[0](Buffer.from("Zo\xeb", "latin1")), 422, /not UTF-8/u);
});

test("the edits in one request of the builder", async (t) => {
  const { gm } = await setTable(t);
  const edits = Array(51).fill({ start: "blank" });
  assertRefused(await gm.request("POST", "/builder", { json: { text: "", edits } }), 422, /limit of 50 edits/u);
});

test("a table's storage", async (t) => {
  const { table, gm, wire } = await setTable(t, ["add aiko"], { "table-storage": 1 });
  let answer;
  for (let posts = 0; posts < 200 && !answer?.refused; posts++) answer = await wire.give(`ooc ${"x".repeat(7900)}`);
  assert.match(answer.refused.why, /limit of 1 MiB/u);
  assert.match((await (await gm.listen(table)).play("status")).html, /Aiko/u);
  await (await gm.listen(await gm.makeTable("Another"))).play("ooc there is room here");
});

test("the size and shape of a message", async (t) => {
  const { table, sam, wire } = await setTable(t);
  assert.match((await wire.give(`ooc ${"x".repeat(8000)}`)).refused.why, /8,?000/u);
  assert.match((await wire.give("ooc hello", "x".repeat(65))).refused.why, /64 bytes/u);
  for (const message of ["x".repeat(70_000), "{", '{"unknown":1}', Buffer.from([0])]) {
    const own = await sam.listen(table);
    own.socket.send(message);
    await own.closed();
  }
  await wire.play("ooc the table goes on");
});

test("connections, among which sockets count", async (t) => {
  const { server, table, gm } = await setTable(t);
  await server.stop();
  await server.start({ "most-connections": 2 });
  const [first] = [await gm.listen(table), await gm.listen(table)];
  const { hostname, port } = new URL(server.url);
  await once(connect(port, hostname).resume(), "close");
  await assert.rejects(gm.get("/health"));
  first.socket.close();
  assert.equal((await eventually(() => gm.get("/health"))).status, 200);
});

test("commands wait their turn, and none is lost", async (t) => {
  const { table, sam } = await setTable(t, [], { "commands-a-second": 5 });
  const [wire, began] = [await sam.listen(table), performance.now()];
  const answers = await times(10, (at) => wire.give(`ooc line ${at}`));
  assert.ok(answers.every((answer) => answer.done));
  // Five go at once, and the rest a fifth of a second apart. A busy machine only makes it longer.
  assert.ok(performance.now() - began > 900);
});

test("requests from one address, which only a proxy may name", async (t) => {
  for (const isProxied of [false, true]) {
    const proxy = isProxied ? { "behind-proxy": true, "public-url": "http://triad.test" } : {};
    const client = (await Server.start(t, { "requests-a-second": 1, ...proxy })).nobody();
    const statuses = async (name) => {
      const responses = await times(40, (at) => client.get("/health", { "x-forwarded-for": name(at) }));
      return new Set(responses.map(({ status }) => status));
    };
    assert.deepEqual(await statuses((at) => `192.0.2.${at}, 192.0.2.200`), new Set([200, 429]));
    assert.equal((await statuses((at) => `192.0.2.${at}`)).has(429), !isProxied);
    assert.ok((await statuses((at) => `2001:db8::${at}`)).has(429));
    assert.equal((await statuses((at) => `::ffff:198.51.100.${at}`)).has(429), !isProxied);
  }
});

test("tries at a password, hashed one at a time", async (t) => {
  const { server, table, gm } = await setTable(t, [], { "logins-a-minute": 2, "hashes-at-once": 1 });
  await gm.bring(table, "Kit", "player", "lantern");
  const logIn = (name, password) => server.nobody().post("/login", { name, password });
  const tries = await times(4, (at) => logIn(at % 2 ? "MORGAN" : "Morgan", "a guess"));
  assert.deepEqual(tries.map(({ status }) => status).sort(), [422, 422, 429, 429]);
  assert.equal((await logIn("Kit", "lantern")).status, 303);
  assertRefused(await gm.post("/account/password", { new: "short" }), 422, /6 to 200 characters/u);
});

test("the lab's queue and its time, while rolls go on", async (t) => {
  const opening = ["npc thug=100", "npc/ally thug=100 as Guard", "effect all=Stone armour 10", "fight"];
  const { server, table, gm, wire } = await setTable(t, opening, { "lab-queue": 0, "lab-seconds": 600 });
  const jobs = [wire.give("simulate 1000000"), wire.give("simulate 1000000")];
  assert.match((await Promise.race(jobs)).refused.why, /queue is full/u);
  await wire.play("roll 2d6");
  assert.equal(await server.stop(), 0);

  await server.start({ "lab-seconds": 1 });
  const answer = await (await gm.listen(table)).give("simulate 1000000");
  // On a busy machine, the second is up before any fight has ended.
  assert.match(JSON.stringify(answer), /Wins in \d{1,5} fight|stopped before any fight/u);
});
