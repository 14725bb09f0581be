// The look-up box: from its fields to a test, and from a number right to its result.
//
// data.tests has an entry for each test, under "items/choices":
//   name      what the test is
//   rows      "known low high" for each number right, joined by "|"
//   grades    one for each number right, where the document has them
//   mark      the pass mark, where it has verdicts; null if nobody can pass
//   passing   that mark and its reason, in words
//   usual     or else the pass mark at each of data.usualStandards
//   needs     with bands, how many items an examinee must know for each but the last of data.bands
// data.words has the sentences of pages/wording.py. grading.js says what the look-up page adds.
const data = JSON.parse(document.getElementById("data").textContent);
const form = document.getElementById("box");
const fields = form.elements;
const output = form.querySelector("output");
const isLookUpPage = Boolean(fields.standard);
const TEST_FIELDS = ["items", "choices", "standard", "grades"].filter((name) => fields[name]);
const BAR_SHARE = 0.4; // a bar that takes more of the screen than this scrolls away

function element(tag, text = "", className = "") {
  const made = document.createElement(tag);
  made.textContent = text;
  if (className) made.className = className;
  return made;
}

// A spreadsheet may show 28 as 28.00. Anything else is no whole number.
function whole(text) {
  const digits = text.normalize("NFKC").trim().match(/^(\d{1,9})([.,]00?)?$/);
  return digits ? Number(digits[1]) : null;
}

// The ratio of two non-negative BigInts in units of its last digit, halves rounded up.
function units(top, bottom, digits = 0) {
  return (2n * 10n ** BigInt(digits) * top + bottom) / (2n * bottom);
}

function spell(amount, digits) {
  if (amount < 0n) return `-${spell(-amount, digits)}`;
  const text = String(amount).padStart(digits + 1, "0");
  return digits ? `${text.slice(0, -digits)}.${text.slice(-digits)}` : text;
}

const signed = (text) => text.replace(/^-(?=\d)/, "−");
const andList = (words) => new Intl.ListFormat("en-GB").format(words.map(String));

function fill(sentence, figures) {
  return sentence.replace(/\{(\w+)\}/g, (_, name) => figures[name]).replaceAll(" 1 items", " 1 item");
}

// What a row's score and interval mean, a sentence for each.
function meaningOf(test, right) {
  const row = test.rows[right];
  const figures = { ...row, right, items: test.items, level: data.level, who: "the examinee" };
  const interval = row.low === row.high ? data.words.pointInterval : data.words.interval;
  return [fill(data.words.score, figures), fill(interval, figures)];
}

const titleOf = (test) => `${test.name}. ${test.passing?.[0] ?? ""}`.trim();

// The numbers right that each band takes, and why that is more than a plain count would ask.
function bandsOf({ bands, needs, grades, items }) {
  const list = element("ul", "", "bands");
  for (const name of bands) {
    const [least, most] = [grades.indexOf(name), grades.lastIndexOf(name)];
    const range = least === most ? least : `${least}–${most}`;
    list.appendChild(element("li")).append(element("b", name), least < 0 ? " not on this test" : ` ${range} right`);
  }
  const raised = needs.findLastIndex((known, band) => grades.indexOf(bands[band]) > known);
  if (raised < 0) return [list];
  const [name, right] = [bands[raised], grades.indexOf(bands[raised])];
  return [list, element("p", `Guessing is why ${name} takes ${right} right of ${items}, and not just ${needs[raised]}.`)];
}

// The pass mark in bold, its reason, and the grades.
function termsOf(test) {
  if (!test.passing) return [];
  const [lead, reason] = test.passing;
  const terms = element("p");
  terms.append(element("b", lead), ` ${reason} ${test.grading}`);
  return [terms, ...(test.bands ? bandsOf(test) : [])];
}

// A field that can't be used. `isWaiting` if it is only empty.
class Refusal extends Error {
  constructor(field, message, isWaiting = false) {
    super(message);
    Object.assign(this, { field, isWaiting });
  }
}

function testInFields() {
  const items = whole(fields.items.value);
  const choices = fields.choices.closest("label").hidden ? data.choices[0] : whole(fields.choices.value);
  const typed = Object.entries({ items, choices });
  for (const [name, number] of typed) {
    if (fields[name].value.trim() && !data[name].includes(number)) throw new Refusal(name, data.advice[name]);
  }
  for (const [name, number] of typed) {
    if (number === null) throw new Refusal(name, `First type the number of ${name}.`, true);
  }
  const key = `${items}/${choices}`;
  const test = { key, items, choices, grading: data.grading, bands: data.bands, ...data.tests[key] };
  const rows = test.rows.split("|").map((row) => row.split(" "));
  if (isLookUpPage) return graded(test, rows, fields.standard.value, fields.grades.value);
  test.rows = rows.map(([known, low, high], right) => ({ known, low, high, grade: test.grades?.[right] }));
  return test;
}

// The test that the fields describe, or `refusal`: what is wrong with them.
function chosenTest() {
  try {
    return testInFields();
  } catch (refusal) {
    if (refusal instanceof Refusal) return { refusal };
    throw refusal;
  }
}

function resultOf(test, right) {
  if (right === null || right > test.items) return null;
  const result = { right, ...test.rows[right] };
  if (test.passing) result.verdict = test.mark !== null && right >= test.mark ? "pass" : "fail";
  return result;
}

