// The lab's forms: their lists of fighters, their rows, and the question that each spells.

import { one, post, reason, source } from "./page.js";

/** @typedef {{name: string, text: string}} Pasted */

const MOST_PASTED = 20;
const main = one("main", HTMLElement);
const dialog = one("#paste", HTMLDialogElement);
const sheet = one("#paste textarea", HTMLTextAreaElement);
const upload = one("#paste [type=file]", HTMLInputElement);
const problem = one("#paste .problem", HTMLElement);
const key = `lab-sheets-${main.dataset.account}`;

/** @type {Pasted[]} */
let pasted = JSON.parse(sessionStorage.getItem(key) ?? "[]");
/** The button that opened the dialog. @type {HTMLElement | undefined} */
let opener;

/**
 * The values of the fields in an element.
 * @param {Element} element
 * @param {Record<string, any>} into
 * @returns {Record<string, any>}
 */
export function gather(element, into = {}) {
  for (const child of element.children) {
    if (child instanceof HTMLSelectElement) into[child.name] = JSON.parse(child.value);
    else if (child instanceof HTMLInputElement) {
      const { name, type, value, checked } = child;
      if (name === "overlays") into[name] = [...(into[name] ?? []), ...(checked ? [value] : [])];
      else if (type === "checkbox") into[name] = checked;
      else if (value) into[name] = type === "number" ? child.valueAsNumber : value;
    } else if (child instanceof HTMLElement) {
      const { list, object } = child.dataset;
      if (list) into[list] = [...child.children].map((item) => gather(item));
      else if (object) into[object] = gather(child);
      else gather(child, into);
    }
  }
  return into;
}

/**
 * Makes one choice of rules the same as another.
 * @param {Element} from
 * @param {Element} to
 * @param {boolean} withHouseRules
 */
export function copyRules(from, to, withHouseRules) {
  const { base, overlays } = gather(from);
  for (const select of to.querySelectorAll("select")) select.value = JSON.stringify(base);
  for (const tick of to.querySelectorAll("input")) {
    tick.checked = tick.name === "house" ? withHouseRules : overlays.includes(tick.value);
  }
  tidy();
}

/**
 * The text of the file that has just been picked.
 * @param {HTMLInputElement} input
 */
export async function textOf(input) {
  const file = input.files?.[0];
  input.value = "";
  return file && (await post("/text", file)).text();
}

function listFighters() {
  const own = Object.assign(document.createElement("optgroup"), { label: "Pasted sheets" });
  own.append(...pasted.map(({ name, text }) => new Option(name, JSON.stringify({ text }))));
  for (const select of main.querySelectorAll("select")) {
    const { fighter } = select.dataset;
    if (!fighter) continue;
    const label = select.selectedOptions[0]?.text;
    const chosen = label ? select.value : fighter;
    for (const group of select.querySelectorAll("optgroup")) group.remove();
    select.append(pasted.length ? own.cloneNode(true) : "", one("#fighters", HTMLTemplateElement).content.cloneNode(true));
    select.value = chosen;
    // A sheet that is pasted again takes the place of its earlier self.
    if (!select.value) select.selectedIndex = Math.max(0, [...select.options].findIndex(({ text }) => text === label));
  }
}

/** Offers only what the lists' limits allow, and counts the overlays that are folded away. */
function tidy() {
  for (const list of main.querySelectorAll("ul")) {
    const { least, most } = list.dataset;
    if (!most) continue;
    const size = list.children.length;
    for (const button of list.nextElementSibling?.querySelectorAll("button") ?? []) button.disabled = size >= Number(most);
    for (const button of list.querySelectorAll("button")) {
      if (button.matches("[data-remove]") && button.closest("ul") === list) button.disabled = size <= Number(least);
    }
  }
  for (const summary of main.querySelectorAll(".overlays summary")) {
    const ticked = summary.parentElement?.querySelectorAll(":checked").length;
    summary.textContent = ticked ? `Overlays (${ticked})` : "Overlays";
  }
}

/**
 * Repeats the last item of the list that a button follows.
 * @param {HTMLElement} button
 */
function addItem(button) {
  const last = button.parentElement?.previousElementSibling?.lastElementChild;
  const item = last?.cloneNode(true);
  if (!last || !(item instanceof HTMLElement)) return null;
  const originals = last.querySelectorAll("select");
  item.querySelectorAll("select").forEach((select, at) => (select.value = originals[at].value));
  for (const input of item.querySelectorAll("input")) {
    if (input.name === "count") input.value = "1";
    if (input.name === "name") input.value = "";
  }
  last.after(item);
  tidy();
  return item.querySelector("select");
}

/** @param {string | undefined} text */
async function usePasted(text) {
  if (text === undefined || !opener) return;
  sheet.value = text;
  const name = await (await post("/lab/sheet", { text })).text();
  pasted = [{ name, text }, ...pasted.filter((other) => other.name !== name)].slice(0, MOST_PASTED);
  listFighters();
  dialog.close();
  const select = opener.matches("[data-add]") ? addItem(opener) : opener.parentElement?.querySelector("select");
  if (select) select.value = JSON.stringify({ text });
  select?.focus();
  sessionStorage.setItem(key, JSON.stringify(pasted));
}

/** @param {unknown} error */
const complain = (error) => (problem.textContent = reason(error));

main.addEventListener("click", (event) => {
  const button = source(event, "button");
  if (button?.matches("[data-paste]")) {
    opener = button;
    sheet.value = problem.textContent = "";
    dialog.showModal();
  } else if (button?.matches("[data-close]")) dialog.close();
  else if (button?.matches("[data-add]")) addItem(button)?.focus();
  else if (button?.matches("[data-remove]")) {
    const adders = button.closest("ul")?.nextElementSibling;
    button.closest("li")?.remove();
    tidy();
    adders?.querySelector("button")?.focus();
  }
});

main.addEventListener("change", tidy);
upload.addEventListener("change", () => textOf(upload).then(usePasted).catch(complain));
dialog.addEventListener("submit", (event) => {
  event.preventDefault();
  usePasted(sheet.value).catch(complain);
});

listFighters();
tidy();
