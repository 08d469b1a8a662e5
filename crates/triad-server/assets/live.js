// A table's page: sends commands over a WebSocket, and draws what the server sends back.

import { commandOf, remember, restore, spend } from "./forms.js";
import * as log from "./log.js";
import { download, one, redraw, source } from "./page.js";

/**
 * @typedef {{log?: string, whole?: boolean, at?: string, panels: Record<string, string>}} Update
 * @typedef {{id: string, html: string, document: {extension: string, name: string | null, text: string} | null}} Done
 * @typedef {object} Message
 * @property {Update} [update]
 * @property {Done} [done]
 * @property {{id: string, why: string}} [refused]
 * @property {{id: string, html: string}} [odds]
 * @property {{typed: string, html: string}} [hints]
 */

const NO_LONGER_WELCOME = 4001;

const main = one("main", HTMLElement);
const title = document.title;
const hints = one("#hints", HTMLElement);
const problem = one("#problem", HTMLElement);
const offline = one("#offline", HTMLElement);
const typed = one("#typed", HTMLInputElement);
const mode = one("#mode", HTMLSelectElement);

/** @type {Record<string, string>} */
const focus = { screen: main.dataset.screen ?? "", name: main.dataset.name ?? "" };
/**
 * Commands that the server has not answered. They are sent again after a break, and it carries each out once.
 * @type {Map<string, {text: string, settle: (isDone: boolean) => void}>}
 */
const unanswered = new Map();
/** @type {string[]} */
const history = [];
/** @type {WebSocket} */
let socket;
let lastHeard = "";
/** @type {string | null} */
let lastTurn = null;
let failures = 0;
let recalled = 0;

/** @param {object | string} message */
function send(message) {
  if (socket.readyState === WebSocket.OPEN) socket.send(JSON.stringify(message));
}

/**
 * @param {string} text
 * @returns {Promise<boolean>} whether it was carried out
 */
function give(text) {
  // The server would close the socket, and the command would be sent again for ever.
  if ([...text].length > typed.maxLength) {
    problem.textContent = `That is over the limit of ${typed.maxLength} characters.`;
    return Promise.resolve(false);
  }
  const id = crypto.getRandomValues(new Uint32Array(4)).join("-");
  problem.textContent = "";
  log.toEnd();
  send({ command: { id, text } });
  main.ariaBusy = "true";
  return new Promise((settle) => unanswered.set(id, { text, settle }));
}

/**
 * @param {string} id
 * @param {boolean} isDone
 */
function answered(id, isDone) {
  unanswered.get(id)?.settle(isDone);
  unanswered.delete(id);
  main.ariaBusy = String(unanswered.size > 0);
}

/** Asks for the odds of every form that shows them. An answer for what a form no longer says is dropped. */
function askOdds() {
  for (const output of main.querySelectorAll("output")) {
    output.ariaBusy = null;
    if (!output.form || !output.checkVisibility()) continue;
    const text = commandOf(output.form, { forOdds: true });
    output.dataset.asked = text;
    output.ariaBusy = "true";
    send({ odds: { id: text, text } });
  }
}

/** @param {string} pane */
function show(pane) {
  log.following(() => (main.dataset.pane = pane));
  for (const tab of main.querySelectorAll("[data-show]")) tab.ariaPressed = String(tab.matches(`[data-show=${pane}]`));
  askOdds();
}

/** Brings the controls into sight when a turn comes that they are for, and tells a player so in the browser's tab. */
function noticeTurn() {
  const turn = one("#turn .status p", HTMLElement).textContent;
  if (turn === lastTurn) return;
  lastTurn = turn;
  const isOwn = Boolean(main.querySelector("#turn .yours"));
  document.title = isOwn ? `Your turn · ${title}` : title;
  if (isOwn) show("act");
  if (isOwn || main.dataset.role === "GM") main.querySelector("#act")?.scrollTo(0, 0);
}

/** What is in the box, if it is the start of a command. */
function typedCommand() {
  const isCommand = /^[/+](\p{L}|$)/u.test(typed.value) || (mode.value === "" && typed.value !== "");
  return isCommand ? typed.value : null;
}

function askHints() {
  if (typedCommand()) send({ hints: typed.value });
  else log.following(() => hints.replaceChildren());
}

/** @param {Update} update */
function draw({ log: passages, whole = false, at, panels }) {
  log.following(() => Object.entries(panels).forEach(([id, html]) => redraw(one(`#${id}`, HTMLElement), html)));
  // The frame around the panels was drawn for one role.
  if (one("#turn [data-role]", HTMLElement).dataset.role !== main.dataset.role) location.assign(location.href);
  main.querySelectorAll("form").forEach(restore);
  noticeTurn();
  if (passages) (whole ? log.replace : log.append)(passages);
  lastHeard = at ?? lastHeard;
  if (Object.keys(panels).length > 0) askOdds();
}

