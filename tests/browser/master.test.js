// Each of the GM's controls, and those of the characters and settings pages.

import assert from "node:assert/strict";
import { test } from "node:test";

import {
  browse,
  button,
  downloaded,
  field,
  fighter,
  fill,
  lacks,
  link,
  ready,
  shows,
  unfold,
} from "./support/browser.js";
import { setTable } from "./support/server.js";
import { actAs, health, log, press, submit } from "./support/table.js";

async function mastering(t, opening) {
  const world = await setTable(t, opening);
  const page = await browse(t, world.gm, world.table);
  await page.locator("[data-show=gm]").click();
  return { ...world, page };
}

test("the tools for one character", async (t) => {
  const { page, sam, table } = await mastering(t, ["add aiko", "npc thug", "fight dice 6,1"]);
  const [thug, seen] = [fighter(page, "Thug"), await sam.listen(table)];
  const samSees = async (pattern) => {
    await seen.settle();
    return pattern.test(seen.panels.board);
  };
  await actAs(page, "Thug");
  await submit(page, "damage", { Damage: 12 }, "Deal", "33 of 45");
  await submit(page, "heal", { Healing: 5 }, "Heal", "38 of 45");
  for (const [name, pattern, isSeen] of [
    ["Show numbers", /38\/45/u, true],
    ["Hide numbers", /38\/45/u, false],
    ["Hide", /Thug/u, false],
    ["Reveal", /Thug/u, true],
  ]) {
    await press(page, name, "Thug");
    assert.equal(await samSees(pattern), isSeen, name);
  }
  await press(page, "Play by itself", "Thug");
  await shows(thug, "automatic");
  await press(page, "Play by hand", "Thug");
  await lacks(thug, "automatic");
  await press(page, "File in library", /library/u);

  const effect = { Effect: "Poison", Rounds: 3, "Hurt a round": 2, Armour: -1, Damage: 4, Attacks: "1 harder" };
  await submit(page, "effect", { ...effect, Defences: "2 easier", Checks: "3 harder" }, "Add", /Poison.*3 rounds/su);
  await shows(thug, "Poison");
  await press(page, "End Poison", "Poison");
  await lacks(thug, "Poison");
  await submit(page, "effect", { Effect: "Cursed" }, "Add", "Cursed");

  await submit(page, "set", { Value: "health", To: 20 }, "Set", "20");
  await shows(health(page, "Thug"), "20/45");
  await submit(page, "side", { Side: "Rebels" }, "Move", "Rebels");
  await submit(page, "give", { "Weapon or item": "Heavy Pistol" }, "Give", "Heavy Pistol");
  await submit(page, "accident", { "Accident rating": 5 }, "Roll", /Thug/u);
  await submit(page, "join", { Initiative: 30 }, "Set", "30");
  await shows(thug.locator(".initiative"), "30");
  await submit(page, "assign", { "Played by": "Sam" }, "Assign", "Sam now plays Thug");
  await submit(page, "set", { Value: "name", To: "Boss" }, "Set", "Boss");
  await actAs(page, "Boss");
  await press(page, "Remove", "Boss");
  await lacks(page.locator("#board"), "Boss");
});

