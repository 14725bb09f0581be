// A pasted class on screen. Its text stays in the text area: never in the address, or in any storage.
const classBox = document.getElementById("class");
const pasted = document.getElementById("pasted");
const columnChoice = document.querySelector("#which select");
const headed = document.getElementById("headed");
const overview = document.getElementById("overview");
const results = document.getElementById("results");
const more = document.getElementById("more");
const FIRST_ROWS = 200; // a longer table would hold up each keystroke
const MOST_LISTED = 8; // rows in one message
const MOST_PRINTED = 4; // of the pasted columns, beside the scored one
const MOST_BARS = 21;
const SAMPLE_LENGTH = 3;
const ASIDE = {
  title: "left out: above the headings",
  maximum: "left out: the maximum",
  summary: "left out: a summary",
  unsure: "left out: tick it if it is an examinee",
};

let said = { ticks: new Map() }; // what the user chose about this paste
let paste; // its layout and rows, as last shown

function showClass(test) {
  paste = readPaste(pasted.value, test.items, said);
  for (const row of paste.body) row.isIn = said.ticks.get(row.key) ?? !row.aside;
  const stop = test.refusal || paste.top ? stopFor(test) : "";
  const examinees = stop ? [] : paste.body.filter((row) => row.isIn);
  for (const row of examinees) Object.assign(row, outcomeOf(row, paste.column, test));
  const scored = examinees.filter((row) => row.result).map((row) => row.result);
  const faults = document.getElementById("faults");
  faults.textContent = paste.top ? stop || faultsInWords() : "";
  faults.className = test.refusal?.isWaiting || paste.column === null ? "asks" : "error";
  showLayout();
  showOverview(test, scored);
  copying.hidden = !scored.length;
  copying.lastElementChild.textContent = "";
  showRows(test, stop ? [] : resultColumns(test));
}

function stopFor(test) {
  if (test.refusal) return test.refusal.message;
  if (paste.column === null) return "Which column holds the numbers right? Choose one above.";
  return contradiction(paste, test.items);
}

function faultsInWords() {
  const sentence = (rows, one, several) => {
    const named = rows.slice(0, MOST_LISTED).map((row) => row.number);
    if (rows.length > MOST_LISTED) named.push(`${rows.length - MOST_LISTED} more`);
    if (!rows.length) return "";
    return rows.length === 1 ? `Row ${named[0]} ${one}` : `Rows ${andList(named)} ${several}`;
  };
  const faulty = paste.body.filter((row) => row.fault);
  const unsure = paste.body.filter((row) => row.aside === "unsure" && !said.ticks.has(row.key));
  return [
    sentence(faulty, "has no score. Correct it above, or untick it.", "have no score. Correct them above, or untick them."),
    sentence(unsure, "may be no examinee, and is left out.", "may be no examinees, and are left out."),
  ].join(" ").trim();
}

const headingOf = (column) => (paste.isHeaded && paste.top.cells[column]) || `Column ${column + 1}`;

function showLayout() {
  document.getElementById("layout").hidden = !paste.top;
  if (!paste.top) return;
  headed.checked = paste.isHeaded;
  headed.nextElementSibling.textContent = `Row ${paste.top.number} holds headings`;
  const samples = paste.body.filter((row) => !row.aside).slice(0, SAMPLE_LENGTH);
  const options = Array.from({ length: paste.width }, (_, column) => {
    const sample = samples.map((row) => row.cells[column] || "–");
    return new Option(`${headingOf(column)}: ${sample.join(", ")}`, column);
  });
  columnChoice.replaceChildren(Object.assign(new Option("choose a column", ""), { disabled: true }), ...options);
  columnChoice.value = paste.column ?? "";
  columnChoice.parentElement.hidden = paste.width === 1;
}

