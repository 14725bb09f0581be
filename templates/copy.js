// A class for a spreadsheet: what was pasted and then its results, row for row.
const copying = document.getElementById("copying");
const comma = document.getElementById("comma");

// The interval's ends get a column each.
function copiedHeads(test) {
  return ["Known", "Low", "High", test.passing && "Result", test.grades && "Grade"].filter(Boolean);
}

function copiedResults(row, test) {
  if (paste.isHeaded && row === paste.top) return copiedHeads(test);
  // A row without a score has its reason where a verdict would stand.
  if (!row.result) return ["", "", "", noteOn(row)];
  const decimal = (text) => (comma.checked && /^-?[\d.]+$/.test(text) ? text.replace(".", ",") : text);
  const { known, low, high, verdict, grade } = row.result;
  return [decimal(known), low, high, verdict, grade && decimal(grade)].filter(Boolean);
}

function asColumns(rows) {
  const test = chosenTest();
  const width = paste.rows.reduce((most, row) => Math.max(most, row.cells.length), 0);
  // A spreadsheet would run a name that starts like a formula, or join rows at a lone quote.
  const safe = (text) => (/^([=+@"]|-(?![\d.,]*$))/.test(text) ? `'${text}` : text);
  const lines = rows.map((row) => {
    const own = Array.from({ length: width }, (_, column) => row.cells[column] ?? "");
    return isFilled(row) || row.status ? [...own, ...copiedResults(row, test)].map(safe).join("\t") : "";
  });
  return lines.join("\n");
}

function selectedRows() {
  const selection = getSelection();
  if (!results.contains(selection.anchorNode)) return [];
  const ticks = [...results.querySelectorAll("input")].filter((tick) => selection.containsNode(tick.closest("tr"), true));
  return ticks.length > 1 ? paste.rows.slice(ticks[0].value - 1, Number(ticks.at(-1).value)) : [];
}

let copiesAll = false;
document.addEventListener("copy", (event) => {
  const rows = copiesAll ? paste.rows : selectedRows();
  if (!rows.length) return;
  event.clipboardData.setData("text/plain", asColumns(rows));
  event.preventDefault();
});
document.getElementById("copy").addEventListener("click", () => {
  copiesAll = true;
  const isDone = document.execCommand("copy"); // the one way that needs no permission in a local file
  copiesAll = false;
  copying.lastElementChild.textContent = isDone
    ? `Copied: your columns, then ${copiedHeads(chosenTest()).join(", ").toLowerCase()}.`
    : "The browser refused. Select the rows, and copy them.";
});
comma.checked = (1.5).toLocaleString().includes(",");
