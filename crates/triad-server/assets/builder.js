// The builder: sends each edit with the sheet's text, and draws what the server makes of it.

import { complain, download, one, post, redraw, saveFile, source } from "./page.js";

/** @typedef {{set: {path: string[], value: unknown}} | {rename: {path: string[], to: string}} | {start: string}} Edit */

const MOST_EDITS = 50;

const main = one("main", HTMLElement);
const text = one("#text", HTMLTextAreaElement);
const problem = one("#problem", HTMLElement);
const saved = one("#saved", HTMLElement);

let table = main.dataset.table ? Number(main.dataset.table) : null;
let name = main.dataset.name ?? null;
let revision = Number(main.dataset.revision);
/** @type {Edit[]} */
const edits = [];
/** @type {[string[], string] | null} */
let search = null;
let isStale = false;
let isUnsaved = false;
/** @type {Promise<void> | null} */
let working = null;

// A sheet that is at no table lives in this browser. One for a table is kept until it is saved, for this tab only.
const shelf = table === null ? localStorage : sessionStorage;
const shelfKey = () => `builder${location.search}`;

function shelve() {
  if (isUnsaved) shelf.setItem(shelfKey(), JSON.stringify({ text: text.value, revision }));
}

/** One request at a time, so that each edit is made to the text that the one before it left. */
async function work() {
  while (isStale) {
    const [sent, sentText] = [edits.splice(0, MOST_EDITS), text.value];
    isStale = edits.length > 0;
    try {
      const drawn = await (await post("/builder", { table, name, text: sentText, edits: sent, search })).json();
      if (text.value === sentText && drawn.text !== sentText) text.value = drawn.text;
      problem.textContent = drawn.problem ?? "";
      redraw(one("#totals", HTMLElement), drawn.totals);
      // A field that has been changed since would be put back.
      if (!isStale) redraw(one("#form", HTMLElement), drawn.form);
    } catch (error) {
      edits.unshift(...sent);
      isStale = false;
      complain(error);
    }
  }
  shelve();
  working = null;
  main.ariaBusy = "false";
}

/** @returns {Promise<void>} */
function refresh() {
  isStale = true;
  main.ariaBusy = "true";
  return (working ??= work());
}

/** @param {Edit[]} more */
function change(...more) {
  const placeOf = (/** @type {Edit | undefined} */ edit) => (edit && "set" in edit ? JSON.stringify(edit.set.path) : null);
  // Of a field's values that are still unsent, only the last counts.
  if (placeOf(more[0]) && placeOf(more[0]) === placeOf(edits.at(-1))) edits.pop();
  edits.push(...more);
  isUnsaved = true;
  saved.replaceChildren();
  void refresh();
}

/**
 * @param {HTMLInputElement | HTMLSelectElement | HTMLTextAreaElement} field
 * @returns {unknown}
 */
function valueOf(field) {
  if (field.value.trim() === "") return null;
  if (field.type === "number") return Number(field.value);
  if (!("list" in field.dataset)) return field.value;
  return field.value.split(",").flatMap((item) => item.trim() || []);
}

/** @param {HTMLInputElement | HTMLSelectElement | HTMLTextAreaElement} field */
function edited(field) {
  const { path, searches, addsTo } = field.dataset;
  if (searches) {
    search = [JSON.parse(searches), field.value];
    void refresh();
  } else if (addsTo && field.value) {
    const list = one(`#${addsTo}`, HTMLInputElement);
    list.value = [list.value, field.value].filter(Boolean).join(", ");
    field.value = "";
    edited(list);
  } else if (path && field.validity.valid) {
    change({ set: { path: JSON.parse(path), value: valueOf(field) } });
  } else if (field.closest("#rules")) {
    const parts = document.querySelectorAll("#rules select, #rules :checked:not(option)");
    const value = [...parts].map((part) => ("value" in part ? part.value : "")).join("+");
    change({ set: { path: ["rules"], value } });
  } else if (field === text) {
    change();
  }
}

/**
 * @param {HTMLInputElement} field
 * @param {number} by
 */
function step(field, by) {
  field.value = String(Math.max(1, Number(field.value || field.placeholder) + by));
  edited(field);
}

