// Forms that spell a table command: the verb, the switches, then each field's name and value.

/** @typedef {HTMLInputElement | HTMLSelectElement} Field */

/**
 * @param {HTMLFormElement} form
 * @returns {Field[]}
 */
function fieldsOf(form) {
  return [...form.elements].filter((field) => field instanceof HTMLInputElement || field instanceof HTMLSelectElement);
}

/**
 * @param {Field} field
 * @returns {field is HTMLInputElement}
 */
function isTick(field) {
  return field.type === "checkbox";
}

/**
 * @param {HTMLFormElement} form
 * @param {{forOdds?: boolean, button?: HTMLElement | null}} options
 * @returns {string}
 */
export function commandOf(form, { forOdds = false, button = null }) {
  const fields = fieldsOf(form);
  /** @type {(Field | HTMLButtonElement)[]} */
  const given = fields.filter((field, at) => {
    const isLeftOut =
      (forOdds && "notForOdds" in field.dataset) || ("follows" in field.dataset && !fields[at - 1]?.value);
    return field.value !== "" && !isLeftOut && (!isTick(field) || field.checked);
  });
  if (button instanceof HTMLButtonElement && button.value) given.push(button);
  const rank = (/** @type {Field | HTMLButtonElement} */ field) =>
    field.name === "/" ? 0 : field.closest("[data-leads]") ? 1 : 2;
  const words = given.sort((one, other) => rank(one) - rank(other)).map((field) => field.name + field.value);
  // "as Aiko attack" becomes "as Aiko odds attack".
  const verb = (form.dataset.verb ?? "").replace(/\w+$/u, forOdds ? "odds $&" : "$&");
  return verb + words.join("");
}

/**
 * What has been entered in each form, which outlives a redrawing of its panel.
 * @type {Map<string, Map<string, string | boolean>>}
 */
const entered = new Map();

/**
 * The choices, such as a target or a weapon, that each form was last sent with. One holds while its option `data-lasts`.
 * @type {Map<string, Map<string, string>>}
 */
const lasting = new Map();

/**
 * @param {Field} field
 * @returns {string}
 */
function keyOf(field) {
  return isTick(field) ? field.name + field.value : (field.labels?.[0]?.firstElementChild?.textContent ?? field.name);
}

/** @param {Field} field */
export function remember(field) {
  const id = field.form?.getAttribute("id") ?? "";
  entered.set(id, (entered.get(id) ?? new Map()).set(keyOf(field), isTick(field) ? field.checked : field.value));
}

/** @param {HTMLFormElement} form */
export function restore(form) {
  const id = form.getAttribute("id") ?? "";
  for (const field of fieldsOf(form)) {
    const last = lasting.get(id)?.get(keyOf(field));
    const lasts = [...field.querySelectorAll("option")].some((it) => it.value === last && "lasts" in it.dataset);
    const value = entered.get(id)?.get(keyOf(field)) ?? (lasts ? last : undefined);
    if (typeof value === "boolean" && isTick(field)) field.checked = value;
    const isOffered = !(field instanceof HTMLSelectElement) || [...field.options].some((it) => it.value === value);
    if (typeof value === "string" && isOffered && field.value !== value) field.value = value;
  }
  // A skill moves the stat before it to its usual one, unless a stat has been chosen.
  const skill = form.querySelector("[data-stat]:checked");
  const stat = skill?.closest("label")?.previousElementSibling?.querySelector("select");
  if (stat && !entered.get(id)?.has(keyOf(stat))) stat.value = skill?.getAttribute("data-stat") ?? "";
}

/**
 * Sends a form, and clears it if that went through, since modifiers and dice are for one roll.
 * @param {HTMLFormElement} form
 * @param {() => Promise<boolean>} send
 */
export async function spend(form, send) {
  const id = form.getAttribute("id") ?? "";
  const choices = new Map(fieldsOf(form).map((field) => [keyOf(field), field.value]));
  if (!(await send()) || "sticky" in form.dataset) return;
  lasting.set(id, choices);
  entered.delete(id);
  form.reset();
  restore(form);
}
