// The look-up box. It reads the tables on this page and computes nothing.
const form = document.getElementById("finder");
const output = form.querySelector("output");

function find(items, choices, right) {
  for (const table of document.querySelectorAll(`table[data-items="${items}"]`)) {
    const heads = [...table.tHead.lastElementChild.cells].map((cell) => cell.textContent);
    const key = [...table.querySelectorAll("tbody th")].find((th) => th.textContent === right);
    if (key && heads.includes(choices)) return key.parentElement.cells[heads.indexOf(choices)];
  }
}

function show(event) {
  event?.preventDefault();
  const { items, choices, right } = Object.fromEntries(new FormData(form));
  const cell = find(items, choices, right.trim().replace(/^0+(?=\d)/, ""));
  document.querySelector(".found")?.classList.remove("found");
  if (!cell) {
    output.textContent = `Type a number right from 0 to ${items}.`;
    if (event) find(items, choices, "0").closest("table").scrollIntoView();
    return;
  }
  const score = document.createElement("b");
  score.textContent = cell.textContent;
  output.replaceChildren(score, ` known; ${form.dataset.level} interval ${cell.dataset.interval}`);
  cell.classList.add("found");
  cell.closest("table").scrollIntoView();
  cell.scrollIntoView({ block: "nearest" });
}

form.addEventListener("input", show);
form.addEventListener("submit", show);
form.hidden = false;
show();
