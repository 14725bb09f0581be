-- duckdb < examples/join.sql
COPY (
    SELECT id, known, known_rounded, known_low, known_high
    FROM read_csv('examples/class.csv', types = {'id': 'VARCHAR'})
    LEFT JOIN 'tables/scores.parquet' USING (n_items, n_choices, n_correct)
    ORDER BY id
) TO 'scored.csv';
