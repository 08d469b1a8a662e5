// Sends pasted text or a file to be read, and passes each character on to the builder or the table.

import { complain, one, post, source } from "./page.js";

const main = one("main", HTMLElement);
const found = one("#found", HTMLElement);
const problem = one("#problem", HTMLElement);
const upload = one("#upload", HTMLInputElement);
const { table } = main.dataset;
const query = table ? `?table=${table}` : "";

/** @param {Blob} contents */
async function read(contents) {
  const address = new URL(`/import${query}`, location.href);
  if (contents instanceof File) address.searchParams.set("file", contents.name);
  problem.textContent = found.textContent = "";
  found.innerHTML = await (await post(address.href, contents)).text();
}

/** @param {HTMLButtonElement} button */
async function pass(button) {
  const card = button.closest("section");
  const [text, note] = [card?.querySelector("textarea")?.value, card?.querySelector(".good")];
  if (button.value === "build") {
    sessionStorage.setItem("imported", text ?? "");
    location.assign(`/builder${query}`);
  } else if (note) {
    const saving = { table: Number(table), revision: 0, text, npc: button.value === "npc" };
    note.innerHTML = (await (await post("/builder/save", saving)).json()).html;
    card?.querySelector(".buttons")?.remove();
  }
}

async function passAll() {
  for (const button of found.querySelectorAll("button")) {
    if (button.value === "npc") await pass(button);
  }
}

one("#import", HTMLFormElement).addEventListener("submit", (event) => {
  event.preventDefault();
  read(new Blob([one("#pasted", HTMLTextAreaElement).value])).catch(complain);
});

upload.addEventListener("change", () => {
  if (upload.files?.[0]) read(upload.files[0]).catch(complain);
  upload.value = "";
});

found.addEventListener("click", (event) => {
  const button = source(event, "button");
  if (!(button instanceof HTMLButtonElement)) return;
  button.disabled = true;
  (button.id === "all" ? passAll() : pass(button)).catch(complain).finally(() => (button.disabled = false));
});
