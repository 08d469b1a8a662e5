// What keeps other sites, old links and the server's own files out of reach.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { existsSync, readFileSync, readdirSync, writeFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { networkInterfaces } from "node:os";
import { test } from "node:test";

import { secretIn } from "./support/client.js";
import { Server, scratch, setTable } from "./support/server.js";

const NO_LONGER_WELCOME = 4001;
const statusOf = async (response) => (await response).status;

test("it listens on loopback, and answers only to its own names", async (t) => {
  const server = await Server.start(t, { "public-url": "http://triad.test" });
  assert.equal(new URL(server.url).hostname, "127.0.0.1");
  const hosts = {
    localhost: 200,
    "[::1]:7333": 200,
    "TRIAD.test": 200,
    "other.test": 421,
    "triad.test.other.test": 421,
  };
  for (const [host, status] of Object.entries(hosts)) {
    assert.equal(await statusOf(server.nobody().get("/health", { host })), status, host);
  }
});

test("another site cannot post, or open the socket", async (t) => {
  const { server, table, gm } = await setTable(t);
  const { origin } = new URL(server.url);
  const foreign = ["http://other.test", "null", "http://127.0.0.1:1", `${origin}.other.test`];
  for (const headers of [...foreign.map((origin) => ({ origin })), { "sec-fetch-site": "cross-site" }]) {
    assert.equal(await statusOf(gm.post("/logout", {}, headers)), 403, JSON.stringify(headers));
    assert.equal(await gm.knock(table, headers), 403, JSON.stringify(headers));
  }
  assert.equal(await gm.knock(table, { host: "other.test", origin: "http://other.test" }), 421);
  assert.equal(await gm.knock(table, { origin }), 101);
  assert.equal(await statusOf(gm.post("/logout", {}, { origin })), 303);
});

test("every response has a policy that allows only the server's own scripts", async (t) => {
  const { table, gm } = await setTable(t);
  for (const [path, extra] of [[table], ["/assets/mark.svg"], ["/nowhere"], ["/", { host: "other.test" }]]) {
    const { headers } = await gm.get(path, extra);
    assert.match(headers["content-security-policy"], /default-src 'none'; script-src 'self';.*frame-ancestors 'none'/u);
    assert.doesNotMatch(headers["content-security-policy"], /unsafe|\*/u);
    assert.equal(headers["x-content-type-options"], "nosniff");
    assert.equal(headers["referrer-policy"], "same-origin");
  }
  assert.equal((await gm.get(table)).headers["cache-control"], "no-store");
});

test("cookies are safe, and no secret is stored or logged as it is", async (t) => {
  const server = await Server.start(t);
  const owner = server.nobody();
  const { headers } = await owner.post(server.ownerLink, { name: "Morgan", password: "paper lantern" });
  assert.match(headers["set-cookie"][0], /^triad=[\w-]{20,}; .*HttpOnly; SameSite=Lax$/u);
  const invitation = await owner.invite(await owner.makeTable("Harbour nights"));
  await server.stop();
  const stored = readdirSync(server.folder).map((name) => readFileSync(join(server.folder, name), "latin1"));
  assert.match(stored.join(), /\$argon2id\$/u);
  for (const secret of [owner.cookie, invitation, server.ownerLink, "paper lantern"]) {
    assert.ok(![server.log, ...stored].join().includes(secret.split(/[=/]/u).at(-1)), secret);
  }
});

test("a login goes on only to a page of this site", async (t) => {
  const server = await Server.start(t);
  await server.owner("Morgan", "lantern");
  const goals = { "/t/1": "/t/1", "//other.test": "/", "/\\other.test": "/", "http://other.test": "/", "/\t/x": "/" };
  for (const [next, goal] of Object.entries(goals)) {
    const { headers } = await server.nobody().post("/login", { name: "morgan", password: "lantern", next });
    assert.equal(headers.location, goal);
  }
});

test("the owner's link works once, and opening it uses nothing up", async (t) => {
  const server = await Server.start(t);
  const stale = server.ownerLink;
  await server.restart();
  const link = server.ownerLink;
  assert.equal(await statusOf(server.nobody().get(stale)), 422);
  for (const method of ["GET", "HEAD", "GET"]) assert.equal(await statusOf(server.nobody().request(method, link)), 200);
  assert.equal(await statusOf(server.nobody().post(link, { name: "" })), 422);
  const race = await Promise.all(["Morgan", "Sam"].map((name) => statusOf(server.nobody().post(link, { name }))));
  assert.deepEqual(race.sort(), [303, 422]);
  await server.restart();
  assert.equal(server.ownerLink, null);
  await server.stop();
  await server.start({ "owner-link": true });
  assert.match((await (await server.owner()).get("/account")).text, /Reset someone/u);
});

