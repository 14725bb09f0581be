// node examples/join.mjs, after `npm ci` in examples/
import { readFile, writeFile } from "node:fs/promises";
import { asyncBufferFromFile, parquetReadObjects } from "hyparquet";

const file = await asyncBufferFromFile("tables/scores.parquet");
const rows = await parquetReadObjects({ file });
const scores = new Map(rows.map((row) => [`${row.n_items},${row.n_choices},${row.n_correct}`, row]));

const columns = ["known", "known_rounded", "known_low", "known_high"];
const [, ...lines] = (await readFile("examples/class.csv", "utf8")).trim().split(/\r?\n/);
const scored = lines.map((line) => {
  const [id, ...key] = line.split(",");
  const score = scores.get(key.join(","));
  if (!score && key.at(-1) !== "") {
    throw new Error("A number right has no row in the table, which ends at 50 items. See docs/columns.md.");
  }
  return [id, ...columns.map((name) => score?.[name])];
});
await writeFile("scored.csv", [["id", ...columns], ...scored].join("\n") + "\n");