/** @param {Message} message */
function receive({ update, done, refused, odds, hints: offered }) {
  if (update) draw(update);
  if (done) {
    if (done.html) log.answer(done.html);
    const file = done.document;
    if (file) download(file.name ?? `triad.${file.extension}`, new Blob([file.text]));
    answered(done.id, true);
  }
  if (refused) {
    problem.textContent = refused.why;
    answered(refused.id, false);
  }
  if (offered && offered.typed === typedCommand()) log.following(() => (hints.innerHTML = offered.html));
  for (const output of main.querySelectorAll("output")) {
    if (!odds || output.dataset.asked !== odds.id) continue;
    log.following(() => (output.innerHTML = odds.html));
    output.ariaBusy = null;
  }
}

function connect() {
  const url = new URL(main.dataset.socket ?? "", location.href.replace(/^http/u, "ws"));
  const [actor, turn] = [main.querySelector("#actor"), main.querySelector("[data-turn]")?.getAttribute("data-turn")];
  if (actor instanceof HTMLSelectElement) focus.name = actor.value;
  url.search = String(new URLSearchParams(focus));
  if (lastHeard) url.searchParams.set("since", lastHeard);
  if (turn) url.searchParams.set("to_move", turn);
  socket = new WebSocket(url);
  socket.onmessage = (event) => receive(JSON.parse(event.data));
  socket.onopen = () => {
    failures = 0;
    offline.textContent = "";
    for (const [id, { text }] of unanswered) send({ command: { id, text } });
  };
  socket.onclose = async (event) => {
    offline.textContent = "Reconnecting. What you send will go through when the table is back.";
    // A refused socket does not say why, but the page does.
    const status = failures > 0 ? (await fetch(location.href, { method: "HEAD" }).catch(() => null))?.status : null;
    if (event.code === NO_LONGER_WELCOME || status === 401 || status === 404) location.assign(location.href);
    else setTimeout(connect, Math.min(5000, 200 * 2 ** failures++) * (0.5 + Math.random()));
  };
}

main.addEventListener("click", (event) => {
  const button = source(event, "[data-command]");
  // A double click is one press, and would otherwise skip a turn.
  const isWanted = button && event.detail < 2 && (!button.dataset.confirm || confirm(button.dataset.confirm));
  if (isWanted) void give(button.dataset.command ?? "");
  if (source(event, "#earlier")) send("earlier");
  const pane = source(event, "[data-show]")?.dataset.show;
  if (pane) show(pane);
  const fold = source(event, "[data-opens]")?.dataset.opens;
  if (fold) {
    show("gm");
    one(`#${fold}`, HTMLDetailsElement).open = true;
  }
});

hints.addEventListener("click", (event) => {
  const offer = source(event, "button");
  if (!(offer instanceof HTMLButtonElement)) return;
  typed.value = offer.value;
  typed.focus();
  askHints();
});

typed.addEventListener("input", askHints);

main.addEventListener("input", ({ target: field }) => {
  if (!(field instanceof HTMLInputElement || field instanceof HTMLSelectElement)) return;
  if (field.dataset.focus) {
    focus[field.dataset.focus] = field.value;
    send({ focus });
  } else if (field.form?.dataset.verb) {
    remember(field);
    restore(field.form);
    if (field.form.querySelector("output")) askOdds();
  }
});

main.addEventListener("toggle", askOdds, true);

// On a phone, what a fold holds would open out of sight.
main.addEventListener("click", (event) => {
  const fold = source(event, "summary")?.parentElement;
  if (fold && !fold.matches("[open]")) requestAnimationFrame(() => fold.scrollIntoView({ block: "nearest" }));
});

main.addEventListener("submit", async (event) => {
  const form = event.target;
  if (!(form instanceof HTMLFormElement) || !form.dataset.verb) return;
  event.preventDefault();
  if (form.ariaBusy === "true") return;
  form.ariaBusy = "true";
  await spend(form, () => give(commandOf(form, { button: event.submitter })));
  form.ariaBusy = null;
  askOdds();
});

one("#chat", HTMLFormElement).addEventListener("submit", async (event) => {
  event.preventDefault();
  const text = typed.value.trim();
  if (!text) return;
  recalled = history.push(text);
  typed.value = "";
  askHints();
  const isDone = await give(/^[/+]\p{L}/u.test(text) ? text : mode.value + text);
  if (!isDone && !typed.value) typed.value = text;
});

typed.addEventListener("keydown", (event) => {
  const step = { ArrowUp: -1, ArrowDown: 1 }[event.key];
  if (!step || typed.value !== (history[recalled] ?? "")) return;
  event.preventDefault();
  recalled = Math.max(0, Math.min(history.length, recalled + step));
  typed.value = history[recalled] ?? "";
  askHints();
});

connect();