test("the tools for the whole table", async (t) => {
  const { page, wire } = await mastering(t, ["add aiko", "add ysolde", "assign Aiko, Ysolde=Sam", "damage Aiko=30"]);
  const group = { Sheet: "thug", "How many": 2, "Call them": "Guard", Hidden: true, "Half Health": true };
  await submit(page, "npc", group, "Bring in", "Guard 2");
  await shows(fighter(page, "Guard 2"), /2[23]\/2[23].*hidden/su);
  const random = { Name: "Bandit", Points: 20, "Plays itself": true, Ally: true };
  await submit(page, "random-npc", random, "Make at random", "Bandit");
  await shows(fighter(page, "Bandit"), /Party.*automatic/su);
  await submit(page, "npc", { Sheet: "thug" }, "Bring in", "Enter Thug");

  await submit(page, "call", { Stat: "mind", Skill: "Stealth", Difficulty: "difficult" }, "Call", /mind/iu);
  await press(page, "Roll for Aiko", /Mind 5/u);
  await press(page, "Drop it", "no longer needs");
  await lacks(page.locator("#turn"), "calls for");
  await submit(page, "call", { Rolled: "Blind" }, "Call", /Aiko.*rolled/su);
  await submit(
    page,
    "award",
    { To: "Aiko", Points: 2, For: "the gate" },
    "Award",
    /Aiko.*2 Character Points.*the gate/su,
  );
  await submit(page, "award", { Points: 3, Pool: "skill" }, "Award", /3 Skill Points/u);
  await submit(page, "scene", { "New scene": "The docks" }, "Open", "The docks");
  await shows(page.locator("#turn"), "The docks");
  await submit(page, "rest", { "Rest for": 2, Unit: "hours", "Stays active": true }, "Rest", /2 hours/u);
  await submit(page, "rest", { "Rest for": 1, "Care by": "Ysolde" }, "Rest", /1 day/u);
  await lacks(health(page, "Aiko"), "45/75");
  await wire.play(
    "add rin",
    "as Rin deploy Kestrel",
    "as Rin board Kestrel",
    "as Rin attack Thug with Rail Gun dice 6,6",
  );
  await press(page, "Reload everyone", "Rin has reloaded");
  await wire.play("rerolls Aiko=auto", "as Aiko check body dice 6,6");
  await press(page, "Refresh re-rolls", "Aiko has every re-roll back");

  await press(page, "Start a fight", "Round 1");
  await submit(page, "pin", { "Pin to the order": "Burning roof", At: 8 }, "Pin", "Burning roof");
  await press(page, "Unpin", "Burning roof");
  await lacks(page.locator("#board"), "Burning roof");
  await press(page, "The fight's odds", /Party.*%/su);
  await press(page, "Next turn", /turn/u);
  await press(page, "End the fight", /fight/u);
  await shows(page.locator("#turn"), "The docks");
});

test("the GM may attack out of turn, and purge a post", async (t) => {
  const { page, wire } = await mastering(t, ["add aiko", "npc thug", "fight dice 6,1"]);
  await button(page, "Act").click();
  await actAs(page, "Thug");
  await submit(page, "attack", { "Extra damage": 3 }, "Attack", "Thug attacks Aiko");
  await wire.play("ooc a slip");
  await page.locator(".passage", { hasText: "a slip" }).hover();
  await button(page, "Purge this post").click();
  await lacks(log(page), "a slip");
});

test("the characters page, and each way to answer a submission", async (t) => {
  const { table, gm, sam, wire } = await setTable(t);
  const [own, page] = [await browse(t, sam, `${table}/characters`), await browse(t, gm, `${table}/characters`)];
  await submit(own, "at-random", { Name: "Taro" }, "Make at random", "Taro");
  await press(own, "Remove", "Taro");
  await lacks(own.locator("#characters"), "Taro");
  await submit(own, "from-example", { Name: "Mei", "A copy of": "brandt" }, "Copy the example", "Mei");
  await press(own, "Submit to the GM", "submitted");
  await press(page, "Show changes", /Gun Bunny/u);
  await submit(page, "return", { Note: "Too many guns" }, "Send back", "Too many guns");
  await shows(own.locator("#characters"), "sent this back: Too many guns");

  await (await sam.listen(table)).play("set Mei/body=12");
  await press(own, "Submit to the GM", "submitted");
  await button(page, "Approve").click();
  await shows(page.locator("#problem"), /points|legal|rule/iu);
  await press(page, "Approve, legal or not", "approves Mei");
  assert.match((await wire.play("sheet Mei")).html, /12/u);
  await link(own, "Edit Mei").click();
  assert.equal(await field(own, "Body").inputValue(), "12");
});

test("the settings page changes people, and their open pages follow", async (t) => {
  const { table, gm, sam } = await setTable(t, ["add aiko", "assign Aiko=Sam"]);
  const [page, own] = [await browse(t, gm, `${table}/settings`), await browse(t, sam, table)];
  await press(page, "Allow real dice", "Sam");
  await shows(own.locator("#dice"), "Real dice");
  await press(page, "No real dice", "Sam");
  await lacks(own.locator("#dice"), "Real dice");
  await press(page, "Make spectator", "spectator");
  await shows(own.locator("#actions"), "You are watching");
  await shows(own.locator("#mode"), /^OOC/u);
  await press(page, "Make GM", "GM");
  await own.locator("[data-show=gm]").click();
  await submit(own, "damage", { Damage: 5 }, "Deal", "70 of 75");
  await press(page, "Make player", "player");
  await link(own, "Sheet").waitFor();
  await press(page, "Remove", "Sam");
  await shows(own.locator("main"), "you are not at it");
});

