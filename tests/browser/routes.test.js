// Every route against every role.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";

import { secretIn } from "./support/client.js";
import { ROOT, Server } from "./support/server.js";

const ROLES = ["nobody", "stranger", "spectator", "player", "removed", "gm", "owner"];
const [TABLE, FORGETFUL] = [2, 2];
const TABLE_NAME = "The drowned bell";
const TABLE_SECRETS = new RegExp(`${TABLE_NAME}|grandmother|getaway`, "u");

const anyone = (status) => Object.fromEntries(ROLES.map((role) => [role, status]));
const loggedIn = (status) => ({ ...anyone(status), nobody: 401 });
/** Owning the server gives no seat at someone else's table. */
const seated = (status) => ({ ...loggedIn(404), spectator: status, player: status, gm: status });

const sheet = (name) => `name = "${name}"\nrules = "besm2"\n[stats]\nbody = 5\nmind = 5\nsoul = 5\n`;
const editing = { text: "", edits: [] };
const saving = (name, more) => ({ json: { table: TABLE, revision: 0, text: sheet(name), ...more } });
const [thug, besm2] = [{ example: "thug" }, { base: { game: "besm2" } }];
const thugs = { fighters: [{ fighter: thug, count: 1 }] };
const asking = (question, tables = []) => ({ json: { question: { rules: besm2, ...question }, tables } });
const duel = (first, tables) => asking({ first, second: thug }, tables);
const writing = { house: "numbers.health_multiplier = 4", rules: besm2 };

/**
 * Each case is a route, the status for each role, and a function from the world and the role to the rest of the request.
 * They run in order, so those that let people in or out come last.
 */
