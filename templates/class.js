// A pasted class on screen. Its text stays in the text area: never in the address, or in any storage.
const classBox = document.getElementById("class");
const pasted = document.getElementById("pasted");
const columnChoice = document.querySelector("#which select");
const headed = document.getElementById("headed");
const overview = document.getElementById("overview");
const results = document.getElementById("results");
const more = document.getElementById("more");
const accepted = document.getElementById("accepted");
const FIRST_ROWS = 200; // a longer table would hold up each keystroke
const MOST_LISTED = 8; // rows in one message
const MOST_SHOWN = 8; // pasted columns; of more, the screen shows just those that print
const MOST_BARS = 21;
const SAMPLE_LENGTH = 3;
const LONGEST_NAME = 40; // characters, in a message
const FEWEST_ITEMS = 10; // on a shorter test, a 0 needs no explanation
// What is said of some rows, after their names: its class, its words for one row, and for several.
const MESSAGES = {
  fault: ["error", "has no score. Correct it above, or untick it.", "have no score. Correct them above, or untick them."],
  headings: ["asks", "is left out. If it holds headings, say so above. If it is an examinee, tick it below."],
  doubt: [
    "asks",
    "may be no examinee, and is left out. Tick it below to score it.",
    "may be no examinees, and are left out. Tick a row below to score it.",
  ],
  ungraded: [
    "asks",
    "isn’t fully marked yet, and is left out. Tick it below to score it as it stands.",
    "aren’t fully marked yet, and are left out. Tick a row below to score it as it stands.",
  ],
  zero: [
    "asks",
    "has a 0 that may be an absence, and is left out. Type “absent” for the 0, or tick the row below to score it.",
    "have a 0 that may be an absence, and are left out. Type “absent” for a 0, or tick its row below to score it.",
  ],
  repeated: ["asks", "shares an id with another row.", "share an id with another row. Each is scored on its own. Correct the id, or untick a row."],
  noId: ["hint", "has no id.", "have no id."],
  noneRight: ["hint", "has 0 right. For an absence, type “absent” for the 0.", "have 0 right. For an absence, type “absent” for the 0."],
};

// What the user chose about this paste. `ticks` and `headings` have a yes or no for some row numbers.
const nothingSaid = () => ({ ticks: new Map(), headings: new Map() });
let said = nothingSaid();
let splitPaste = splitRows(pasted.value); // its cells, as of the last edit
let paste; // its layout and rows, as last shown

const hasClass = () => pasted.value.trim() !== "";
const isNobody = (row) => !row.isIn && row.aside in NOBODY;

function showClass(test) {
  paste = readPaste(splitPaste, test.items, said);
  for (const row of paste.body) row.isIn = said.ticks.get(row.number) ?? !row.aside;
  paste.telling = tellingColumns();
  const question = test.refusal?.message ?? (paste.column === null ? whichColumn() : "");
  paste.contradiction = paste.top && !question ? contradiction(paste, test) : "";
  const stop = question || (paste.contradiction === said.accepted ? "" : paste.contradiction);
  const examinees = stop ? [] : paste.body.filter((row) => row.isIn);
  for (const row of examinees) Object.assign(row, outcomeOf(row, paste.column, test));
  markRepeatedIds(examinees);
  const scored = examinees.filter((row) => row.result).map((row) => row.result);
  const isAsked = test.refusal?.isWaiting || (!test.refusal && paste.column === null);
  showMessages(paste.top && stop ? [[stop, isAsked ? "asks stop" : "error stop"]] : rowMessages(test));
  showLayout();
  showOverview(test, scored);
  copying.hidden = !scored.length;
  copying.lastElementChild.textContent = "";
  showRows(test, stop ? [] : resultColumns(test));
}

// Gives `repeatedIn`, a column, to each row whose id another has too. A form's "anonymous" is no id.
function markRepeatedIds(rows) {
  for (const column of paste.ids) {
    const idOf = (row) => tidy(row.cells[column]);
    const counts = tally(rows.map(idOf));
    for (const row of rows) if (counts.get(idOf(row)) > 1 && !PATTERNS.noId.test(idOf(row))) row.repeatedIn ??= column;
  }
}

