// The card of one test, which stands alone on a sheet.
const card = document.getElementById("card");
const printButton = document.getElementById("print");
const isCard = Object.keys(data.tests).length === 1; // then the page is its own card
const PANEL_STARTS = [0, 15, 50, 90, 160]; // past each of these lengths, one more panel keeps the card on a sheet
const ROOMY_ROWS = 25; // panels up to this long have room for larger type
const ROWS_TO_A_GROUP = 5;
const EXAMPLE_SHARE = 0.7; // of the items right, as in the book's example

// For a test without a standard, whose reader would otherwise judge by the score.
function usualMarks(test) {
  const marks = test.usual.map((mark, i) => `${mark === null ? "no pass" : `${mark} right`} for ${data.usualStandards[i]}%`);
  return ` These depend on the standard, the share of the items that an examinee must know: ${andList(marks)}. ${data.words.byNumberRight}`;
}

function cardNotes(test) {
  const [marks, reading] = [element("div", "", test.passing ? "terms" : ""), element("p")];
  if (test.passing) marks.append(...termsOf(test));
  else if (test.usual) marks.appendChild(element("p")).append(element("b", "Pass marks."), usualMarks(test));
  const [score, interval] = meaningOf(test, Math.ceil(EXAMPLE_SHARE * test.items));
  reading.append(element("b", "How to read a row."), ` Take ${score} ${test.grades ? "" : interval}`);
  return [marks, reading];
}

function showCard(test) {
  card.hidden = printButton.hidden = Boolean(test.refusal);
  if (test.refusal || isCard) return;
  printButton.textContent = `Print ${isLookUpPage ? "the card for " : ""}${test.name}`;
  card.querySelector("h2").textContent = test.name;
  card.querySelector(".notes").replaceChildren(...cardNotes(test));
  const across = PANEL_STARTS.filter((start) => test.items > start).length;
  const length = ROWS_TO_A_GROUP * Math.ceil(test.items / across / ROWS_TO_A_GROUP);
  const shelf = card.querySelector(".shelf");
  shelf.replaceChildren();
  shelf.classList.toggle("roomy", length <= ROOMY_ROWS);
  let table, body;
  test.rows.forEach(({ known, low, high, grade }, right) => {
    if (right % length === 0 && right < test.items) {
      table = shelf.appendChild(element("div", "", "panel")).appendChild(element("table"));
      const names = ["Right", "Known", grade ? "Grade" : `${data.level}\ninterval`];
      const heads = names.map((name) => Object.assign(element("th", name), { scope: "col" }));
      if (isLookUpPage) heads[1].dataset.test = test.key;
      table.createTHead().insertRow().append(...heads);
    }
    if (right % ROWS_TO_A_GROUP === 0) body = table.createTBody();
    if (right === test.mark) {
      const line = Object.assign(body.insertRow(), { className: "pass" }).insertCell();
      line.colSpan = 3;
      line.append(element("span", "Pass from here"));
    }
    const key = Object.assign(element("th", right), { scope: "row" });
    body.insertRow().append(key, element("td", known), element("td", grade ? signed(grade) : `${low}–${high}`));
  });
}

// In a book or a card, what the result in the bar means is one tap away, with the pass marks.
function showHelp() {
  const help = document.getElementById("help");
  const test = chosenTest();
  const result = resultOf(test, whole(fields.right.value));
  const [marks, example] = cardNotes(test);
  const meaning = result ? element("p", meaningOf(test, result.right).join(" ")) : example;
  help.querySelector("div").replaceChildren(element("h2", test.name), meaning, element("p", data.words.luck), marks);
  help.showModal();
}