const CASES = [
  ["GET /", anyone(200)],
  ["GET /health", anyone(200)],
  ["GET /assets/{name}", anyone(200), () => ({ path: "/assets/base.css" })],
  ["GET /account", loggedIn(200)],
  ["POST /account/discord", loggedIn(200)],
  ["POST /account/recovery", { ...loggedIn(403), owner: 200 }, () => ({ form: { account: FORGETFUL } })],
  ["GET /t/{table}", seated(200)],
  ["GET /t/{table}/live", seated(101), () => ({ isSocket: true })],
  ["GET /t/{table}/sheet", seated(200), () => ({ path: `/t/${TABLE}/sheet?name=Mei` })],
  ["GET /t/{table}/characters", seated(200)],
  ["GET /t/{table}/settings", seated(200)],
  ["POST /t/{table}/settings", { ...seated(403), gm: 200 }, () => ({ form: { invite: "player" } })],
  ["POST /t/{table}/settings", { ...seated(403), gm: 422 }, () => ({ form: { invite: "gm" } })],
  ["POST /t/{table}/settings", { ...seated(403), gm: 422 }, () => ({ form: { revoke: 1 } })],
  ["POST /t/{table}/settings", { ...seated(403), gm: 303 }, () => ({ form: { open: false } })],
  ["GET /builder", loggedIn(200)],
  ["GET /builder", seated(200), () => ({ path: `/builder?table=${TABLE}` })],
  ["GET /builder", { ...seated(200), spectator: 422 }, () => ({ path: `/builder?table=${TABLE}&name=Aiko` })],
  ["GET /builder", { ...seated(422), gm: 200 }, () => ({ path: `/builder?table=${TABLE}&name=Brandt` })],
  ["POST /builder", loggedIn(200), () => ({ json: editing })],
  ["POST /builder", seated(200), () => ({ json: { ...editing, table: TABLE } })],
  ["POST /builder/save", { ...seated(200), spectator: 422 }, (_, role) => saving(`Of the ${role}`)],
  ["POST /builder/save", { ...seated(422), gm: 200 }, () => saving("Guard", { npc: true })],
  ["POST /builder/save", { ...seated(422), gm: 200 }, () => saving("Brandt", { name: "Brandt", revision: 1 })],
  ["POST /print", loggedIn(200), () => ({ json: { text: sheet("Mei"), format: "text" } })],
  ["POST /print", seated(200), () => ({ json: { table: TABLE, text: sheet("Mei"), format: "text" } })],
  ["GET /t/{table}/print", { ...seated(200), spectator: 422 }, () => ({ path: `/t/${TABLE}/print?format=text` })],
  ["GET /t/{table}/print", { ...seated(422), gm: 200 }, () => ({ path: `/t/${TABLE}/print?format=text&name=Brandt` })],
  ["POST /text", loggedIn(200), () => ({ body: "text" })],
  ["GET /import", loggedIn(200)],
  ["GET /import", seated(200), () => ({ path: `/import?table=${TABLE}` })],
  ["POST /import", loggedIn(200), () => ({ body: "Mei\nBody 5, Mind 7, Soul 6" })],
  ["POST /import", seated(200), () => ({ path: `/import?table=${TABLE}`, body: "Mei\nBody 5, Mind 7, Soul 6" })],
  ["GET /lab", loggedIn(200)],
  ["GET /lab", seated(200), () => ({ path: `/lab?table=${TABLE}` })],
  ["POST /lab/duel", loggedIn(200), () => duel(thug, [])],
  ["POST /lab/duel", loggedIn(404), () => duel({ table: TABLE, name: "Aiko" }, [])],
  ["POST /lab/duel", { ...seated(200), spectator: 422 }, () => duel({ table: TABLE, name: "Aiko" }, [TABLE])],
  ["POST /lab/duel", { ...seated(422), gm: 200 }, () => duel({ table: TABLE, name: "Brandt" }, [TABLE])],
  ["POST /lab/encounter", loggedIn(200), () => asking({ sides: [thugs, thugs], play: { fights: 1 } })],
  [
    "POST /lab/balance",
    loggedIn(200),
    () => asking({ party: thugs, foe: thug, by: "count", percent: 50, play: { fights: 1 } }),
  ],
  ["POST /lab/compare", seated(200), () => asking({ sets: [besm2, { base: { table: TABLE } }] }, [TABLE])],
  ["GET /lab/progress", loggedIn(200)],
  ["POST /lab/sheet", loggedIn(200), () => ({ json: { text: sheet("Mei") } })],
  ["POST /lab/rules/check", loggedIn(200), () => ({ json: writing })],
  ["POST /lab/rules/merged", loggedIn(200), () => ({ json: writing })],
  ["POST /lab/rules/merged", loggedIn(404), () => ({ json: { ...writing, rules: { base: { table: TABLE } } } })],
  ["POST /lab/rules/apply", { ...seated(403), gm: 200 }, () => ({ json: { ...writing, table: TABLE } })],
  [
    "POST /lab/rules/apply",
    { ...seated(403), gm: 200 },
    () => ({ json: { ...writing, table: TABLE, confirmed: true } }),
  ],
  ["POST /tables/open", loggedIn(404), () => ({ form: { table: TABLE } })],
  ["POST /tables", loggedIn(303), () => ({ form: { name: "Another", game: "besm2" } })],
  ["POST /tables/demo", loggedIn(303)],
  ["GET /join/{code}", anyone(422), () => ({ path: "/join/unknown" })],
  ["POST /join/{code}", anyone(422), () => ({ path: "/join/unknown", form: { name: "Newcomer" } })],
  ["GET /join/{code}", anyone(200), (world) => ({ path: world.elsewhere })],
  ["GET /welcome/{secret}", anyone(422), (world) => ({ path: world.invitation.replace("join", "welcome") })],
  ["POST /welcome/{secret}", anyone(422), (world) => ({ path: world.invitation.replace("join", "welcome") })],
  ["GET /welcome/{secret}", anyone(200), async (world) => ({ path: await world.resetLink() })],
  ["POST /account/password", loggedIn(303), () => ({ form: { new: "lantern" } })],
  ["POST /signup", anyone(403), () => ({ form: { name: "Newcomer" } })],
  ["POST /login", anyone(422), () => ({ form: { name: "gm", password: "wrong" } })],
  [
    "POST /join/{code}",
    { ...anyone(303), removed: 422 },
    (world) => ({ path: world.invitation, form: { name: "Lee" } }),
  ],
  ["POST /logout", loggedIn(303)],
  ["POST /login", anyone(303), (_, role) => ({ form: { name: role === "nobody" ? "gm" : role, password: "lantern" } })],
  ["POST /welcome/{secret}", anyone(303), async (world) => ({ path: await world.resetLink() })],
];

