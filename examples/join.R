# Rscript examples/join.R, after install.packages("nanoparquet")
scores <- nanoparquet::read_parquet("tables/scores.parquet")
class <- read.csv("examples/class.csv", colClasses = c(id = "character"))

scored <- merge(class, scores, by = c("n_items", "n_choices", "n_correct"), all.x = TRUE)
if (any(!is.na(scored$n_correct) & is.na(scored$known))) {
  stop("A number right has no row in the table, which ends at 50 items. See docs/columns.md.")
}
scored <- scored[order(scored$id), c("id", "known", "known_rounded", "known_low", "known_high")]

# write.csv keeps 15 digits, and a double needs 17.
scored$known <- ifelse(is.na(scored$known), NA, sprintf("%.17g", scored$known))
write.csv(scored, "scored.csv", row.names = FALSE, na = "", quote = FALSE)
