// Times the table's page in Chromium, for `bench/run pages`. It prints one line of JSON for each size, and tests nothing.

import { test } from "node:test";

import { browse, ready } from "./support/browser.js";
import { setTable } from "./support/server.js";

const RUNS = 7;

/** Runs in the page: from sending a command to the frame after its line has reached the log. */
function timeToDraw(command) {
  const box = document.querySelector("#typed");
  return new Promise((settle) => {
    const start = performance.now();
    const afterNextFrame = () => requestAnimationFrame(() => setTimeout(() => settle(performance.now() - start)));
    new MutationObserver((_, observer) => {
      observer.disconnect();
      afterNextFrame();
    }).observe(document.querySelector("#log"), { childList: true, subtree: true });
    box.value = command;
    box.form.requestSubmit();
  });
}

async function median(measure) {
  const times = [];
  while (times.length < RUNS) times.push(await measure());
  return times.sort((a, b) => a - b)[RUNS >> 1] / 1000;
}

for (const fighters of [10, 100, 1000]) {
  test(`${fighters} fighters`, async (t) => {
    const opening = ["add aiko", `npc thug=${0.6 * fighters}`, `npc/ally brandt=${0.4 * fighters - 1}`, "fight"];
    const { table, gm } = await setTable(t, opening);
    const page = await browse(t, gm, table);
    const seconds = {};
    seconds.opening = await median(async () => {
      await page.reload();
      await page.waitForFunction(() => document.querySelector(".fighter"));
      return page.evaluate(() => performance.now());
    });
    for (const command of ["say Hold the line", "next", "attack/force Aiko=Thug 1", "damage all=1"]) {
      seconds[command] = await median(() => ready(page).then(() => page.evaluate(timeToDraw, `/${command}`)));
    }
    console.log(JSON.stringify({ fighters, seconds }));
  });
}
