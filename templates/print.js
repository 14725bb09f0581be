// What goes on paper: the class on screen, one test's card, or the whole document.
const listTitle = document.getElementById("title");
const MOST_PRINTED = 4; // of the pasted columns, beside the scored one
const MOST_NAMES = 3;

// The pasted columns that tell the examinees apart: names and an id, then whatever parts namesakes.
function tellingColumns() {
  const { width, column, ids, names, candidates } = paste;
  const rows = paste.body.filter((row) => row.isIn);
  const different = (columns) => new Set(rows.map((row) => columns.map((at) => row.cells[at]).join("\t"))).size;
  const varies = (at) => different([at]) > 1 || (rows.length === 1 && rows[0].cells[at]);
  const isFull = (at) => cellsIn(rows, at).length === rows.length;
  const id = ids.filter(varies).sort((a, b) => isFull(b) - isFull(a)).slice(0, 1);
  const chosen = new Set([...names.filter((at) => saysName(paste.headings[at]) || varies(at)).slice(0, MOST_NAMES), ...id]);
  const isWords = (at) => !candidates.includes(at) && !cellsIn(rows, at).every(looksLikeAnAnswer);
  const others = columnsUpTo(width).filter((at) => at !== column && (isWords(at) || at === 0));
  for (const at of others) {
    if (chosen.size < MOST_PRINTED && different([...chosen, at]) > different([...chosen])) chosen.add(at);
  }
  return [...chosen].sort((a, b) => a - b);
}

// The list's title heads its first page, and stands with the test at the top of every page.
function showTitle() {
  const course = document.querySelector(".course")?.textContent;
  const title = listTitle.value.trim();
  document.getElementById("list-title").textContent = title || "Class list";
  results.querySelector(".running b").textContent = [course, title].filter(Boolean).join(" · ") || "Class list";
}

// A phone may say that printing is over before it has drawn the pages, and draws them again for each
// change of paper. So what a button asked for holds until the user next does something in the page.
let asked;

function preparePrint() {
  const isClassOnScreen = hasClass() && classBox.open;
  const unasked = isLookUpPage && !card.hidden ? "card" : "document";
  document.body.dataset.print = asked ?? (isClassOnScreen ? "class" : unasked);
  if (document.body.dataset.print === "class" && !more.hidden) showAllRows();
}

function printOnly(part) {
  asked = part;
  preparePrint();
  print();
}

printButton.addEventListener("click", () => printOnly(isCard ? "document" : "card"));
document.getElementById("print-class").addEventListener("click", () => printOnly("class"));
listTitle.addEventListener("input", showTitle);
addEventListener("beforeprint", preparePrint);
for (const action of ["pointerdown", "keydown", "wheel", "input", "popstate"]) {
  addEventListener(action, () => (asked = undefined), { capture: true, passive: true });
}