/** @returns {boolean} */
function mayStartAgain() {
  return !isUnsaved || confirm("Replace this sheet? Its unsaved changes will be lost.");
}

/** @param {boolean} submit */
async function save(submit) {
  await refresh();
  if (edits.length > 0) return;
  const chosen = table ?? Number(one("#tables select", HTMLSelectElement).value);
  const sentText = text.value;
  const result = await (await post("/builder/save", { table: chosen, name, revision, text: sentText, submit })).json();
  saved.innerHTML = result.html;
  isUnsaved = text.value !== sentText || isStale;
  if (!isUnsaved || table !== null) shelf.removeItem(shelfKey());
  const address = `/builder?${new URLSearchParams({ table: String(chosen), name: result.name })}`;
  if (table === null) location.assign(address);
  else history.replaceState(null, "", address);
  [table, name, revision] = [chosen, result.name, result.revision];
  shelve();
}

async function print() {
  await refresh();
  const stem = (document.querySelector("#form input")?.getAttribute("value") || "character");
  const [format, paper] = one("#format select", HTMLSelectElement).value.split(" ");
  if (format === "toml") return download(`${stem}.toml`, new Blob([text.value]));
  await saveFile(await post("/print", { table, name, text: text.value, format, paper }), stem);
}

main.addEventListener("input", ({ target: field }) => {
  if (field instanceof HTMLInputElement || field instanceof HTMLSelectElement || field instanceof HTMLTextAreaElement) {
    edited(field);
  }
});

main.addEventListener("focusin", ({ target: field }) => {
  // A number or a stand-in name is more often replaced than added to.
  if (field instanceof HTMLInputElement && (field.type === "number" || field.value === "New Character")) field.select();
  if (!(field instanceof HTMLInputElement && field.dataset.searches)) return;
  edited(field);
  // On a phone, the matches would be under the totals and the keyboard.
  if (matchMedia("(max-width: 52rem)").matches) field.scrollIntoView({ block: "start" });
});

main.addEventListener("keydown", (event) => {
  if (!source(event, "[data-searches], .offers")) return;
  if (event.key === "Escape") {
    search = null;
    void refresh();
  } else if (event.key === "Enter" && event.target instanceof HTMLInputElement && event.target.value) {
    void refresh().then(() => one(".offers button", HTMLElement).click());
  }
});

main.addEventListener("change", async ({ target: field }) => {
  if (field instanceof HTMLInputElement && field.dataset.renames) {
    change({ rename: { path: JSON.parse(field.dataset.renames), to: field.value } });
  } else if (field instanceof HTMLSelectElement && field.id === "start") {
    if (field.value && mayStartAgain()) change({ start: field.value });
    field.value = "";
  } else if (field instanceof HTMLInputElement && field.files?.[0]) {
    if (mayStartAgain()) {
      try {
        text.value = await (await post("/text", field.files[0])).text();
        change();
      } catch (error) {
        complain(error);
      }
    }
    field.value = "";
  }
});

main.addEventListener("click", (event) => {
  const button = source(event, "button");
  const { path, value } = button?.dataset ?? {};
  if (path && value) {
    const box = button?.closest("section")?.querySelector(":scope > .search");
    if (box instanceof HTMLInputElement) box.value = "";
    search = null;
    change({ set: { path: JSON.parse(path), value: JSON.parse(value) } });
  } else if (button?.dataset.steps) {
    step(one(`#${button.dataset.steps}`, HTMLInputElement), Number(button.dataset.by));
  } else if (button?.id === "save" || button?.id === "submit") {
    save(button.id === "submit").catch(complain);
  } else if (button?.id === "download") {
    print().catch(complain);
  }
});

const kept = JSON.parse(shelf.getItem(shelfKey()) ?? "null");
if (kept && (kept.revision === revision || confirm("This sheet has changed at the table. Go on with your own copy?"))) {
  [text.value, isUnsaved] = [kept.text, true];
}
const imported = sessionStorage.getItem("imported");
sessionStorage.removeItem("imported");
if (imported && mayStartAgain()) [text.value, isUnsaved] = [imported, true];
void refresh();