/** Everyone is named after their role. The owner's own table is the first, and brings the outsiders in. */
async function makeWorld(t) {
  const server = await Server.start(t, { "logins-a-minute": 100 });
  const owner = await server.owner("owner");
  const elsewhere = await owner.invite(await owner.makeTable("Elsewhere"));
  const enter = (link, name) => server.nobody().enter(link, name);
  await enter(elsewhere, "forgetful");
  const [stranger, gm] = [await enter(elsewhere, "stranger"), await enter(elsewhere, "gm")];
  const table = await gm.makeTable(TABLE_NAME);
  const [player, removed] = [await gm.bring(table, "player"), await gm.bring(table, "removed")];
  const spectator = await gm.bring(table, "spectator", "spectator");
  await (await gm.listen(table)).play("add aiko", "add brandt", "assign Aiko=player", "unseat removed");
  const invitation = await gm.invite(table);
  const resetLink = async () => secretIn(await owner.post("/account/recovery", { account: FORGETFUL }));
  return { server, people: { stranger, spectator, player, removed, gm, owner }, elsewhere, invitation, resetLink };
}

test("the cases name every route, and no other", () => {
  const source = readFileSync(join(ROOT, "crates/triad-server/src/web/mod.rs"), "utf8");
  const router = source.slice(source.indexOf("Router::new()"), source.indexOf(".fallback("));
  assert.doesNotMatch(router, /\.(nest|merge|route_service|nest_service)\(|\b(any|on)\(/u);
  const routes = router
    .split(".route(")
    .slice(1)
    .flatMap((route) => {
      const methods = [...route.matchAll(/\b(get|post|put|patch|delete)\(/gu)];
      return methods.map(([, method]) => `${method.toUpperCase()} ${route.match(/"(.*?)"/u)[1]}`);
    });
  assert.deepEqual(new Set(CASES.map(([route]) => route)), new Set(routes));
});

test("each route answers each role as it should", async (t) => {
  const world = await makeWorld(t);
  for (const [route, expected, describe] of CASES) {
    const [method, pattern] = route.split(" ");
    const statuses = {};
    for (const role of ROLES) {
      const client = world.people[role] ?? world.server.nobody();
      const described = { path: pattern.replace("{table}", TABLE), ...(await describe?.(world, role)) };
      const { path, isSocket, ...contents } = described;
      if (method === "POST" && Object.keys(contents).length === 0) contents.form = {};
      const response = isSocket
        ? { status: await client.knock(`/t/${TABLE}`), text: "" }
        : await client.request(method, path, contents);
      statuses[role] = response.status;
      if (seated(200)[role] !== 200) assert.doesNotMatch(response.text, TABLE_SECRETS, `${route} as ${role}`);
    }
    assert.deepEqual(statuses, expected, `${route} ${describe ?? ""} gave ${JSON.stringify(statuses)}`);
  }
});

test("a table that one is not at looks like one that does not exist", async (t) => {
  const { stranger, removed } = (await makeWorld(t)).people;
  for (const client of [stranger, removed]) {
    const [real, unreal] = [await client.get(`/t/${TABLE}`), await client.get("/t/99")];
    assert.deepEqual([real.status, real.text], [unreal.status, unreal.text]);
  }
});

test("the socket obeys each role only as far as it may go", async (t) => {
  const { people } = await makeWorld(t);
  const commands = {
    "ooc hello": ["spectator", "player", "gm"],
    "roll 2d6": ["player", "gm"],
    "as Aiko check body": ["player", "gm"],
    "as Brandt check body": ["gm"],
    "damage Aiko=1": ["gm"],
    "seat spectator=gm": ["gm"],
  };
  const wires = [];
  for (const role of ["spectator", "player", "gm"]) wires.push([role, await people[role].listen(`/t/${TABLE}`)]);
  const [, gmWire] = wires.at(-1);
  const { odds } = await gmWire.ask("odds", "damage Aiko=1");
  assert.match(odds.html, /would change the table/u);
  for (const [command, allowed] of Object.entries(commands)) {
    for (const [role, wire] of wires) {
      assert.equal("done" in (await wire.give(command)), allowed.includes(role), `${command} as ${role}`);
    }
  }
  await gmWire.settle();
  assert.match(gmWire.panels.board, /74\/75/u);
});