test("an invitation serves many until it is revoked, and opening it seats nobody", async (t) => {
  const { server, table, gm, wire } = await setTable(t);
  const link = await gm.invite(table, "spectator");
  const who = async () => (await wire.play("who")).html;
  const before = await who();
  for (const method of ["GET", "HEAD"]) {
    const { status, headers } = await server.nobody().request(method, link);
    assert.deepEqual([status, headers["set-cookie"]], [200, undefined]);
  }
  assert.equal(await who(), before);
  await server.nobody().enter(link, "Kit");
  const lee = await server.nobody().enter(link, "Lee");
  assert.equal(await statusOf(server.nobody().post(link, { name: "SAM" })), 422, "a name that is taken");
  const revoke = (await gm.get(`${table}/settings`)).text.match(/spectators, until.*?name="revoke" value="(\d+)"/u)[1];
  await gm.post(`${table}/settings`, { revoke });
  assert.equal(await statusOf(server.nobody().get(link)), 422);
  assert.equal(await statusOf(server.nobody().post(link, { name: "Max" })), 422);
  assert.equal(await statusOf(lee.get(table)), 200);
});

test("a removed player is cut off, every invitation ends, and only the GM brings them back", async (t) => {
  const { server, table, gm, sam, wire } = await setTable(t, ["add aiko", "assign Aiko=Sam"]);
  await gm.post(`${table}/settings`, { open: true });
  const [own, seen] = [await sam.listen(table), await gm.invite(table, "spectator")];
  await wire.play("unseat Sam", "ooc after the removal");
  assert.equal(await own.closed(), NO_LONGER_WELCOME);
  assert.doesNotMatch(own.frames.join(), /after the removal/u);
  assert.equal(await statusOf(sam.post("/tables/open", { table: 1 })), 422);
  assert.match((await server.nobody().post(seen, { name: "Not Sam" })).text, /has been revoked/u);
  assert.match((await sam.post(await gm.invite(table))).text, /The GM removed you/u);
  await wire.play("seat Sam");
  await (await sam.listen(table)).play("as Aiko check body");
});

test("a server that listens everywhere gives links that others can follow", async (t) => {
  for (const options of [{ lan: true }, { listen: "0.0.0.0" }]) {
    const { server, table, gm } = await setTable(t, [], options);
    const { hostname, port } = new URL(await gm.invite(table));
    const outward = Object.values(networkInterfaces()).flatMap((all) => all.filter((it) => !it.internal));
    assert.ok(outward.map((it) => it.address).includes(hostname), hostname);
    assert.equal(port, new URL(server.url).port);
    assert.doesNotMatch((await gm.get(`${table}/settings`)).text, /Only this machine/u);
  }
});

test("a reset ends the old password, logins and sockets", async (t) => {
  const { server, table, gm } = await setTable(t);
  const kit = await gm.bring(table, "Kit", "player", "old lantern");
  const wire = await kit.listen(table);
  const account = (await gm.get("/account")).text.match(/value="(\d+)">Kit/u)[1];
  const makeLink = async () => secretIn(await gm.post("/account/recovery", { account }));
  const [replaced, link] = [await makeLink(), await makeLink()];
  assert.equal(await statusOf(server.nobody().get(replaced)), 422);
  assert.equal(await statusOf(server.nobody().get(link)), 200);
  await wire.play("ooc still here");

  const again = await server.nobody().enter(link, "", "new lantern");
  assert.equal(await wire.closed(), NO_LONGER_WELCOME);
  assert.deepEqual([await kit.knock(table), await again.knock(table)], [401, 101]);
  const logIn = (password) => statusOf(server.nobody().post("/login", { name: "Kit", password }));
  assert.deepEqual([await logIn("old lantern"), await logIn("new lantern")], [422, 303]);
  assert.equal(await statusOf(server.nobody().post(link)), 422);
});

