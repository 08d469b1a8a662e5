// What a player needs is in sight on a phone, and waiting shows.

import assert from "node:assert/strict";
import { test } from "node:test";

import { PHONE, browse, button, downloaded, field, fill, link, ready, shows, unfold } from "./support/browser.js";
import { setTable } from "./support/server.js";
import { log, press } from "./support/table.js";
import { eventually } from "./support/waiting.js";

async function onAPhone(t, opening = [], path = "") {
  const world = await setTable(t, ["add aiko", "assign Aiko=Sam", "npc thug=2", ...opening]);
  return { ...world, page: await browse(t, world.sam, world.table + path, { viewport: PHONE, hasTouch: true }) };
}

/** Waits until the middle of an element is on the screen and under nothing else, with no scrolling. */
function inSight(locator) {
  const isOnTop = (element) => {
    const { x, y, width, height } = element.getBoundingClientRect();
    return element.contains(element.ownerDocument.elementFromPoint(x + width / 2, y + height / 2));
  };
  return eventually(async () => assert.ok(await locator.evaluate(isOnTop), `${locator} is out of sight`));
}

test("a turn brings the controls to the front, and a defence needs no scrolling", async (t) => {
  const { page, wire } = await onAPhone(t, ["ask Aiko=on"]);
  await button(page, "Log").tap();
  await wire.play("fight dice 6,1,1");
  for (const name of ["Attack", "Total Defense", "End turn"]) await inSight(button(page, name));
  await inSight(page.locator("#actions .health"));
  assert.match(await page.title(), /^Your turn/u);
  await unfold(page, "called shots");
  await fill(page, { Vital: true });
  await shows(page.locator("#actions output"), "91.7%");
  await inSight(button(page, "Attack"));

  await press(page, "End turn", /Thug \d's turn/u);
  assert.doesNotMatch(await page.title(), /Your turn/u);
  await wire.play("as Thug 1 attack/force Aiko dice 1,2");
  await inSight(button(page, "Defend"));
  await inSight(button(page, "Take the blow"));
  await inSight(log(page).getByText("Thug 1 attacks Aiko"));
});

test("the box completes a command, and a long answer is shown from its start", async (t) => {
  const { page, wire } = await onAPhone(t, ["npc/hidden thug as Thief"]);
  const [typed, hints] = [page.locator("#typed"), page.locator("#hints")];
  await typed.fill("/att");
  await button(hints, "attack").tap();
  await shows(hints, /attack \[WHO=\]TARGET.*Attacks\./u);
  await typed.pressSequentially("Th");
  await eventually(async () => assert.equal(await typed.inputValue(), "/attack Th"));
  await button(hints, "Thug 2").waitFor();
  assert.equal(await button(hints, "Thief").count(), 0);
  await button(hints, "Thug 2").tap();
  await press(page, "Send", "Aiko attacks Thug 2");
  await shows(hints, /^$/u);

  await typed.fill("/help");
  await press(page, "Send", "Looking");
  await inSight(log(page).getByText("Looking: help"));
  await wire.play("emit Rain falls.");
  await inSight(log(page).getByText("Rain falls."));
});

test("the builder's numbers need no keyboard", async (t) => {
  const { page, table } = await onAPhone(t);
  await page.goto(`/builder?table=${table.split("/").at(-1)}&name=Aiko`);
  await button(page, "Lower Body").tap();
  await button(page, "Lower Body").tap();
  await button(page, "Raise Acrobatics").tap();
  await ready(page);
  assert.equal(await field(page, "Body").inputValue(), "5");
  assert.equal(await page.getByLabel("Acrobatics level").inputValue(), "2");
  await shows(page.locator("#totals"), /Character Points28 \/ 30/u);
});

test("a sheet, the characters and the builder each print", async (t) => {
  const { page } = await onAPhone(t, ["add brandt", "assign Brandt=Sam"], "/sheet?name=Aiko");
  const isPdf = (file, name) => assert.deepEqual([file.name, file.text.slice(0, 5)], [name, "%PDF-"]);
  isPdf(await downloaded(button(page, "Print")), "Aiko.pdf");

  await link(page, "Edit").tap();
  await fill(page, { "Download as": "pdf letter" });
  isPdf(await downloaded(button(page, "Download")), "Aiko.pdf");

  await link(page, "Characters").tap();
  await fill(page, { Print: "cards" });
  isPdf(await downloaded(button(page, "Download")), "triad-cards.pdf");
  await fill(page, { Print: "csv" });
  const { text } = await downloaded(button(page, "Download"));
  assert.deepEqual(text.match(/^(Aiko|Brandt|Thug)/gmu), ["Aiko", "Brandt"]);
});

test("a slow answer shows a bar until it comes", async (t) => {
  const { page } = await onAPhone(t, [], "/sheet?name=Aiko");
  const barIs = (wanted) => {
    const isShown = () => {
      const { content, visibility } = globalThis.getComputedStyle(globalThis.document.body, "::before");
      return content !== "none" && visibility === "visible";
    };
    return eventually(async () => assert.equal(await page.evaluate(isShown), wanted));
  };
  await barIs(false);
  const held = new Promise((settle) => void page.route("**/print?*", settle));
  await button(page, "Print").tap();
  await barIs(true);
  await (await held).abort();
  await shows(page.locator("#problem"), "cannot be reached");
  await barIs(false);
});
