// A table's log, which follows the newest passage unless its reader has scrolled away.

import { one } from "./page.js";

const MOST_PASSAGES = 2000;
const NEAR_THE_END = 60;

const log = one("#log", HTMLElement);
const news = one("#news", HTMLElement);
/** Where a long answer left the log. One who has not scrolled since is still following. */
let restingAt = -1;

function isFollowing() {
  return log.scrollHeight - log.scrollTop - log.clientHeight < NEAR_THE_END || log.scrollTop === restingAt;
}

export function toEnd() {
  log.scrollTop = log.scrollHeight;
  restingAt = -1;
}

/**
 * Keeps to the end of the log through a change that may resize it.
 * @param {() => void} change
 */
export function following(change) {
  const wasFollowing = isFollowing();
  change();
  if (wasFollowing) toEnd();
}

/** @param {string} html */
export function replace(html) {
  const fromEnd = log.scrollHeight - log.scrollTop;
  following(() => {
    log.innerHTML = html;
    log.scrollTop = log.scrollHeight - fromEnd;
  });
}

/** @param {string} html */
export function append(html) {
  following(() => {
    log.querySelector(":scope > .empty")?.remove();
    log.insertAdjacentHTML("beforeend", html);
    if (log.childElementCount > MOST_PASSAGES) log.firstElementChild?.remove();
  });
  const added = Object.assign(document.createElement("div"), { innerHTML: html });
  added.querySelectorAll("small, button").forEach((detail) => detail.remove());
  news.replaceChildren(Object.assign(document.createElement("p"), { textContent: added.textContent }));
}

/**
 * Adds what only this reader is told, and shows it from its start however long it is.
 * @param {string} html
 */
export function answer(html) {
  append(html);
  toEnd();
  const hidden = log.getBoundingClientRect().top - (log.lastElementChild?.getBoundingClientRect().top ?? 0);
  log.scrollTop -= Math.max(0, hidden);
  restingAt = log.scrollTop;
}
