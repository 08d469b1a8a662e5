// What every page shares.

/**
 * @template {Element} T
 * @param {string} selector
 * @param {new () => T} type
 * @returns {T}
 */
export function one(selector, type) {
  const element = document.querySelector(selector);
  if (!(element instanceof type)) throw new Error(`The page has no ${selector}`);
  return element;
}

/**
 * The nearest element that an event came from or through.
 * @param {Event} event
 * @param {string} selector
 * @returns {HTMLElement | null}
 */
export function source(event, selector) {
  const found = event.target instanceof Element ? event.target.closest(selector) : null;
  return found instanceof HTMLElement ? found : null;
}

const LONG_LIST = 40;

/**
 * Swaps just the rows that differ. Morphing a crowd's rows takes several times as long.
 * @param {Node} list
 * @param {Node} drawn
 * @returns {boolean} whether it was such a list
 */
function redrawLongList(list, drawn) {
  if (!(list instanceof Element && drawn instanceof Element) || drawn.childElementCount < LONG_LIST) return false;
  if (!list.matches("select, .fighters") || !list.cloneNode().isEqualNode(drawn.cloneNode())) return false;
  const [rows, wanted] = [[...list.children], [...drawn.children]];
  const chosen = drawn instanceof HTMLSelectElement ? drawn.selectedIndex : 0;
  wanted.forEach((row, at) => {
    if (!rows[at]?.isEqualNode(row)) list.insertBefore(row, rows[at] ?? null);
  });
  rows.filter((row, at) => !wanted[at]?.isEqualNode(row)).forEach((row) => row.remove());
  if (list instanceof HTMLSelectElement) list.selectedIndex = chosen;
  return true;
}

/**
 * Redraws an element, keeping the focus, the text being typed, and whatever has been unfolded.
 * @param {Element} element
 * @param {string} html
 */
export function redraw(element, html) {
  const isTyping = document.activeElement?.matches("textarea, input:not([type=checkbox])") ?? false;
  Idiomorph.morph(element, html, {
    morphStyle: "innerHTML",
    ignoreActiveValue: isTyping,
    callbacks: {
      beforeAttributeUpdated: (/** @type {string} */ name) => name !== "open",
      beforeNodeMorphed: (node, drawn) => !(node instanceof HTMLOutputElement) && !redrawLongList(node, drawn),
    },
  });
}

/**
 * @param {string} name
 * @param {Blob} contents
 */
export function download(name, contents) {
  const link = Object.assign(document.createElement("a"), { download: name, href: URL.createObjectURL(contents) });
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}

let waits = 0;

/**
 * Counts what the page is waiting for. The styles show a bar once that has taken a moment.
 * @param {number} more
 */
function waitFor(more) {
  waits += more;
  document.body.classList.toggle("busy", waits > 0);
}

/**
 * Asks the server, and throws its reason if it refuses.
 * @param {string} path
 * @param {RequestInit} [options]
 * @returns {Promise<Response>}
 */
async function ask(path, options) {
  waitFor(1);
  const response = await fetch(path, options)
    .catch(() => {
      throw new Error("The server cannot be reached. Nothing here is lost; try again in a moment.");
    })
    .finally(() => waitFor(-1));
  if (response.ok) return response;
  if (response.status === 401) throw new Error("You are logged out. Log in from another tab, and try again.");
  const text = await response.text();
  throw new Error(new DOMParser().parseFromString(text, "text/html").querySelector("#problem")?.textContent ?? text);
}

/**
 * @param {string} path
 * @param {object} body JSON, or the bytes of a file
 * @param {AbortSignal} [signal]
 * @returns {Promise<Response>}
 */
export function post(path, body, signal) {
  const contents =
    body instanceof Blob ? { body } : { body: JSON.stringify(body), headers: { "content-type": "application/json" } };
  return ask(path, { method: "POST", signal, ...contents });
}

/**
 * Saves a file that the server sent, under the name that it gave or else as `stem` with that name's extension.
 * @param {Response} file
 * @param {string} [stem]
 */
export async function saveFile(file, stem) {
  const [, given, extension] = /"(.*)(\.\w+)"/u.exec(file.headers.get("content-disposition") ?? "") ?? [];
  download(`${stem || given}${extension}`, await file.blob());
}

/** @param {unknown} error */
export function reason(error) {
  return error instanceof Error ? error.message : String(error);
}

/** @param {unknown} error */
export function complain(error) {
  const problem = one("#problem", HTMLElement);
  problem.textContent = reason(error);
  problem.scrollIntoView({ block: "nearest" });
}

addEventListener("submit", (event) => {
  const form = event.target;
  if (event.defaultPrevented || !(form instanceof HTMLFormElement)) return;
  if (!("downloads" in form.dataset)) return waitFor(1);
  event.preventDefault();
  const query = new URLSearchParams([...new FormData(form)].map(([name, value]) => [name, String(value)]));
  ask(`${form.action}?${query}`)
    .then((file) => saveFile(file, query.get("name") ?? undefined))
    .catch(complain);
});

// A page that the browser kept for its Back button is no longer waiting for the next one.
addEventListener("pageshow", (event) => event.persisted && waitFor(-waits));

document.addEventListener("click", (event) => {
  const button = source(event, "[data-copy]");
  if (!button) return;
  one(`#${button.dataset.copy}`, HTMLInputElement).select();
  // The newer clipboard interface is not offered on a plain http address.
  if (document.execCommand("copy")) button.textContent = "Copied";
});
