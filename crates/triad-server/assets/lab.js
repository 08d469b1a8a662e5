// The lab: shows one tool at a time, asks its question, and waits for the answer.

import { editor, under } from "./lab-editor.js";
import { copyRules, gather } from "./lab-forms.js";
import { one, post, reason, source } from "./page.js";

const PROGRESS_EVERY_MS = 300;

const main = one("main", HTMLElement);
const tabs = [...one(".tools", HTMLElement).querySelectorAll("a")];
/** The question that each tool is waiting on. @type {Map<string, AbortController>} */
const running = new Map();

function showTool() {
  const chosen = tabs.find((tab) => tab.hash === location.hash) ?? tabs[0];
  for (const tab of tabs) {
    tab.ariaCurrent = tab === chosen ? "true" : null;
    one(`[data-panel=${tab.hash.slice(1)}]`, HTMLElement).hidden = tab !== chosen;
  }
}

/**
 * The tables whose characters or rules a question names.
 * @param {any} value
 * @returns {number[]}
 */
function tablesIn(value) {
  if (!(value instanceof Object)) return [];
  return "table" in value ? [value.table] : [...new Set(Object.values(value).flatMap(tablesIn))];
}

/**
 * Shows how far a question is, if the server can say.
 * @param {HTMLElement} working
 * @param {number} ticket
 * @param {AbortSignal} signal
 */
async function showProgress(working, ticket, signal) {
  const soFar = await fetch(`/lab/progress?ticket=${ticket}`, { signal })
    .then((response) => response.json())
    .catch(() => null);
  const [words, bar] = [working.querySelector("p"), working.querySelector("progress")];
  if (!soFar || !words || !bar) return;
  const [played, wanted] = [soFar.played, soFar.wanted].map((fights) => fights.toLocaleString("en"));
  if (!soFar.has_begun) words.textContent = "Waiting for another question to finish…";
  else if (soFar.played === 0) words.textContent = "Working…";
  else words.textContent = soFar.wanted ? `${played} of ${wanted} fights` : `${played} fights so far`;
  if (soFar.played && soFar.wanted) bar.value = soFar.played / soFar.wanted;
}

/** @param {string} tool */
async function run(tool) {
  const part = (/** @type {string} */ selector) => one(`[data-panel=${tool}] ${selector}`, HTMLElement);
  const [working, problem, result, clock] = [".working", ".answer > .problem", ".result", ".working .hint"].map(part);
  const [question, job, began] = [gather(part("form")), new AbortController(), Date.now()];
  running.get(tool)?.abort();
  running.set(tool, job);

  const [ticket] = crypto.getRandomValues(new Uint32Array(1));
  const ticker = setInterval(() => {
    clock.textContent = `${Math.floor((Date.now() - began) / 1000)} s`;
    void showProgress(working, ticket, job.signal);
  }, PROGRESS_EVERY_MS);
  part(".working button").onclick = () => {
    job.abort();
    part("form > .primary").focus();
  };
  problem.textContent = clock.textContent = "";
  working.hidden = false;
  part(".working p").textContent = "Working…";
  part(".working progress").removeAttribute("value");
  result.ariaBusy = "true";
  working.scrollIntoView({ block: "nearest" });
  try {
    const asking = { question, house: editor.value, tables: tablesIn(question) };
    result.innerHTML = await (await post(`/lab/${tool}?ticket=${ticket}`, asking, job.signal)).text();
    part(".title").focus({ preventScroll: true });
  } catch (error) {
    if (!job.signal.aborted) problem.textContent = reason(error);
  }
  clearInterval(ticker);
  if (running.get(tool) !== job) return;
  working.hidden = true;
  // After a refusal, the earlier result is no answer to what the form now says.
  result.hidden = Boolean(problem.textContent);
  result.ariaBusy = null;
  if (!job.signal.aborted) part(".answer").scrollIntoView();
}

/**
 * Runs a tool under the editor's rules. A comparison sets them against what they lie on top of.
 * @param {string} tool
 */
function tryRules(tool) {
  const form = one(`[data-tool=${tool}]`, HTMLFormElement);
  const [first, second] = form.querySelectorAll("[data-object=rules], .sets > li");
  copyRules(under, first, !second);
  if (second) copyRules(under, second, true);
  location.hash = tool;
  showTool();
  form.requestSubmit();
}

main.addEventListener("submit", (event) => {
  const tool = source(event, "[data-tool]")?.dataset.tool;
  if (!tool) return;
  event.preventDefault();
  run(tool);
});

main.addEventListener("click", (event) => {
  const tool = source(event, "[data-try]")?.dataset.try;
  if (tool) tryRules(tool);
});

// A browser cannot point to a wrong field that is folded away.
main.addEventListener("invalid", (event) => source(event, "details")?.setAttribute("open", ""), true);

addEventListener("hashchange", showTool);
showTool();
