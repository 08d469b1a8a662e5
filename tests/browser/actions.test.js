// Each control with which a character acts. Real dice make the outcomes certain.

import assert from "node:assert/strict";
import { test } from "node:test";

import { browse, button, field, fighter, fill, lacks, link, shows, unfold } from "./support/browser.js";
import { setTable } from "./support/server.js";
import { actAs, health, log, press, submit } from "./support/table.js";

/** Sam's page, with one of the examples to play. */
async function playing(t, example, more = [], path = "") {
  const opening = [`add ${example}`, `assign ${example}=Sam`, "trust Sam", "npc thug=2", ...more];
  const { table, sam, wire, gm } = await setTable(t, opening);
  return { page: await browse(t, sam, table + path), wire, gm, table };
}

const FIGHT = ["fight dice 6,1,1", "ask Thugs=on"];

test("an attack shows its odds, takes each option, and forgets them after", async (t) => {
  const { page, wire } = await playing(t, "aiko", FIGHT);
  const [form, odds] = [page.locator("form[id^=attack]"), page.locator("form[id^=attack] output")];
  await shows(odds, /97\.2% on target, \d+\.\d damage expected/u);
  await unfold(form, "called shots");
  await fill(form, { "Harder by": 4 });
  await shows(odds, "58.3%");
  for (const tick of await form.getByRole("checkbox").all()) {
    await tick.check();
    const asked = await odds.getAttribute("data-asked");
    assert.ok(asked.includes(await tick.getAttribute("value")), asked);
    const { odds: answer } = await wire.ask("odds", asked);
    if (!/two|both|second/iu.test(asked + answer.html)) assert.doesNotMatch(answer.html, /refusal/u, asked);
    await tick.uncheck();
  }
  const options = {
    Target: "Thug 2",
    With: "Katana",
    "Total Attack": true,
    Energy: "10",
    "Easier by": 1,
    "Real dice": "1,2",
  };
  await submit(
    page,
    "attack",
    options,
    "Attack",
    /spends 10 Energy.*Total Attack.*attacks Thug 2 with Katana.*penalty 3.*1\+2/su,
  );
  await wire.play("decline");
  await shows(log(page), "Thug 2 is hit for 18");
  assert.equal(await button(page, "Attack").count(), 0);
  await press(page, "End turn", /Thug \d's turn/u);
  await wire.play("end");
  await shows(odds, "%");
  assert.equal(await field(form, "Harder by").inputValue(), "");
  assert.equal(await field(form, "Target").inputValue(), "Thug 2");
  await wire.play("damage Thug 2=30");
  await shows(field(form, "Target").locator(":checked"), "Thug 1, unhurt");
  await press(page, "Advise me", /only you.*%/su);
});

test("the deeds that take a turn, and taking them back", async (t) => {
  const { page, wire } = await playing(t, "aiko", FIGHT);
  await unfold(page, "Powers and other deeds");
  const takeBack = () => press(page, "Take back my last command", "Sam undoes");
  const deeds = {
    "Total Defense": /Total Defense/u,
    "Hold action": /holds|waits/u,
    Move: /moves/u,
    "Leave the fight": "Out of the fight: Aiko",
  };
  for (const [name, told] of Object.entries(deeds)) {
    await press(page, name, told);
    await takeBack();
  }
  await submit(page, "do", { "Another deed": "bars the door, energy 10" }, "Do it", "bars the door, energy 10");
  await takeBack();
  await wire.play("set Aiko/prone=on");
  await press(page, "Stand up", /stands|gets up/u);
  await submit(page, "speak", { "Aiko says": "a=b / c" }, "Say", "a=b / c");
  await submit(page, "pledge", { Energy: "10", "Real dice": "5" }, "Put on next initiative", /initiative/u);
  await press(page, "Leave the fight", "Out of the fight: Aiko");
  await press(page, "Join the fight", /Aiko (joins|has initiative)/u);
});

test("holds and dropped weapons", async (t) => {
  const { page, wire } = await playing(t, "aiko", ["ask Thugs=on"]);
  const grapple = async () => {
    await submit(page, "attack", { With: "Grapple", "Real dice": "1,2" }, "Attack", "Thug 1");
    await wire.play("decline");
  };
  await grapple();
  await submit(page, "attack", { With: "Strangle" }, "Attack", /strangles/u);
  await wire.play("decline");
  await press(page, "Let go", "no longer holds Thug 1");
  await grapple();
  await submit(page, "attack", { With: "Throw" }, "Attack", /throw/u);
  await wire.give("decline");

  await wire.play("as Thug 2 attack Aiko, disarm dice 1,1,6,6");
  await press(page, "Pick up", /Aiko picks/u);
  await wire.play("as Thug 2 grapple Aiko dice 1,1");
  await submit(page, "escape", {}, "Escape", /Aiko.*rolled/su);
});

test("defences and re-rolls wait for an answer", async (t) => {
  const { page, wire } = await playing(t, "aiko", ["set Aiko/skills.Melee Defense.specs=Sword"]);
  await press(page, "Ask before each defence", /ask/iu);
  await wire.play("as Thug 1 attack Aiko dice 1,2");
  await shows(page.locator("#defence output"), "58.3% chance");
  await lacks(page.locator("#defence"), "Folklore");
  await submit(
    page,
    "defence",
    { Specialisation: "Sword", Energy: "10", "Real dice": "1,2" },
    "Defend",
    "Aiko defends",
  );
  await wire.play("as Thug 1 attack Aiko dice 1,2");
  await press(page, "Take the blow", "Aiko takes");
  await lacks(health(page, "Aiko"), "75/75");
  await press(page, "Defend without asking", /Aiko/u);

  await submit(page, "rerolls", { "Re-rolls": "always" }, "Set", /re-roll/u);
  await submit(page, "check", { "Real dice": "6,5" }, "Roll", "6+5");
  await button(page, "Keep the roll").click();
  await lacks(page.locator("#turn"), "re-roll");
  await submit(page, "check", { "Real dice": "6,5" }, "Roll", "6+5");
  await press(page, "Re-roll", /re-roll/u);
});

test("checks, contests, calls and dice", async (t) => {
  const { page, wire } = await playing(t, "aiko");
  await unfold(page, "Make a check");
  await shows(page.locator("#checks output"), "58.3% chance");
  const check = { Skill: "Cultural Arts (Folklore)", Difficulty: "difficult", "Real dice": "2,3" };
  await submit(page, "check", check, "Roll", /Mind 5 \+ Cultural Arts 2 \+ Folklore 1.*2\+3/su);
  const rarer = { Stat: "body", "Averaged with": "soul", "Raise a stat": "soul 1" };
  await submit(page, "check", rarer, "Roll", /spends 10 Energy.*Body and Soul/su);
  await press(page, "Mind 5 27.8%", "Mind 5; chance 27.8%");
  await wire.play("reveal/numbers Thug 1");
  await submit(page, "duel", {}, "Work out", /only you.*%/su);
  await submit(page, "check", { "Seen by": "Only the GM", "Real dice": "" }, "Roll", /\(blind\): body\.\s*$/u);
  await submit(page, "contest", { Rival: "Thug 2", Skill: "Stealth", "Rival rolls": "Acrobatics" }, "Roll", /vs Acrobatics.*Thug 2/su);
  await submit(page, "dice", { Dice: "3d6+1", "Real dice": "1,2,3" }, "Roll dice", /7/u);
  await wire.play("call soul");
  await press(page, "Roll for Aiko", "Soul 6");

  await fill(page.locator("#dice"), { Dice: "1d1!" });
  await button(page, "Roll dice").click();
  await shows(page.locator("#problem"), /\w/u);
  assert.equal(await field(page.locator("#dice"), "Dice").inputValue(), "1d1!");
});

test("powers and companions", async (t) => {
  const { page } = await playing(t, "ysolde", ["damage Ysolde=10"]);
  await submit(page, "use", { Power: "Force Field" }, "Use", "Force Field");
  await press(page, "End Force Field", "Force Field");
  await submit(page, "use", { Power: "Healing", On: "Thug 1" }, "Use", /Healing.*Thug 1/su);
  await press(page, "Bring Inkwell", "Inkwell");
  await actAs(page, "Inkwell");
  await submit(page, "speak", { "Inkwell says": "Caw" }, "Say", /Inkwell.*Caw/u);
});

test("other forms, and bought Health", async (t) => {
  const { page } = await playing(t, "hana");
  await press(page, page.getByRole("button", { name: /^Become / }), /Tiger/u);
  await press(page, "Change back", "Hana");
  await submit(page, "brace", {}, "Buy", /Hana buys \d Health/u);
});

test("mind combat", async (t) => {
  const opening = ["rules/apply besm2+substats+high-roll", "new Ann", "new Bob", "assign Ann=Sam"];
  const { table, sam, wire } = await setTable(t, [...opening, "set Ann/Telepathy=1"]);
  const page = await browse(t, sam, table);
  await submit(page, "mind", { Mind: "Bob" }, "Mind attack", "Ann attacks the mind of Bob");
  await wire.play("as Bob mind/force Ann dice 6,1");
  await submit(page, "break", {}, "Break contact", "Ann fights the intruding mind");
});

test("mecha, and aiming", async (t) => {
  const { page, wire } = await playing(t, "rin");
  await press(page, "Bring Kestrel", "Kestrel");
  await press(page, "Board Kestrel", /Rin.*Kestrel/u);
  await submit(page, "attack", { With: "Talons", "Real dice": "6,6" }, "Attack", "Talons");
  await press(page, "Get out", "Rin gets out");
  await wire.play("fight Rin, Thug 1 dice 6,1");
  await press(page, "Aim", /aim/u);
  await shows(fighter(page, "Rin"), /aim/u);
});

test("the sheet rolls what is tapped, spends awards and hands things over", async (t) => {
  const opening = ["give Aiko=Rope", "add brandt", "award Aiko=2 for the gate"];
  const { page } = await playing(t, "aiko", opening);
  await link(page, "Sheet").click();
  await press(page, "Body 7 58.3%", "Body 7; chance 58.3%");
  await fill(page, { Difficulty: "difficult" });
  await page.getByRole("button", { name: /^Body 7 (?!58.3)/u }).waitFor();
  for (const roller of await page.locator(".roller").all()) {
    const chance = await roller.locator(".chance").textContent();
    await press(page, roller, `chance ${chance}`);
  }
  await submit(page, "attack", { Target: "Thug 2" }, "Attack", "Aiko attacks Thug 2");
  await submit(
    page,
    "hand-over",
    { To: "Brandt", "Weapon, armour or item": "Rope" },
    "Give",
    /Brandt.*Rope|Rope.*Brandt/u,
  );
  await lacks(page.locator("#sheet"), "Rope");
  await shows(page.locator("#sheet"), "the gate");
  await submit(page, "buy", { "Raise by one": "stats.mind" }, "Spend points", /mind/iu);
  await press(page, "Show my changes", /5.*6/su);
  await press(page, "Drop my changes", /draft/u);
  await lacks(page.locator("#sheet"), "Drop my changes");
  await link(page, "Edit").click();
  assert.equal(await field(page, "Mind").inputValue(), "5");
});

test("the dice and the difficulties are the game's own", async (t) => {
  const { page, wire } = await playing(t, "aiko");
  const games = [
    ["dx-d10", /2d10/u, "Hard (5 harder)"],
    ["besm2+substats+high-roll", /d6 \(\d\) - d6/u, "Difficult (6)"],
  ];
  for (const [rules, dice, difficulty] of games) {
    await wire.play(`rules/apply ${rules}`);
    await shows(field(page, "Difficulty"), difficulty);
    await press(page, "Roll dice", dice);
  }
});
