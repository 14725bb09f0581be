// The look-up box. It reads what the generator made, and computes no score.
//
// data.tests has an entry for each test, under "items/choices":
//   name, note    what the test is, and its pass rule in words
//   rows          "known low high" for each number right, joined by "|"
//   grades        one for each number right, where the document has them
//   mark          the pass mark, where it has verdicts; null if nobody can pass
//   marks         or else a pass mark for each standard, from data.standards[0] percent up
const data = JSON.parse(document.getElementById("data").textContent);
const form = document.getElementById("box");
const fields = form.elements;
const output = form.querySelector("output");
const card = document.getElementById("card");
const KEPT = ["items", "choices", "standard"].filter((name) => fields[name]);

function element(tag, text, className) {
  const made = document.createElement(tag);
  if (text !== undefined && text !== "") made.textContent = text;
  if (className) made.className = className;
  return made;
}

// A spreadsheet may show 28 as 28.00. Anything else is no whole number.
function whole(text) {
  const digits = text.normalize("NFKC").trim().match(/^(\d{1,9})([.,]00?)?$/);
  return digits ? Number(digits[1]) : null;
}

// The test that the fields describe, or what is wrong with them.
function chosenTest() {
  const items = whole(fields.items.value);
  const choices = fields.choices.closest("label").hidden ? data.choices[0] : whole(fields.choices.value);
  if (!data.items.includes(items)) return { field: "items", error: data.advice.items };
  if (!data.choices.includes(choices)) return { field: "choices", error: data.advice.choices };
  const key = `${items}/${choices}`;
  const test = { key, items, ...data.tests[key] };
  test.rows = test.rows.split("|").map((row) => row.split(" "));
  if (fields.standard?.value.trim()) {
    const standard = whole(fields.standard.value.replace("%", ""));
    const [least, most] = data.standards;
    if (standard === null || standard < least || standard > most) {
      return { field: "standard", error: data.advice.standard };
    }
    test.mark = Number(test.marks.split(" ")[standard - least]);
    test.note = `Pass mark: ${test.mark} right. The standard is ${standard}% of the items known. ${data.rule}`;
  }
  return test;
}

function resultOf(test, right) {
  if (right === null || right > test.items) return null;
  const [known, low, high] = test.rows[right];
  const passes = test.mark !== null && right >= test.mark;
  const verdict = test.mark === undefined ? null : passes ? "pass" : "fail";
  return { known, low, high, verdict, grade: test.grades?.[right] };
}

function showResult(test) {
  const typed = fields.right.value.trim();
  const right = whole(typed);
  const result = test.error ? null : resultOf(test, right);
  const faulty = test.error ? test.field : typed && !result ? "right" : null;
  for (const input of form.querySelectorAll("input")) input.setAttribute("aria-invalid", input.name === faulty);
  output.className = faulty ? "error" : "";
  const mark = test.mark === undefined ? "" : test.mark === null ? " Nobody can pass." : ` Pass mark: ${test.mark}.`;
  if (test.error) output.textContent = test.error;
  else if (faulty) output.textContent = `The number right must be a whole number from 0 to ${test.items}.`;
  else if (!result) output.textContent = `${test.name}.${mark} Type a number right.`;
  else {
    output.replaceChildren(element("b", result.known), ` known; ${data.level} interval ${result.low}–${result.high}. `);
    if (result.verdict) output.append(element("strong", result.verdict, result.verdict), " ");
    if (result.grade) output.append(element("strong", `grade ${result.grade}`), " ");
    output.append(element("small", `${right} right of ${test.name}.${mark}`));
  }
  document.documentElement.style.setProperty("--bar", `${form.offsetHeight}px`);
  return result && right;
}