function showOverview(test, scored) {
  const summary = document.getElementById("summary");
  const example = document.getElementById("example");
  overview.hidden = !scored.length;
  summary.textContent = example.textContent = "";
  if (overview.hidden) return;
  const passed = scored.filter((result) => result.verdict === "pass").length;
  const verdicts = test.passing ? `: ${passed} passed and ${scored.length - passed} failed` : "";
  const counts = [`${scored.length} scored${verdicts}.`];
  const isNobody = (row) => !row.isIn && row.aside && row.aside !== "unsure";
  const unscored = paste.body.filter((row) => !row.result && !isNobody(row));
  const reasons = unscored.map((row) => (row.isIn ? (row.status ?? "to correct") : "left out"));
  for (const reason of new Set(reasons)) counts.push(`${reasons.filter((each) => each === reason).length} ${reason}.`);
  const total = scored.reduce((sum, result) => sum + result.right, 0);
  counts.push(`The mean is ${spell(units(BigInt(total), BigInt(scored.length), 1), 1)} right.`);
  summary.append(...counts.flatMap((count) => [element("span", count), " "]));
  overview.querySelector("h2").textContent = test.name;
  document.getElementById("terms").replaceChildren(...termsOf(test));
  example.append(element("b", "How to read a row."), ` Take ${meaningOf(test, scored[0].right).join(" ")}`);
  showHistogram(test, scored);
}

// A bar starts at the pass mark, so that none holds both passes and fails.
function showHistogram(test, scored) {
  const span = Math.ceil((test.items + 1) / MOST_BARS);
  const bars = [];
  for (let start = ((test.mark ?? 0) % span) - span; start <= test.items; start += span) {
    const [low, high] = [Math.max(start, 0), Math.min(start + span - 1, test.items)];
    if (low <= high) bars.push({ low, high, count: scored.filter(({ right }) => low <= right && right <= high).length });
  }
  const tallest = Math.max(...bars.map((bar) => bar.count));
  const histogram = document.getElementById("histogram");
  histogram.replaceChildren();
  for (const { low, high, count } of bars) {
    const bar = histogram.appendChild(element("div", count || ""));
    bar.title = `${count} with ${low === high ? low : `${low} to ${high}`} right`;
    bar.style.cssText = `flex-grow: ${high - low + 1}; --height: ${count / tallest}`;
    bar.classList.toggle("failing", resultOf(test, low).verdict === "fail");
    if (low === test.mark) bar.append(element("span", `pass: ${low}`, 2 * low > test.items ? "line late" : "line"));
  }
  histogram.dataset.items = test.items;
  histogram.setAttribute("aria-label", [...histogram.children].map((bar) => bar.title).join(", "));
}

// For each column of results: its head, its class, and its text for a result.
function resultColumns(test) {
  const columns = [["Known", "known", (result) => result.known]];
  if (test.rows[0].share) columns.push(["Percent", "", (result) => result.share]);
  columns.push(["Interval", "", (result) => `${result.low}–${result.high}`]);
  if (test.passing) columns.push(["Result", "verdict", (result) => result.verdict]);
  if (test.grades) columns.push(["Grade", "grade", (result) => signed(result.grade)]);
  return columns;
}

function noteOn(row) {
  if (!row.isIn) return ASIDE[row.aside] ?? "left out";
  return row.fault ?? row.status ?? "";
}

// The class of each pasted column. On paper, names and ids go before other figures.
function pastedColumns() {
  const places = Array.from({ length: paste.width }, (_, column) => column);
  const holdsFigures = (column) => paste.candidates.includes(column);
  const others = places.filter((column) => column !== paste.column);
  const printed = others.sort((a, b) => holdsFigures(a) - holdsFigures(b)).slice(0, MOST_PRINTED);
  return places.map((column) => {
    if (column === paste.column) return "own scored";
    return `own ${holdsFigures(column) ? "figure" : "words"}${printed.includes(column) ? "" : " unprinted"}`;
  });
}

function labelled(text, className, label) {
  const cell = element("td", text, className);
  cell.dataset.label = label;
  return cell;
}