function helpButton(test) {
  const text = test.usual ? "Meaning and pass marks" : "What it means";
  return Object.assign(element("button", text, "link"), { type: "button", onclick: showHelp });
}

function showResult(test, result) {
  let refusal = test.refusal;
  if (!refusal && !result && fields.right.value.trim()) {
    refusal = new Refusal("right", `The number right must be a whole number from 0 to ${test.items}.`);
  }
  const faulty = refusal && !refusal.isWaiting ? refusal.field : null;
  for (const input of form.querySelectorAll("input")) input.setAttribute("aria-invalid", input.name === faulty);
  for (const note of form.querySelectorAll("[data-faults]")) {
    note.textContent = note.dataset.faults.split(" ").includes(faulty) ? refusal.message : "";
  }
  output.className = faulty ? "error" : "";
  const named = titleOf(test);
  if (refusal) output.textContent = refusal.message;
  else if (!result) output.textContent = `${named} Type a number right.`;
  else {
    const share = result.share ? ` (${result.share})` : "";
    output.replaceChildren(element("b", result.known), ` known${share}; ${data.level} interval ${result.low}–${result.high}. `);
    if (result.verdict) output.append(element("strong", result.verdict, result.verdict), " ");
    if (result.grade) output.append(element("strong", `grade ${signed(result.grade)}`), " ");
    output.append(element("small", `${result.right} right of ${named}`));
  }
  if (!isLookUpPage && !refusal) output.append(" ", helpButton(test));
}

// The look-up page has room to explain itself. A book or a card does so in `showHelp`.
function explain(test, result) {
  document.getElementById("passing").replaceChildren(...termsOf(test));
  document.getElementById("meaning").textContent = result ? meaningOf(test, result.right).join(" ") : "";
  fields.standard.placeholder = test.standard ?? "";
  for (const button of form.querySelectorAll("#usual button")) {
    button.setAttribute("aria-pressed", button.value === fields.grades.value);
  }
}

function findCell(test, right) {
  for (const head of document.querySelectorAll(`th[data-test="${test.key}"]`)) {
    const keys = [...head.closest("table").querySelectorAll("tbody th")];
    const row = keys.find((key) => key.textContent === String(right))?.parentElement;
    if (row) return row.cells[head.cellIndex];
  }
}

// Keeps a bar at the top of the screen if there is room, and says whether it did.
function pinBar() {
  const isPinned = !isLookUpPage && form.offsetHeight <= BAR_SHARE * innerHeight;
  form.classList.toggle("pinned", isPinned);
  document.documentElement.style.setProperty("--bar", `${isPinned ? form.offsetHeight : 0}px`);
  return isPinned;
}

let shownFields; // those that the card and the class were last made for
function show({ scrolls }) {
  const test = chosenTest();
  const result = test.refusal ? null : resultOf(test, whole(fields.right.value));
  showResult(test, result);
  if (isLookUpPage) explain(test, result);
  const testFields = JSON.stringify(TEST_FIELDS.map((name) => fields[name].value));
  if (testFields !== shownFields) {
    showCard(test);
    showClass(test);
  }
  shownFields = testFields;
  document.querySelector(".found")?.classList.remove("found");
  const cell = test.refusal ? null : findCell(test, result?.right ?? 0);
  if (result) cell?.classList.add("found");
  // Go to the cell, unless that would hide the fields or someone is working on a pasted class.
  const isBusy = classBox.open && (pasted.value || !result);
  if (pinBar() && scrolls && !isBusy) cell?.scrollIntoView({ block: "center", inline: "nearest" });
}

form.addEventListener("input", (event) => {
  if (TEST_FIELDS.includes(event.target.name)) recordTest();
  show({ scrolls: true });
});
form.addEventListener("focusin", (event) => {
  if (event.target.inputMode === "numeric") event.target.select();
});
form.addEventListener("submit", (event) => event.preventDefault());
form.addEventListener("keydown", (event) => {
  if (event.key !== "Enter" || !event.target.name) return;
  // The next paper's number replaces this one, while the result stays.
  event.preventDefault();
  const next = fields[chosenTest().refusal?.field ?? "right"];
  next.focus({ preventScroll: !isLookUpPage });
  next.select();
});
document.getElementById("usual")?.addEventListener("click", ({ target }) => {
  if (!target.value) return;
  fields.grades.value = fields.grades.value === target.value ? "" : target.value;
  fields.grades.dispatchEvent(new Event("input", { bubbles: true }));
});

// A panel too wide for the screen scrolls by itself, with its heads in view.
function fitScreen() {
  const panels = [...document.querySelectorAll(".sheet .panel")];
  const areWide = panels.map((panel) => panel.firstElementChild.offsetWidth > panel.offsetWidth + 1);
  panels.forEach((panel, i) => panel.classList.toggle("scrolls", areWide[i]));
  pinBar();
  fitResults();
}

addEventListener("DOMContentLoaded", () => {
  form.hidden = classBox.hidden = false;
  openAddress();
  // The box changes size with the window and with the size of the text.
  new ResizeObserver(() => requestAnimationFrame(fitScreen)).observe(form);
  addEventListener("resize", fitScreen);
});
