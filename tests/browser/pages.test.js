// Every page is accessible, fits a phone, and is light.

import assert from "node:assert/strict";
import { test } from "node:test";

import axe from "axe-core";

import { DESKTOP, PHONE, browse, button, fill, link, ready, shows, visit } from "./support/browser.js";
import { Server, setTable } from "./support/server.js";

const MOST_BYTES = 150_000;
const COLOUR_RULES = ["color-contrast", "link-in-text-block"];
const LONG_NAME = "Wolfeschlegelsteinhausenbergerdorff".padEnd(58, "f");

/** Everything that a page can be showing: each tone of the log, a question, a call, a submission and long words. */
async function makeWorld(t) {
  const opening = ["add aiko", "add ysolde", "npc thug=2", "npc/hidden thug as Lookout", `npc thug as ${LONG_NAME}`];
  const { server, table, gm, sam, wire } = await setTable(t, [...opening, "assign Aiko=Sam", "award party=2"]);
  const lee = await gm.bring(table, LONG_NAME, "spectator");
  await (await sam.listen(table)).play("new Mei=rin", "submit Mei", `as Aiko say ${LONG_NAME.repeat(3)}`);
  await wire.play("scene The docks", "fight Aiko, Thugs dice 6,1,1", "as Thug 1 attack/force Aiko dice 1,1");
  await wire.play("as Ysolde check body dice 6,6", "damage Thug 2=50", "damage Aiko=3", "undo", "call mind");
  return { server, table, gm, sam, lee, wire, nobody: server.nobody(), invitation: await gm.invite(table) };
}

const pressing = (name) => (page) => button(page, name).click();

const asking = (tool, question) => async (page) => {
  await link(page.locator(".tools"), tool).click();
  await button(page, question).click();
  await shows(page.locator("[data-panel]:visible .result"), /\d\.\d%/u);
};

/** Each is a name, who looks, where, and what they do there first. */
const SIGHTS = [
  ["the login", "nobody", () => "/"],
  ["a page that is not there", "nobody", () => "/nowhere"],
  ["an invitation", "nobody", (world) => world.invitation],
  ["one's tables", "gm", () => "/"],
  ["the owner's account", "gm", () => "/account", pressing("Make a reset link")],
  ["a long-named account", "lee", () => "/account"],
  ["the GM's table", "gm", ({ table }) => table],
  ["the GM's tools", "gm", ({ table }) => table, (page) => page.locator("[data-show=gm]").click()],
  ["a player's table", "sam", ({ table }) => table, (page) => shows(page.locator("#actions output"), "%")],
  ["a command's hints", "sam", ({ table }) => table, (page) => typeIn(page)],
  ["a spectator's board", "lee", ({ table }) => table, pressing("Fighters")],
  ["a sheet", "sam", ({ table }) => `${table}/sheet?name=Aiko`],
  ["the characters", "gm", ({ table }) => `${table}/characters`],
  ["the settings", "gm", ({ table }) => `${table}/settings`, pressing("Invite players")],
  ["the builder", "sam", () => "/builder", (page) => searchIn(page)],
  ["a mecha in the builder", "sam", () => "/builder?table=1&name=Mei"],
  ["an import", "gm", () => "/import?table=1", (page) => paste(page)],
  ["a duel", "sam", () => "/lab", asking("Duel", "Solve the duel")],
  ["an encounter", "sam", () => "/lab", asking("Encounter", "Play the encounter")],
  ["a balance", "sam", () => "/lab", asking("Balance", "Find the balance")],
  ["a comparison", "sam", () => "/lab", asking("Compare", "Compare the rules")],
  ["the house rules", "gm", () => "/lab?table=1#rules", (page) => misspell(page)],
];

async function typeIn(page) {
  await page.locator("#typed").fill("/attack ");
  await page.locator("#hints button").first().waitFor();
}

async function searchIn(page) {
  await fill(page, { Body: 40 });
  await page.getByLabel("Add an attribute").fill("combat");
  await page.locator(".offers").waitFor();
}

async function misspell(page) {
  await page.getByLabel("Your house rules").fill('[derived]\nenergy = "suol * 5"\n');
  await shows(page.locator("#findings"), "Did you mean");
}

async function paste(page) {
  await fill(page, { "Stat blocks": "Mei\nBody 5, Mind 7, Soul 6\nACV 9\nAttributes: Combat Mastery 1, Moon Magic 2" });
  await button(page, "Read it").click();
  await page.locator("#found section").waitFor();
}

function seriousFaults(options) {
  const describe = ({ id, nodes }) => `${id}: ${nodes[0].html} ${nodes[0].failureSummary}`;
  return globalThis.axe
    .run({ resultTypes: ["violations"], preload: false, ...options })
    .then(({ violations }) =>
      violations.filter(({ impact }) => ["serious", "critical"].includes(impact)).map(describe),
    );
}

/** The page itself, and the panes that scroll within it. */
function sidewaysScrollers() {
  const panes = [document.documentElement, ...document.querySelectorAll(".pane, #log, #turn, aside")];
  return panes
    .filter((it) => it.scrollWidth > it.clientWidth + 1)
    .map((it) => `${it.ariaLabel ?? it.tagName} scrolls sideways`);
}

/** Looks at a page with every fold open, at both sizes and in both schemes. */
async function faultsOf(page) {
  await page.evaluate(axe.source);
  await page.evaluate(() => document.querySelectorAll("details").forEach((fold) => (fold.open = true)));
  const faults = [];
  for (const viewport of [PHONE, DESKTOP]) {
    await page.setViewportSize(viewport);
    const found = await page.evaluate(sidewaysScrollers);
    // A scheme changes nothing but colours.
    for (const [colorScheme, options] of Object.entries({ light: {}, dark: { runOnly: COLOUR_RULES } })) {
      await page.emulateMedia({ colorScheme });
      found.push(...(await page.evaluate(seriousFaults, options)).map((fault) => `${colorScheme}, ${fault}`));
    }
    faults.push(...found.map((fault) => `${viewport.width} px, ${fault}`));
  }
  return faults;
}

/** Opens a page with nothing cached, and counts what it is sent until it is drawn, over its socket too. */
async function weigh(page, path) {
  const sizes = [];
  page.on("response", (response) =>
    sizes.push(
      response.body().then(
        (body) => body.length,
        () => 0,
      ),
    ),
  );
  page.on("websocket", (socket) => socket.on("framereceived", ({ payload }) => sizes.push(Buffer.byteLength(payload))));
  await visit(page, path);
  return (await Promise.all(sizes)).reduce((sum, size) => sum + size);
}

async function inspect(t, client, path, prepare) {
  const page = await browse(t, client, null, { viewport: PHONE });
  const bytes = await weigh(page, path);
  await prepare?.(page);
  await page.waitForLoadState();
  await ready(page);
  assert.deepEqual(await faultsOf(page), []);
  assert.ok(bytes < MOST_BYTES, `${bytes} bytes`);
}

test("each page has no serious fault, does not scroll sideways, and is under 150 KB", async (t) => {
  const fresh = await Server.start(t);
  await t.test("the owner's link", (t) => inspect(t, fresh.nobody(), fresh.ownerLink));
  const world = await makeWorld(t);
  for (const [name, person, path, prepare] of SIGHTS) {
    await t.test(name, (t) => inspect(t, world[person], path(world), prepare));
  }
  await world.wire.play("ask Aiko=on", "as Thug 1 attack/force Aiko dice 1,2");
  await t.test("a question", (t) => inspect(t, world.sam, world.table));
});