function rowElement(row, own, columns) {
  const line = element("tr", "", row.isIn ? "" : "out");
  line.classList.toggle("stressed", row.result?.verdict === "fail");
  const tick = Object.assign(element("input"), { type: "checkbox", checked: row.isIn, value: row.number });
  tick.setAttribute("aria-label", `Include row ${row.number}`);
  line.appendChild(element("td", "", "tick")).appendChild(element("label")).append(tick, element("span", row.number));
  // Cells past the usual width show in the last column, so that nothing pasted is hidden.
  const cells = [...row.cells.slice(0, paste.width - 1), row.cells.slice(paste.width - 1).join(", ")];
  line.append(...own.map((className, column) => labelled(cells[column] ?? "", className, headingOf(column))));
  if (row.result) line.append(...columns.map(([head, className, text]) => labelled(text(row.result), className, head)));
  else if (columns.length) {
    line.append(Object.assign(element("td", noteOn(row), row.fault ? "note error" : "note"), { colSpan: columns.length }));
  }
  return line;
}

function showRows(test, columns) {
  const own = pastedColumns();
  const heads = [element("th", "Row", "tick"), ...own.map((className, column) => element("th", headingOf(column), className))];
  heads.push(...columns.map(([head]) => element("th", head)));
  // The rows that a message names show wherever they stand.
  const named = paste.body.filter((row) => row.fault).slice(0, MOST_LISTED);
  const shown = paste.body.filter((row, i) => said.showsAll || i < FIRST_ROWS || row.aside || named.includes(row));
  results.replaceChildren();
  const course = document.querySelector(".course")?.textContent ?? "Class list";
  const running = element("th", `${course} · ${titleOf(test)}`); // heads each printed page
  results.createTHead().appendChild(element("tr", "", "running")).append(Object.assign(running, { colSpan: heads.length }));
  results.tHead.insertRow().append(...heads);
  const body = results.createTBody();
  for (const row of shown) body.append(rowElement(row, own, columns));
  results.hidden = !shown.length;
  more.hidden = shown.length === paste.body.length;
  more.textContent = `Show all ${paste.body.length} rows`;
  fitResults();
}

// Where the table is too wide, each row stacks, so that no result is cut off.
function fitResults() {
  results.classList.remove("stacked");
  results.classList.toggle("stacked", results.offsetWidth > classBox.offsetWidth);
}

function say(choice) {
  Object.assign(said, choice);
  showClass(chosenTest());
}

const showAllRows = () => say({ showsAll: true });
more.addEventListener("click", showAllRows);
columnChoice.addEventListener("input", () => say({ column: Number(columnChoice.value), width: paste.width }));
headed.addEventListener("input", () => say({ isHeaded: headed.checked }));
results.addEventListener("input", ({ target }) => {
  const { top } = target.getBoundingClientRect();
  say({ ticks: said.ticks.set(paste.rows[target.value - 1].key, target.checked) });
  // The table is new, and the words above it may be longer. The tick stays under the finger.
  const tick = results.querySelector(`input[value="${target.value}"]`);
  tick?.focus({ preventScroll: true });
  if (tick) scrollBy(0, tick.getBoundingClientRect().top - top);
});

// The choices outlast a correction, typed or pasted, but not a change to another class.
let earlierLines = [];
pasted.addEventListener("input", (event) => {
  const lines = pasted.value.split("\n").filter((line) => line.trim());
  const isTyped = event.data?.length === 1 || event.inputType?.startsWith("delete");
  const unmoved = lines.filter((line, i) => line === earlierLines[i] || line === earlierLines.at(i - lines.length));
  const isSameClass = lines.length > 0 && (isTyped || 2 * unmoved.length >= lines.length);
  if (!isSameClass) said = { ticks: new Map() };
  earlierLines = lines;
  showClass(chosenTest());
});
classBox.addEventListener("toggle", fitResults);
