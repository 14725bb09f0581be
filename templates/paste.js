// A pasted class. Its text stays in the text area: never in the address, or in any storage.
const classBox = document.getElementById("class");
const pasted = document.getElementById("pasted");
const results = document.getElementById("results");
const summary = document.getElementById("summary");
const which = document.getElementById("which");
const columnChoice = which.querySelector("select");
const copying = document.getElementById("copying");
const comma = document.getElementById("comma");
const ROWS_TO_A_BLOCK = 50; // the browser lays out only the blocks in view
const ROWS_AT_ONCE = 1000;
let nextBlocks;
let scored = []; // for each pasted row: its cells, and its result or fault

// Rows of cells. A spreadsheet puts tabs between cells, and quotes one that holds a line break.
function parse(text) {
  const unwrapped = text.replace(/(?<=^|\t|\n)"((?:[^"\t]|"")*\n(?:[^"\t]|"")*)"(?=\t|\n|$)/g, (all, cell) =>
    text.includes("\t") ? cell.replaceAll('""', '"').replaceAll("\n", " ") : all,
  );
  const lines = unwrapped.replace(/\n$/, "").split("\n");
  if (text.includes("\t")) return lines.map((line) => line.split("\t"));
  // Typed by hand as "Name, 28". After a digit, a comma may be a decimal one.
  const named = lines.map((line) => line.match(/^(.*\p{L}.*?)(?:;|, |(?<!\d),)\s*([^,;]*)$/u)?.slice(1));
  const hasNames = named.filter((cells) => cells && whole(cells[1]) !== null).length > lines.filter(Boolean).length / 3;
  return lines.map((line, i) => (hasNames ? (named[i] ?? (whole(line) === null ? [line, ""] : ["", line])) : [line]));
}

// The column of numbers right, or null while the user has yet to choose among several.
function chooseColumn(rows) {
  const width = rows.reduce((most, row) => Math.max(most, row.length), 0);
  const columns = Array.from({ length: width }, (_, i) => rows.map((row) => (row[i] ?? "").trim()).filter(Boolean));
  const figures = columns.map((cells) => cells.filter((cell) => /^-?[\d.,]+%?$/.test(cell.normalize("NFKC"))));
  const numeric = [...columns.keys()].filter((i) => figures[i].length);
  const isIds = (i) => figures[i].every((cell) => /^(0\d+|\d{4,})$/.test(cell)) && chosenTest().items < 1000;
  const likely = numeric.length > 1 ? numeric.filter((i) => !isIds(i)) : numeric;
  which.hidden = numeric.length < 2;
  if (which.hidden) return numeric[0] ?? width - 1;
  const options = numeric.map((i) => new Option(`column ${i + 1}: ${columns[i].slice(0, 3).join(", ").slice(0, 40)}`, i));
  const signature = options.map((option) => option.text).join();
  if (columnChoice.dataset.signature !== signature) {
    columnChoice.dataset.signature = signature;
    columnChoice.replaceChildren(new Option("choose a column", ""), ...options);
    if (likely.length === 1) columnChoice.value = likely[0];
  }
  return columnChoice.value === "" ? null : Number(columnChoice.value);
}