function whichColumn() {
  const advice = paste.body.length === 1 ? " If this is a whole class, give each examinee a line." : "";
  return `Which column holds the numbers right? Choose one above.${advice}`;
}

// A row's number, with the words by which the user knows it.
function nameOf(row) {
  if (row.aside === "empty") return `${row.number}`;
  const own = paste.telling.map((column) => row.cells[column]).filter(Boolean);
  const name = [...(own.length && row.aside !== "headings" ? own : filledCells(row)).join(" ")];
  const shown = name.length > LONGEST_NAME ? `${name.slice(0, LONGEST_NAME).join("")}…` : name.join("");
  return shown ? `${row.number} (${shown})` : `${row.number}`;
}

function rowsNamed(rows, most = MOST_LISTED) {
  const named = rows.slice(0, most).map(nameOf);
  if (rows.length > most) named.push(`${rows.length - most} more`);
  return `${rows.length === 1 ? "Row" : "Rows"} ${andList(named)}`;
}

// What needs the user's eye, each as its text and its class.
function rowMessages(test) {
  const about = (row) => {
    if (row.fault) return "fault";
    if (row.aside in DOUBTS && !said.ticks.has(row.number)) return row.aside in MESSAGES ? row.aside : "doubt";
    if (row.repeatedIn !== undefined) return "repeated";
    if (row.result?.right === 0 && !row.aside && test.items >= FEWEST_ITEMS) return "noneRight";
    return row.result && hasHeadedIds(paste) && !textIn(row, paste.ids) ? "noId" : null;
  };
  return Object.entries(MESSAGES).flatMap(([subject, [className, one, several = one]]) => {
    const rows = paste.body.filter((row) => about(row) === subject);
    return rows.length ? [[`${rowsNamed(rows)} ${rows.length === 1 ? one : several}`, className]] : [];
  });
}

function showMessages(messages) {
  document.getElementById("faults").replaceChildren(...messages.map(([text, className]) => element("p", text, className)));
  accepted.parentElement.hidden = !paste.contradiction;
  accepted.checked = paste.contradiction === said.accepted;
}

const headingOf = (column) => paste.headings[column] || (paste.width === 1 ? "" : `Column ${column + 1}`);