// The card of one test: its rows in a few panels side by side, which fit one sheet.
function showCard(test) {
  card.hidden = document.getElementById("print").disabled = Boolean(test.error);
  if (test.error) return;
  card.querySelector("h2").textContent = test.name;
  card.querySelector("h2 + p").textContent = test.note ?? "";
  const across = test.items > 160 ? 5 : test.items > 90 ? 4 : test.items > 50 ? 3 : test.items > 15 ? 2 : 1;
  const length = 5 * Math.ceil(test.items / across / 5);
  const shelf = card.querySelector(".shelf");
  shelf.replaceChildren();
  shelf.classList.toggle("roomy", length <= 30);
  let table, body;
  test.rows.forEach(([known, low, high], right) => {
    if (right % length === 0 && right < test.items) {
      table = shelf.appendChild(element("div", "", "panel")).appendChild(element("table"));
      const names = ["Right", "Known", test.grades ? "Grade" : `${data.level}\ninterval`];
      const heads = names.map((name) => Object.assign(element("th", name), { scope: "col" }));
      if (fields.standard) heads[1].dataset.test = test.key;
      table.createTHead().insertRow().append(...heads);
    }
    if (right % 5 === 0) body = table.createTBody();
    if (right === test.mark) {
      const line = Object.assign(body.insertRow(), { className: "pass" }).insertCell();
      line.colSpan = 3;
      line.append(element("span", "Pass from here"));
    }
    const key = Object.assign(element("th", right), { scope: "row" });
    body.insertRow().append(key, element("td", known), element("td", test.grades?.[right] ?? `${low}–${high}`));
  });
}

function findCell(test, right) {
  for (const head of document.querySelectorAll(`th[data-test="${test.key}"]`)) {
    const keys = [...head.closest("table").querySelectorAll("tbody th")];
    const row = keys.find((key) => key.textContent === String(right))?.parentElement;
    if (row) return row.cells[head.cellIndex];
  }
}

let shown; // the fields that the card and the class were last made for
function show(scrolls) {
  const test = chosenTest();
  const right = showResult(test);
  const state = KEPT.map((name) => fields[name].value).join("|");
  if (state !== shown) {
    showCard(test);
    showClass(test);
  }
  shown = state;
  document.querySelector(".found")?.classList.remove("found");
  const cell = test.error ? null : findCell(test, right ?? 0);
  if (right !== null) cell?.classList.add("found");
  // In a book, go to the cell, unless someone is working on a pasted class.
  const isBusy = classBox.open && (pasted.value || right === null);
  if (scrolls && cell && !fields.standard && !isBusy) cell.scrollIntoView({ block: "center", inline: "nearest" });
}

// The address holds the test. Typing in one field makes one step for the Back button.
let isTyping = false;
function toAddress() {
  const kept = KEPT.map((name) => [name, whole(fields[name].value.replace("%", "")) ?? ""]);
  const address = `#${new URLSearchParams(kept)}`;
  if (address !== location.hash) history[isTyping ? "replaceState" : "pushState"](null, "", address);
  isTyping = true;
}

function fromAddress() {
  const address = new URLSearchParams(location.hash.slice(1));
  for (const name of KEPT) fields[name].value = address.get(name) ?? data.example[name] ?? "";
  isTyping = false;
  show(address.has("items"));
}

form.addEventListener("input", (event) => {
  if (KEPT.includes(event.target.name)) toAddress();
  show(true);
});
form.addEventListener("focusin", (event) => {
  isTyping = false;
  event.target.select?.();
});
form.addEventListener("submit", (event) => event.preventDefault());
form.addEventListener("keydown", (event) => {
  if (event.key !== "Enter" || !event.target.name) return;
  // The next paper's number replaces this one, while the result stays.
  event.preventDefault();
  fields.right.focus({ preventScroll: true });
  fields.right.select();
});
addEventListener("popstate", fromAddress);

// A link within the page would replace the test in the address.
document.addEventListener("click", (event) => {
  const target = document.getElementById(event.target.closest("a[href^='#']")?.hash.slice(1));
  if (!target) return;
  event.preventDefault();
  if (target === classBox) classBox.open = true;
  target.scrollIntoView();
  if (target === classBox) pasted.focus({ preventScroll: true });
});

document.getElementById("print").addEventListener("click", () => {
  // A card's page is its test already.
  if (Object.keys(data.tests).length > 1) document.body.classList.add("printing-one");
  print();
});
addEventListener("afterprint", () => document.body.classList.remove("printing-one"));

// A panel too wide for the screen scrolls by itself, with its heads in view.
function markWidePanels() {
  const panels = [...document.querySelectorAll(".sheet .panel")];
  const areWide = panels.map((panel) => panel.firstElementChild.offsetWidth > panel.offsetWidth + 1);
  panels.forEach((panel, i) => panel.classList.toggle("scrolls", areWide[i]));
}
addEventListener("resize", markWidePanels);

addEventListener("DOMContentLoaded", () => {
  history.scrollRestoration = "manual";
  form.hidden = classBox.hidden = false;
  markWidePanels();
  fromAddress();
});