// Words in the first row, over numbers. They may also be "absent", so the row is marked all the same.
function headingOf(rows, place) {
  const text = rows[0]?.[place]?.trim() ?? "";
  return /^[\p{L}%#]/u.test(text) && rows.slice(1).some((row) => whole(row[place] ?? "") !== null) ? text : null;
}

// As in "Score /20", "Score (20)" or, in any language, "Note sur 20". No number under it is higher.
function statedMaximum(heading, numbers) {
  const found = heading.match(/(?:(?<!\d)\/|\b[Oo]f|\b[Mm]ax\D{0,5}|\bPts:|[([]|[ (]\p{Ll}{2,3} )\s*(\d{1,3})\b(?![/-]\d| ?(?:min|%))/u);
  return found && numbers.every((number) => number <= Number(found[1])) ? found[1] : null;
}

const isMaximumRow = (cells) => /\bpossible\b|\bmax(imum)? (points|score|marks)|^\s*(maximum|out of)\b/i.test(cells[0]);
const SUMMARY = new RegExp(`^(${data.summary}):?$`, "i"); // "Average", "Class mean" and the like

function showClass(test) {
  const rows = pasted.value.trim() ? parse(pasted.value) : [];
  const place = chooseColumn(rows);
  const heading = headingOf(rows, place);
  const stated = statedMaximum(heading ?? "", rows.map((row) => whole(row[place] ?? "")));
  const possible = rows.find((row) => isMaximumRow(row) && ![null, test.items].includes(whole(row[place] ?? "")));
  let problem = test.error;
  if (!problem && place === null) problem = "Several columns hold numbers. Choose one above.";
  if (!problem && (/(?<!\d ?)%/.test(heading ?? "") || (stated && Number(stated) !== test.items))) {
    problem = `The heading “${heading}” doesn’t suggest numbers right of ${test.items}. Correct Items, paste another column, or delete the heading.`;
  }
  if (!problem && possible) {
    problem = `The row “${possible[0].trim()}” says ${possible[place]}, but Items is ${test.items}. Correct Items, or delete that row.`;
  }
  problem = rows.length ? problem : "";
  scored = problem ? [] : rows.map((cells, i) => {
    const text = (cells[place] ?? "").trim();
    const isLabel = (isMaximumRow(cells) || SUMMARY.test(cells[0].trim())) && whole(text) !== null;
    const result = resultOf(test, isLabel ? null : whole(text));
    const fault = isLabel ? "not an examinee" : `not a whole number from 0 to ${test.items}`;
    const isHeading = Boolean(heading) && i === 0;
    return { cells, text, result, isHeading, fault: text && !result ? fault : "" };
  });
  const count = (holds) => scored.filter(holds).length;
  const isFault = (row) => row.fault && !row.isHeading;
  const faults = count(isFault);
  const empty = count((row) => !row.text && row.cells.some(Boolean));
  const parts = [`${test.name}. ${count((row) => row.result)} scored`];
  if (test.mark !== undefined) parts.push(`: ${count((row) => row.result?.verdict === "pass")} pass and ${count((row) => row.result?.verdict === "fail")} fail`);
  parts.push(empty ? `. ${empty} without a number.` : ".");
  if (faults) parts.push(` ${faults} marked ✗, with no score; the first is in row ${scored.findIndex(isFault) + 1}.`);
  if (scored.some((row) => isFault(row) && /\p{L}.*\s\d+$/u.test(row.text))) parts.push(" Put a comma between a name and its number.");
  summary.textContent = problem || (rows.length ? parts.join("") : "");
  summary.className = problem || faults ? "error" : "";
  results.hidden = copying.hidden = !scored.length;
  copying.lastElementChild.textContent = "";
  fillResults(test, place);
}

function fillResults(test, place) {
  const hasNames = scored.some((row) => row.cells.length > 1);
  const names = ["Right", "Known", "Interval", test.mark !== undefined && "Result", test.grades && "Grade"].filter(Boolean);
  results.replaceChildren();
  results.style.setProperty("--columns", names.length);
  results.classList.toggle("named", hasNames);
  results.createTHead().insertRow().append(element("th", "", "name"), ...names.map((name) => element("th", name)));
  clearTimeout(nextBlocks);
  // The first rows show at once, and the rest follow without holding up the page.
  const addFrom = (first) => {
    const end = Math.min(first + ROWS_AT_ONCE, scored.length);
    for (let start = first; start < end; start += ROWS_TO_A_BLOCK) {
      results.createTBody().append(...scored.slice(start, start + ROWS_TO_A_BLOCK).map((row) => resultRow(row, place)));
    }
    if (end < scored.length) nextBlocks = setTimeout(addFrom, 0, end);
  };
  addFrom(0);
}

function resultRow({ cells, text, result, fault, isHeading }, place) {
  const row = element("tr", "", fault || result?.verdict === "fail" ? "stressed" : "");
  row.append(element("td", cells.filter((cell, at) => at !== place).join(" "), "name"));
  row.append(fault ? element("td", `✗ ${text}: ${isHeading ? "no number, so no score" : fault}`, isHeading ? "error calm" : "error") : element("td", text));
  if (result) row.append(element("td", result.known, "known"), element("td", `${result.low}–${result.high}`));
  if (result?.verdict) row.append(element("td", result.verdict, result.verdict));
  if (result?.grade) row.append(element("td", result.grade));
  return row;
}

const lastHeads = () => [...results.tHead.rows[0].cells].slice(4).map((cell) => cell.textContent);

// What was pasted and then its results, row for row. The interval's ends get a column each.
function asColumns(rows) {
  const width = scored.reduce((most, row) => Math.max(most, row.cells.length), 0);
  const decimal = (text) => (comma.checked && /^-?[\d.]+$/.test(text) ? text.replace(".", ",") : text);
  // A spreadsheet would run a name that starts like a formula, or join rows at a lone quote.
  const safe = (text) => (/^\s*([=+@"]|-(?![\d.,]*$))/.test(text) ? `'${text}` : text);
  const lines = rows.map(({ cells, result, fault, isHeading }) => {
    const own = Array.from({ length: width }, (_, i) => cells[i] ?? "");
    if (isHeading) return [...own.map(safe), "Known", "Low", "High", ...lastHeads()];
    if (!result) return own.some(Boolean) ? [...own.map(safe), ...(fault ? ["", "", "", fault] : [])] : [];
    const { known, low, high, verdict, grade } = result;
    return [...own, decimal(known), low, high, verdict, grade && decimal(grade)].filter((cell) => cell != null).map(safe);
  });
  return lines.map((cells) => cells.join("\t")).join("\n");
}

let copiesAll = false;
document.addEventListener("copy", (event) => {
  const selection = getSelection();
  const isInResults = results.contains(selection.anchorNode) && !selection.isCollapsed;
  const rows = isInResults ? [...results.querySelectorAll("tbody tr")] : [];
  const chosen = copiesAll ? scored : scored.filter((_, i) => rows[i] && selection.containsNode(rows[i], true));
  if (!copiesAll && chosen.length < 2) return;
  event.clipboardData.setData("text/plain", asColumns(chosen));
  event.preventDefault();
});
document.getElementById("copy").addEventListener("click", () => {
  copiesAll = true;
  const isDone = document.execCommand("copy"); // the one way that needs no permission in a local file
  copiesAll = false;
  const heads = lastHeads().map((name) => `, ${name.toLowerCase()}`).join("");
  copying.lastElementChild.textContent = isDone
    ? `Copied: your columns, then known, low, high${heads}.`
    : "The browser refused. Select the rows, and copy them.";
});
comma.checked = (1.5).toLocaleString().includes(",");
for (const control of [pasted, columnChoice]) control.addEventListener("input", () => showClass(chosenTest()));