function showLayout() {
  document.getElementById("layout").hidden = !paste.top;
  if (!paste.top) return;
  headed.checked = paste.isHeaded;
  headed.nextElementSibling.textContent = `Row ${paste.top.number} holds headings`;
  const samples = paste.body.filter((row) => !row.aside).slice(0, SAMPLE_LENGTH);
  const options = columnsUpTo(paste.width).map((column) => {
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
  const unscored = paste.body.filter((row) => !row.result && !isNobody(row));
  const reasons = unscored.map((row) => (row.isIn ? (row.status ?? "to correct") : "left out"));
  for (const reason of new Set(reasons)) counts.push(`${reasons.filter((each) => each === reason).length} ${reason}.`);
  const total = scored.reduce((sum, result) => sum + result.right, 0);
  counts.push(`The mean is ${spell(units(BigInt(total), BigInt(scored.length), 1), 1)} right.`);
  summary.append(...counts.flatMap((count) => [element("span", count), " "]));
  overview.querySelector("h2").textContent = test.name;
  document.getElementById("terms").replaceChildren(...termsOf(test));
  example.append(element("b", "How to read a row."), ` Take ${meaningOf(test, scored[0].right).join(" ")}`);
  document.getElementById("ends").textContent = firstAndLast();
  document.getElementById("left-out").textContent = leftOut();
  showHistogram(test, scored);
}

// Without ids, a footer can look just like an examinee, and only the user can tell.
function firstAndLast() {
  const rows = paste.body.filter((row) => row.isIn);
  if (hasHeadedIds(paste) || !paste.telling.length || rows.length < 2) return "";
  return `The first examinee is in row ${nameOf(rows[0])}, and the last is in row ${nameOf(rows.at(-1))}.`;
}

// The rows that the summary counts as left out, with people before doubtful rows. Then the rest.
function leftOut() {
  const isPerson = (row) => !row.aside || ["ungraded", "zero"].includes(row.aside);
  const counted = paste.body.filter((row) => !row.isIn && !isNobody(row)).sort((a, b) => isPerson(b) - isPerson(a));
  const sentence = (rows, one, several) => rows.length && `${rowsNamed(rows, Infinity)} ${rows.length === 1 ? one : several}`;
  return [
    sentence(counted, "is left out of this list.", "are left out of this list."),
    sentence(paste.body.filter(isNobody), "is not an examinee.", "are not examinees."),
  ].filter(Boolean).join(" ");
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
  if (test.rows[0].share) columns.push(["% known", "", (result) => result.share]);
  columns.push(["Interval", "", (result) => `${result.low}–${result.high}`]);
  if (test.passing) columns.push(["Result", "verdict", (result) => result.verdict]);
  if (test.grades) columns.push(["Grade", "grade", (result) => signed(result.grade)]);
  return columns;
}

function noteOn(row) {
  if (row.isIn) return row.fault ?? row.status ?? "";
  return row.aside ? `left out: ${NOBODY[row.aside] ?? DOUBTS[row.aside]}` : "left out";
}

// The pasted columns on screen, each with its class.
function pastedColumns() {
  const isPrinted = (column) => column === paste.column || paste.telling.includes(column);
  const isShown = (column) => paste.width <= MOST_SHOWN || isPrinted(column);
  return columnsUpTo(paste.width).filter(isShown).map((column) => {
    if (column === paste.column) return { column, className: "scored" };
    return { column, className: `${paste.candidates.includes(column) ? "figure" : "words"}${isPrinted(column) ? "" : " unprinted"}` };
  });
}

function cellElement(text, className, label) {
  const cell = element("td", text, className);
  cell.dataset.label = label || (className === "scored" ? "Right" : "");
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
  for (const { column, className } of own) {
    const cell = line.appendChild(cellElement(cells[column] ?? "", className, paste.headings[column]));
    if (column === row.repeatedIn) cell.append(" ", element("mark", "repeated"));
  }
  if (row.result) line.append(...columns.map(([head, className, text]) => cellElement(text(row.result), className, head)));
  else if (columns.length) {
    line.append(Object.assign(element("td", noteOn(row), row.fault ? "note error" : "note"), { colSpan: columns.length }));
  }
  return line;
}

function showRows(test, columns) {
  const own = pastedColumns();
  const heads = [element("th", "Row", "tick")];
  // The columns need their numbers only for choosing among them.
  const headOf = (column) => (columns.length ? paste.headings[column] : headingOf(column));
  heads.push(...own.map(({ column, className }) => element("th", headOf(column), className)));
  heads.push(...columns.map(([head]) => element("th", head)));
  // The rows that a message names show wherever they stand.
  const named = paste.body.filter((row) => row.fault).slice(0, MOST_LISTED);
  const shown = paste.body.filter((row, i) => said.showsAll || i < FIRST_ROWS || row.aside || named.includes(row));
  results.replaceChildren();
  const running = element("th"); // heads each printed page
  running.append(element("b"), columns.length ? ` · ${titleOf(test)}` : "");
  results.createTHead().appendChild(element("tr", "", "running")).append(Object.assign(running, { colSpan: heads.length }));
  results.tHead.insertRow().append(...heads);
  const body = results.createTBody();
  for (const row of shown) body.append(rowElement(row, own, columns));
  results.hidden = !shown.length;
  more.hidden = shown.length === paste.body.length;
  more.textContent = `Show all ${paste.body.length} rows`;
  showTitle();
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
headed.addEventListener("input", () => say({ headings: said.headings.set(paste.top.number, headed.checked) }));
accepted.addEventListener("input", () => say({ accepted: accepted.checked ? paste.contradiction : undefined }));
results.addEventListener("input", ({ target }) => {
  const { top } = target.getBoundingClientRect();
  say({ ticks: said.ticks.set(Number(target.value), target.checked) });
  // The table is new, and the words above it may be longer. The tick stays under the finger.
  const tick = results.querySelector(`input[value="${target.value}"]`);
  tick?.focus({ preventScroll: true });
  if (tick) scrollBy(0, tick.getBoundingClientRect().top - top);
});
classBox.addEventListener("toggle", fitResults);
