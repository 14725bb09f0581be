// How the user's choices about a class follow their rows through an edit.

// Is this a correction, and not another class in the same place?
function isSameClass(before, after, event) {
  const [earlier, later] = [before, after].map((rows) => rows.filter(isFilled).map((row) => row.text));
  const isKeystroke = event.inputType?.startsWith("delete") || (event.data?.length === 1 && later.length >= earlier.length);
  const unmoved = later.filter((text, i) => text === earlier[i] || text === earlier.at(i - later.length));
  return later.length > 0 && (isKeystroke || 2 * unmoved.length >= Math.min(earlier.length, later.length));
}

// A function from a row's number before an edit to its number after it, if it is still there.
// Equal rows can be told apart only by `start`, the place in the text where the edit began.
function renumbering(before, after, start, scoredColumn) {
  const shorter = Math.min(before.length, after.length);
  let [above, below] = [0, 0]; // rows that the edit left alone
  const isSameAbove = () => above + below < shorter && before[above].text === after[above].text;
  while (isSameAbove() && before[above + 1]?.starts <= start) above++;
  while (above + below < shorter && before.at(-1 - below).text === after.at(-1 - below).text) below++;
  while (isSameAbove()) above++;
  const [old, changed] = [before, after].map((rows) => rows.slice(above, rows.length - below));
  const whose = (row) => row.cells.filter((_, column) => column !== scoredColumn).join("\t");
  return (number) => {
    if (number <= above) return number;
    if (number > before.length - below) return number + after.length - before.length;
    // Among several changed rows, go by the name, and by the place only where names can't tell.
    const owner = whose(before[number - 1]);
    const [was, is] = [old, changed].map((rows) => rows.filter((row) => whose(row) === owner));
    if (was.length === is.length) return is[was.indexOf(before[number - 1])].number;
    return old.length === 1 && changed.length === 1 ? number : undefined;
  };
}

let editStart = 0;
pasted.addEventListener("beforeinput", () => (editStart = pasted.selectionStart));
pasted.addEventListener("input", (event) => {
  const before = splitPaste.rows;
  splitPaste = splitRows(pasted.value);
  if (isSameClass(before, splitPaste.rows, event)) {
    const numberAfter = renumbering(before, splitPaste.rows, Math.min(editStart, pasted.selectionStart), paste.column);
    const moved = (choices) => new Map([...choices].map(([number, choice]) => [numberAfter(number), choice]).filter(([number]) => number));
    Object.assign(said, { ticks: moved(said.ticks), headings: moved(said.headings) });
  } else {
    said = nothingSaid();
    listTitle.value = "";
  }
  showClass(chosenTest());
});

// The class is stored nowhere, so the browser asks before it is lost.
addEventListener("beforeunload", (event) => {
  if (hasClass()) event.preventDefault();
});
