// A whole evening in real browsers, with no typed commands.

import assert from "node:assert/strict";
import { test } from "node:test";

import {
  PHONE,
  browse,
  button,
  field,
  fighter,
  fill,
  lacks,
  link,
  openTab,
  ready,
  shows,
  unfold,
} from "./support/browser.js";
import { Server, setTable } from "./support/server.js";
import { eventually } from "./support/waiting.js";

async function joinAndBuild(t, server, invitation, { person, character, body }, options) {
  const page = await browse(t, server.nobody(), invitation, options);
  await fill(page, { "Your name": person });
  await button(page, "Take a seat").click();
  await link(page, "Make a character").click();
  await fill(page, { Name: character, Body: body, Mind: 5, Soul: 5 });
  await page.getByLabel("Add an attribute").fill("combat mast");
  await page.locator(".offers button", { hasText: "Combat Mastery" }).click();
  await shows(page.locator("#totals"), `${body + 12} / 30`);
  await button(page, "Save and submit").click();
  await shows(page.locator("#saved"), "submitted to the GM");
  await link(page, "Table").click();
  await shows(page.locator("#actions"), "once the GM has approved");
  return page;
}

const health = (page, name) => fighter(page, name).locator(".health");
const everywhere = (pages, check) => Promise.all(pages.map(check));

test("a GM and two players build, fight, undo, reload and outlast the server", async (t) => {
  const server = await Server.start(t);
  const gm = await browse(t, server.nobody(), server.ownerLink);
  await fill(gm, { "Your name": "Morgan" });
  await button(gm, "Come in").click();
  await fill(gm, { "Its name": "Harbour nights" });
  await button(gm, "Start the table").click();
  await link(gm, "Invite players").click();
  await button(gm, "Invite players").click();
  const invitation = await gm.locator("#secret").inputValue();
  await link(gm, "Table").click();

  const sam = await joinAndBuild(
    t,
    server,
    invitation,
    { person: "Sam", character: "Mei", body: 7 },
    { viewport: PHONE },
  );
  const kit = await joinAndBuild(t, server, invitation, { person: "Kit", character: "Taro", body: 6 });
  const [pages, players] = [[gm, sam, kit], { Mei: sam, Taro: kit }];

  await button(gm, "GM sheet waiting").click();
  for (const name of Object.keys(players)) {
    await button(gm.locator(".waiting", { hasText: name }), "Approve").click();
    await everywhere([gm, players[name]], (page) => shows(page.locator("#log"), `approves ${name}`));
  }
  await unfold(gm, "Bring NPCs in");
  await fill(gm.locator("#npc"), { Sheet: "thug" });
  await button(gm, "Bring in").click();
  await button(gm, "Start a fight").click();

  for (let turns = 0; turns < 3; turns++) {
    await shows(gm.locator("#turn"), "Round 1");
    const name = await gm.locator("#turn .status b").textContent();
    const page = players[name];
    if (page) {
      await shows(page.locator("#turn"), "your turn");
      await shows(page.locator("#actions output"), /\d%.*damage expected/u);
      await button(page, "Attack").click();
      await everywhere(pages, (each) => shows(each.locator("#log"), `${name} attacks Thug`));
    }
    await (page ? button(page, "End turn") : button(gm, "Next turn")).click();
    await lacks(gm.locator("#turn"), `Round 1${name}`);
  }
  await everywhere(pages, (page) => shows(page.locator("#turn"), "Round 2"));

  const hurtMei = async (damage) => {
    await fill(gm.locator("#gm"), { Character: "Mei" });
    const form = gm.locator("form[data-verb=damage]:has([value=Mei])");
    await field(form, "Damage").fill(String(damage));
    await button(form, "Deal").click();
  };
  const meiHas = (left) => everywhere(pages, (page) => shows(health(page, "Mei"), `${left}/60`));
  await hurtMei(12);
  await meiHas(48);
  await button(gm, "Undo").click();
  await meiHas(60);
  await everywhere(pages, (page) => shows(page.locator(".undone"), "Mei has 48 of 60"));
  await button(gm, "Redo").click();
  await meiHas(48);

  const story = (page) => page.locator("#log .passage:not(.private), #turn, #board").allTextContents();
  const before = await everywhere(pages, story);
  await everywhere([sam, kit], (page) => page.reload().then(() => ready(page)));
  assert.deepEqual(await everywhere(pages, story), before);

  for (const [signal, left] of [
    ["SIGTERM", 43],
    ["SIGKILL", 38],
  ]) {
    await server.stop(signal);
    await everywhere(pages, (page) => shows(page.locator("#offline"), "Reconnecting"));
    await hurtMei(5);
    await server.start();
    await meiHas(left);
    await everywhere(pages, (page) => lacks(page.locator("#offline"), "Reconnecting"));
    assert.equal(await sam.locator(".passage", { hasText: `Mei has ${left} of 60` }).count(), 1);
    assert.equal(await kit.locator(".passage", { hasText: "Mei attacks Thug" }).count(), 1);
  }
  await button(gm, "End the fight").click();
  await everywhere(pages, (page) => shows(page.locator("#turn"), "No fight is on"));
});

test("eight tabs in one browser all stay live", async (t) => {
  const { server, table, sam } = await setTable(t, ["add aiko", "assign Aiko=Sam"]);
  const tabs = [await browse(t, sam, table)];
  while (tabs.length < 8) tabs.push(await openTab(tabs[0].context(), table));
  for (const [at, tab] of tabs.entries()) {
    if (at === 4) await server.restart();
    await tab.locator("#typed").fill(`tab ${at}`);
    await tab.keyboard.press("Enter");
    await shows(tab.locator("#log"), `tab ${at}`);
  }
  const expected = tabs.map((_, at) => `tab ${at}`);
  for (const tab of tabs) {
    await eventually(async () =>
      assert.deepEqual((await tab.locator("#log").textContent()).match(/tab \d/gu), expected),
    );
  }
});

test("where anyone may sign up, a newcomer walks in, is removed, and is let back in", async (t) => {
  const { server, table, gm } = await setTable(t, [], { signup: "anyone" });
  const settings = await browse(t, gm, `${table}/settings`);
  await button(settings, "Open to anyone with an account").click();
  await button(settings, "Close the table to walk-ins").waitFor();
  const page = await browse(t, server.nobody(), "/", { viewport: PHONE });
  await unfold(page, "Make an account");
  await fill(page.locator("details"), { "Your name": "Lee" });
  await button(page, "Make the account").click();
  await button(page, "Join Harbour nights").click();
  await shows(page.locator("#log"), "Lee joins the table");

  await button(settings.locator("#people li", { hasText: "Lee" }), "Remove").click();
  await shows(page.locator("#problem"), "you are not at it");
  await button(settings, "Let back in").click();
  await lacks(settings.locator("#people"), "removed");
  await page.reload();
  await shows(page.locator("#log"), "Lee is now a player");
});