test("logging out ends one login, and a new password ends the others", async (t) => {
  const { server, table, gm } = await setTable(t);
  const home = await gm.bring(table, "Kit", "player", "lantern");
  const logIn = () => server.nobody().enter("/login", "Kit", "lantern");
  const [phone, library] = [await logIn(), await logIn()];
  const [onPhone, inLibrary, { cookie }] = [await phone.listen(table), await library.listen(table), library];
  await library.post("/logout");
  assert.equal(await inLibrary.closed(), NO_LONGER_WELCOME);
  assert.equal(await library.knock(table, { cookie }), 401);
  await onPhone.play("ooc still here");

  assert.equal(await statusOf(home.post("/account/password", { old: "wrong", new: "another" })), 422);
  assert.equal(await statusOf(home.post("/account/password", { old: "lantern", new: "another" })), 303);
  assert.equal(await onPhone.closed(), NO_LONGER_WELCOME);
  assert.deepEqual([await phone.knock(table), await home.knock(table)], [401, 101]);
});

test("no request makes the server read or write a path", async (t) => {
  const { table, gm, wire } = await setTable(t, ["add aiko"]);
  const [sheet, rules, absent, output] = Array.from({ length: 4 }, () => join(scratch(), "file.toml"));
  writeFileSync(sheet, 'name = "Canary"\nrules = "besm2"\n[stats]\nbody = 5\nmind = 5\nsoul = 5\n');
  writeFileSync(rules, "Canary, which a complaint about this file would quote\n");
  const naming = (path) => `name = "Mei"\nrules = "besm2+${path}"\n`;
  const command = (verb) => (path) => wire.give(verb + path, "the same id");
  const attempts = [
    ...["add ", "npc ", "file ", "new Mei=", "rules ", "rules/apply besm2+"].map(command),
    (path) => wire.ask("odds", `add ${path}`, "the same id"),
    (path) => gm.get(`/assets/${encodeURIComponent(path)}`),
    (path) => gm.get(`/assets/../../..${path}`),
    (path) => gm.post("/tables", { name: "Another", game: path }),
    (path) => gm.post("/tables", { name: "Another", game: "besm2", overlay: path }),
    (path) => gm.request("POST", "/builder", { json: { text: naming(path), edits: [] } }),
    (path) => gm.request("POST", "/builder", { json: { text: "", edits: [{ start: path }] } }),
    (path) => gm.request("POST", "/import", { body: naming(path) }),
    (path) => gm.request("POST", `/import?file=${encodeURIComponent(path)}`, { body: "" }),
  ];
  for (const attempt of attempts) {
    const answer = async (path) => {
      const response = { ...(await attempt(path)), headers: null };
      return JSON.stringify(response).replaceAll(basename(dirname(path)), "FOLDER");
    };
    const expected = await answer(absent);
    for (const path of [sheet, rules]) assert.equal(await answer(path), expected, String(attempt));
  }
  await gm.request("POST", "/builder/save", { json: { table: 1, revision: 0, text: naming(rules) } });
  await wire.play(`export 0=${output}`, `sheet/file Aiko=${output}`);
  assert.ok(!existsSync(output));
  assert.doesNotMatch((await gm.listen(table)).frames.join() + wire.frames.join(), /Canary/u);
});

test("with a certificate, pages and sockets use TLS and the cookie is Secure", async (t) => {
  const [certificate, key] = ["certificate.pem", "key.pem"].map((name) => join(scratch(), name));
  const request = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 1 -subj /CN=localhost";
  const files = ["-addext", "subjectAltName=IP:127.0.0.1", "-out", certificate, "-keyout", key];
  execFileSync("openssl", [...request.split(" "), ...files], { stdio: "pipe" });
  const server = await Server.start(t, { "tls-cert": certificate, "tls-key": key });
  server.certificate = readFileSync(certificate);
  assert.match(server.ownerLink, /^https:/u);
  const gm = server.nobody();
  assert.match((await gm.post(server.ownerLink, { name: "Morgan" })).headers["set-cookie"][0], /; Secure/u);
  const wire = await gm.listen(await gm.makeTable("Harbour nights"));
  await wire.play("ooc over TLS");
  assert.match(wire.log, /over TLS/u);
  await assert.rejects(fetch(server.url.replace("https", "http")));
  await assert.rejects(Server.start(t, { "tls-cert": key, "tls-key": key }), /cannot use/u);
});

for (const signal of ["SIGTERM", "SIGINT"]) {
  test(`${signal} closes the sockets and the database, and exits with 0`, async (t) => {
    const { server, table, gm, wire } = await setTable(t, ["ooc last words"]);
    assert.equal(await server.stop(signal), 0);
    assert.notEqual(await wire.closed(), NO_LONGER_WELCOME);
    assert.deepEqual(
      readdirSync(server.folder).filter((name) => name.endsWith("-wal")),
      [],
    );
    await server.start();
    assert.match((await gm.listen(table)).log, /last words/u);
  });
}
