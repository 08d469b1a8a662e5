// The lab: each tool against the command line, the editor, and what a question may not name.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";

import { PHONE, browse, button, downloaded, field, fill, lacks, link, shows, unfold } from "./support/browser.js";
import { TRIAD, scratch, setTable } from "./support/server.js";

const LESS_HEALTH = "[numbers]\nhealth_multiplier = 4\n";
const [aiko, thug] = ["aiko", "thug"].map((example) => ({ example }));

const panel = (page) => page.locator("[data-panel]:visible");
const result = (page) => panel(page).locator(".result");
const open = async (page, tool) => {
  await link(page.locator(".tools"), tool).click();
  await page.locator(".tools [aria-current]", { hasText: tool }).waitFor();
};

/** Waits until the result holds every percentage that a command prints, in the same order. */
async function agreesWith(page, command, files = {}) {
  const cwd = scratch();
  for (const [name, text] of Object.entries(files)) writeFileSync(join(cwd, name), text);
  const figures = execFileSync(TRIAD, command.split(" "), { cwd, encoding: "utf8" }).match(/\d+\.\d%/gu);
  await shows(result(page), new RegExp(figures.join("[^]*?").replaceAll(".", "\\."), "u"));
}

test("each tool gives the command line's figures", async (t) => {
  const { sam } = await setTable(t);
  const page = await browse(t, sam, "/", { viewport: PHONE });
  await link(page, "Lab").click();
  await button(page, "Solve the duel").click();
  await agreesWith(page, "duel aiko brandt");

  await fill(panel(page), { "First fighter": "Vesper", "Second fighter": "Dutch" });
  await fill(panel(page), { "Find the first fighter's best tactics": true, "Energy limit": 0 });
  await field(panel(page), "Energy limit").press("Enter");
  await agreesWith(page, "duel vesper dutch --best --energy 0");
  await shows(result(page), "under noir-haven");

  await open(page, "Encounter");
  await button(page, "Remove this fighter").first().click();
  await button(page, "Add a side").click();
  await panel(page).getByLabel("How many").last().fill("2");
  await unfold(panel(page), "How the fights");
  await fill(panel(page), { "Everyone attacks": "An enemy at random", Fights: 300, Seed: 7 });
  await button(page, "Play the encounter").click();
  const sides = ['"brandt"', '{ sheet = "thug", count = 5 }', '{ sheet = "thug", count = 2 }'];
  const brawl = sides.map((fighters) => `[[sides]]\nfighters = [${fighters}]\n`).join("");
  await agreesWith(page, "simulate brawl --fights 300 --seed 7 --targeting random", { "brawl.toml": brawl });

  await open(page, "Balance");
  await unfold(panel(page), "How the fights");
  await fill(panel(page), { Find: "Its points", "Number of foes": 3, Fights: 200, Seed: 7 });
  await button(page, "Find the balance").click();
  await agreesWith(page, "balance aiko brandt --foe thug --by points --count 3 --fights 200 --seed 7");
  await result(page).getByRole("img").waitFor();

  await open(page, "Compare");
  await button(page, "Compare the rules").click();
  await agreesWith(page, "compare besm2 +gritty");
  assert.equal(await result(page).getByRole("img").count(), 7);
});

test("fighters come from one's own seats, and from pasted sheets, whose text stays text", async (t) => {
  const { sam, table } = await setTable(t, ["add aiko", "assign Aiko=Sam", "npc/hidden thug as Lookout"]);
  const page = await browse(t, sam, `${table}/characters`);
  await link(page, "Lab").click();
  await shows(field(page, "First fighter").locator("[label='Harbour nights'] option"), /^Aiko$/u);
  assert.doesNotMatch(await page.content(), /Lookout/u);

  await button(page, "Paste a sheet for Second fighter").click();
  await fill(page, { "The sheet's text": "name = 'Mei'\nstats = {" });
  await button(page, "Use this sheet").click();
  await shows(page.locator("#paste .problem"), "Sheet:2");
  const buffer = Buffer.from("name = '<i>Mei'\nstats = { body = 12, mind = 12, soul = 12 }");
  await page.locator("#paste [type=file]").setInputFiles({ name: "mei.toml", mimeType: "text/plain", buffer });
  await button(page, "Solve the duel").click();
  await shows(result(page), "Aiko (75 Health) against <i>Mei (120 Health)");
  await shows(result(page).locator(".caution"), "played as written");
  await page.reload();
  await fill(page, { "First fighter": "<i>Mei" });
});

