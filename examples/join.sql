-- duckdb < examples/join.sql
COPY (
    SELECT id, known, known_rounded, known_low, known_high
    FROM read_csv('examples/class.csv', types = {'id': 'VARCHAR'})
    LEFT JOIN 'tables/scores.parquet' USING (n_items, n_choices, n_correct)
    WHERE CASE WHEN n_correct IS NULL OR known IS NOT NULL THEN true
        ELSE error('A number right has no row in the table, which ends at 50 items. See docs/columns.md.') END
    ORDER BY id
) TO 'scored.csv';
