// The house-rules editor. A copy of the text lies behind the text box, and carries the line numbers and the marks.

import { gather, textOf } from "./lab-forms.js";
import { download, one, post, reason, source } from "./page.js";

/** @typedef {{from: number, to: number, class: string}} Mark */

const PAUSE_MS = 250;
export const editor = one("#house", HTMLTextAreaElement);
export const under = one("#under", HTMLElement);
const lines = one("#lines", HTMLElement);
const findings = one("#findings", HTMLElement);
const trouble = one("#trouble", HTMLElement);
const samples = one("#samples", HTMLElement);
const upload = one("#upload-rules", HTMLInputElement);
const preview = document.querySelector("#preview");
const changes = document.querySelector("#changes");
const key = `lab-rules-${one("main", HTMLElement).dataset.account}`;

/** Counts edits, so that a late answer about an older text is dropped. */
let version = 0;
let timer = 0;

const writing = () => ({ house: editor.value, rules: gather(under) });

/** @param {unknown} error */
const complain = (error) => (trouble.textContent = reason(error));

/** @param {Mark[]} marks */
function draw(marks) {
  const drawn = document.createDocumentFragment();
  let start = 0;
  for (const text of editor.value.split("\n")) {
    const line = drawn.appendChild(document.createElement("div"));
    let done = 0;
    for (const mark of marks.filter(({ from }) => from >= start && from <= start + text.length)) {
      const [from, to] = [mark.from, mark.to].map((at) => Math.max(done, at - start));
      line.append(text.slice(done, from), Object.assign(document.createElement("mark"), { textContent: text.slice(from, to) }));
      line.className = `has-${mark.class}`;
      done = to;
    }
    line.append(text.slice(done));
    start += text.length + 1;
  }
  lines.replaceChildren(drawn);
}

async function check() {
  const asked = version;
  /** @type {{html: string, marks: Mark[]}} */
  const { html, marks } = editor.value.trim() ? await (await post("/lab/rules/check", writing())).json() : { html: "", marks: [] };
  if (asked !== version) return;
  findings.innerHTML = html;
  editor.ariaInvalid = String(Boolean(findings.querySelector(".problem")));
  draw(marks);
}

function edited() {
  version += 1;
  trouble.textContent = "";
  changes?.replaceChildren();
  samples.hidden = Boolean(editor.value.trim());
  draw([]);
  clearTimeout(timer);
  timer = setTimeout(() => check().catch(complain), PAUSE_MS);
  localStorage.setItem(key, editor.value);
}

/** @param {string | undefined} text */
function replace(text) {
  if (text === undefined) return;
  if (editor.value.trim() && !confirm("Replace the house rules in the editor?")) return;
  editor.value = text;
  editor.focus();
  edited();
}

/** @param {boolean} confirmed */
async function apply(confirmed) {
  if (!preview || !changes) return;
  const asked = version;
  try {
    const html = await (await post("/lab/rules/apply", { ...writing(), ...gather(preview), confirmed })).text();
    if (confirmed || asked === version) changes.innerHTML = html;
  } catch (error) {
    changes.replaceChildren(Object.assign(document.createElement("p"), { className: "problem", textContent: reason(error) }));
  }
  if (confirmed) (changes.querySelector("a") ?? preview.querySelector("button"))?.focus();
}

editor.addEventListener("input", edited);
under.addEventListener("change", edited);
upload.addEventListener("change", () => textOf(upload).then(replace).catch(complain));
samples.addEventListener("click", (event) => replace(source(event, "button")?.getAttribute("value") ?? undefined));

findings.addEventListener("click", (event) => {
  const place = source(event, "[data-from]")?.dataset;
  if (!place) return;
  editor.focus();
  editor.setSelectionRange(Number(place.from), Number(place.to));
  lines.children[editor.value.slice(0, Number(place.from)).split("\n").length - 1].scrollIntoView({ block: "center" });
});

one("#download", HTMLElement).addEventListener("click", () => download("house.toml", new Blob([editor.value])));
one("#download-merged", HTMLElement).addEventListener("click", () => {
  post("/lab/rules/merged", writing())
    .then(async (response) => download("game.toml", await response.blob()))
    .catch(complain);
});

preview?.addEventListener("change", edited);
preview?.addEventListener("submit", (event) => {
  event.preventDefault();
  apply(false);
});
changes?.addEventListener("click", (event) => source(event, "#apply") && apply(true));

editor.value = localStorage.getItem(key) ?? "";
edited();