test("house rules are checked as they are typed, tried, downloaded, and applied", async (t) => {
  const { gm, wire } = await setTable(t, ["add aiko"]);
  const page = await browse(t, gm, "/lab?table=1#rules");
  const [editor, findings] = [page.getByLabel("Your house rules"), page.locator("#findings")];
  for (const sample of await page.locator("#samples button").all()) {
    await sample.click();
    await shows(findings, /^No mistakes, as besm2\+house\.$/u);
    await editor.fill("");
    await lacks(findings, "No mistakes");
  }

  await editor.fill('# 美咲 😀\n[derived]\nenergy = "(mind + suol) * 5"\n');
  await shows(findings, /Line 3.*suol.*Did you mean soul/u);
  await shows(page.locator("#lines > :nth-child(3) mark"), /^"\(mind \+ suol\) \* 5"$/u);
  await button(page, "Line 3").click();
  await page.keyboard.type('"mind * 5"');
  await shows(findings, "No mistakes");

  await editor.fill(LESS_HEALTH);
  await page.reload();
  assert.deepEqual(await downloaded(button(page, "Download")), { name: "house.toml", text: LESS_HEALTH });
  assert.match((await downloaded(button(page, "Download with the whole game"))).text, /health_multiplier = 4/u);
  const titles = { Duel: "(62 Health)", Encounter: "under besm2+house", Compare: "besm2+house against besm2" };
  for (const [tool, title] of Object.entries(titles)) {
    await button(page, tool).click();
    await shows(result(page), title);
    await open(page, "House rules");
  }

  const playing = async () => JSON.stringify(await wire.play("rules"));
  await button(page, "Preview").click();
  await shows(page.locator("#changes"), "Health 75 to 62");
  assert.match(await playing(), /plays besm2\./u);
  await button(page, "Apply to Harbour nights").click();
  await shows(page.locator("#changes"), "now plays besm2+house");
  assert.match(await playing(), /plays besm2\+house\./u);
  await wire.play("undo");
  assert.match(await playing(), /plays besm2\./u);
});

test("a preview changes nothing at an empty table, and a whole game can be applied", async (t) => {
  const { gm, wire } = await setTable(t);
  const json = { table: 1, house: "name = 'ours'\nextends = 'dx-d6'", rules: { base: { game: "besm2" } } };
  assert.match((await gm.request("POST", "/lab/rules/apply", { json })).text, /from besm2 to ours affects 0 sheets/u);
  assert.match(JSON.stringify(await wire.play("rules")), /plays besm2\./u);
  await gm.request("POST", "/lab/rules/apply", { json: { ...json, confirmed: true } });
  assert.match(JSON.stringify(await wire.play("rules")), /plays ours\./u);
});

test("a long job shows progress, and stopping it frees the lab", async (t) => {
  const { gm } = await setTable(t, [], { "lab-seconds": 600 });
  const page = await browse(t, gm, "/lab#encounter");
  await unfold(panel(page), "How the fights");
  await fill(panel(page), { Fights: 1e12 });
  await button(page, "Play the encounter").click();
  await shows(panel(page).locator(".working"), /[\d,]+ of 1,000,000,000,000 fights.*[1-9] s/u);
  await open(page, "Duel");
  await button(page, "Solve the duel").click();
  await shows(panel(page).locator(".working"), "Waiting for another question");
  await open(page, "Encounter");
  await button(page, "Stop").click();
  await fill(panel(page), { Fights: 10 });
  await button(page, "Play the encounter").click();
  await shows(result(page), "10 fights in");
});

test("a question is refused with its reason, or cut short with its result so far", async (t) => {
  const { sam } = await setTable(t, ["npc/hidden thug as Lookout"], { "lab-seconds": 4, "upload-size": 4 });
  const file = join(scratch(), "rules.toml");
  writeFileSync(file, LESS_HEALTH);
  const duel = (more) => ({ first: aiko, second: thug, rules: {}, ...more });
  const side = (count) => ({ fighters: [{ fighter: thug, count }] });
  const unread = /files cannot be named here/u;
  const cases = [
    ["duel", duel({ rules: { base: { game: `besm2+${file}` } } }), unread],
    ["duel", duel({ rules: { overlays: [file] } }), unread],
    ["duel", duel({ rules: { house: true } }), unread, `extends = 'besm2+${file}'`],
    ["duel", duel({ first: { text: `rules = 'besm2+${file}'\nstats.body = 1` } }), unread],
    ["duel", duel({ first: { example: file } }), /no example/u],
    ["duel", duel({ first: { table: 1, name: "Lookout" } }), /no character of that name/u],
    ["duel", duel({ first: { example: "sedan" } }), /is a vehicle/u],
    ["duel", duel({ rules: { house: true } }), /no house rules yet/u],
    ["duel", duel({ rules: { house: true } }), /house\.toml:1/u, "numbres.x = 1"],
    ["duel", duel(), /limit of 4 KiB/u, "#".repeat(5000)],
    ["encounter", { sides: [side(1)], rules: {} }, /from 2 to 6 sides/u],
    ["encounter", { sides: [side(1), side(0)], rules: {} }, /at least one fighter/u],
    ["encounter", { sides: [side(1), side(65_535)], rules: {} }, /over the limit of 1000/u],
    ["encounter", { sides: [side(1), side(1)], rules: {}, play: { fights: 1e12 } }, /time limit after [\d,]+ of/u],
    ["balance", { party: side(1), foe: thug, by: "count", percent: 100, rules: {} }, /below 100%/u],
    ["compare", { sets: [] }, /from 2 to 6 sets/u],
  ];
  for (const [tool, question, wanted, house = ""] of cases) {
    const { text } = await sam.request("POST", `/lab/${tool}`, { json: { question, house, tables: [1] } });
    assert.match(text, wanted);
  }
});