test("the settings page invites, revokes and opens the table", async (t) => {
  const { server, table, gm, sam } = await setTable(t);
  const page = await browse(t, gm, `${table}/settings`, { permissions: ["clipboard-read"] });
  await button(page, "Invite spectators").click();
  await button(page, "Copy").click();
  const invitation = await page.evaluate(() => navigator.clipboard.readText());
  assert.match((await server.nobody().get(invitation)).text, /as a spectator/u);
  await button(page.locator("li", { hasText: "for spectators" }), "Revoke").click();
  await lacks(page.locator("main"), "for spectators");
  assert.equal((await server.nobody().get(invitation)).status, 422);

  const stranger = await sam.bring(await sam.makeTable("Elsewhere"), "Kit");
  await button(page, "Open to anyone with an account").click();
  await button(page, "Close the table to walk-ins").waitFor();
  const own = await browse(t, stranger, "/");
  await button(own, "Join Harbour nights").click();
  await shows(page.locator("#people"), "Kit");
  await button(page, "Close the table to walk-ins").click();
  await button(page, "Open to anyone with an account").waitFor();
});

test("the settings page changes the rules, and exports scenes", async (t) => {
  const { table, gm } = await setTable(t, ["add aiko", "scene The docks", "ooc fog rolls in", "roll/gm 1d6+7000"]);
  const page = await browse(t, gm, `${table}/settings`);
  await submit(page, "rules", { gritty: true }, "Show whom it affects", /Aiko/u);
  await shows(page.locator("#game"), "plays besm2.");
  await press(page, "Change the rules", "besm2+gritty");
  await shows(page.locator("#game"), "plays besm2+gritty.");
  for (const rule of ["2 harder", "forbidden", "free"]) {
    await submit(page, "untrained", { "Untrained skills are": rule }, "Set", /ntrained/u);
  }

  const asPage = await downloaded(button(page, "Download"));
  assert.match(asPage.name, /\.html$/u);
  assert.match(asPage.text, /<html.*fog rolls in/su);
  assert.doesNotMatch(asPage.text, /700\d/u);
  await ready(page);
  await fill(page.locator("#export"), { As: "Markdown", "With what only I saw": true });
  const asText = await downloaded(button(page, "Download"));
  assert.match(asText.name, /\.md$/u);
  assert.match(asText.text, /fog rolls in.*700\d/su);
});

test("the demo, the account page and logging in again", async (t) => {
  const { gm } = await setTable(t);
  const page = await browse(t, gm, "/");
  await fill(page, { "Its name": "Noir", Game: "dx-d10" });
  await unfold(page, "House rules");
  await fill(page, { "no-energy": true });
  await button(page, "Start the table").click();
  await link(page, "Triad: your tables").click();
  await shows(page.locator(".tiles"), "dx-d10+no-energy");
  await button(page, "Open a demo table").click();
  await shows(page.locator("#turn"), "Round");
  const demo = page.url();

  await page.goto("/account");
  await button(page, "Make a reset link").click();
  assert.match(await page.locator("#secret").inputValue(), /\/welcome\//u);
  await fill(page, { "New password": "lantern" });
  await button(page, "Save the password").click();
  await shows(page.locator("main"), "Your password is saved");
  await button(page, "Log out").click();
  await button(page, "Log in").waitFor();
  await page.goto(demo);
  await fill(page, { "Your name": "Morgan", Password: "a guess" });
  await button(page, "Log in").click();
  await shows(page.locator("#problem"), "do not match");
  await fill(page, { Password: "lantern" });
  await button(page, "Log in").click();
  await shows(page.locator("#board"), "Lookout");
});

test("a crowd's rows and targets are kept up to date", async (t) => {
  const { table, gm, wire } = await setTable(t, ["add aiko", "npc thug=60"]);
  const page = await browse(t, gm, table);
  const target = page.locator("form[id^=attack] select").first();
  await target.selectOption({ label: "Thug 50" });
  await wire.play("damage Thug 55=7", "remove Thug 2", "npc brandt");
  await shows(health(page, "Brandt"), "75/75");
  await shows(health(page, "Thug 55"), "38/45");
  assert.equal(await page.locator(".fighter").count(), 61);
  assert.equal(await target.locator("option").count(), 60);
  assert.equal(await target.locator("option:checked").textContent(), "Thug 50");
});
