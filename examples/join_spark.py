"""spark-submit examples/join_spark.py

For more examinees than one machine holds. The table is small, so every worker gets a copy and the
examinees are never shuffled. `scored.csv` is a folder, with a file from each worker.
"""

from pyspark.sql import SparkSession
from pyspark.sql.functions import broadcast

spark = SparkSession.builder.appName("knownscore").getOrCreate()
scores = spark.read.parquet("tables/scores.parquet")
schema = "id STRING, n_items INT, n_choices INT, n_correct INT"
group = spark.read.csv("examples/class.csv", schema=schema, header=True, mode="FAILFAST")

scored = group.join(broadcast(scores), ["n_items", "n_choices", "n_correct"], "left")
if not scored.where("n_correct IS NOT NULL AND known IS NULL").isEmpty():
    raise SystemExit(
        "A number right has no row in the table, which ends at 50 items. See docs/columns.md."
    )
scored = scored.select("id", "known", "known_rounded", "known_low", "known_high")
scored.write.csv("scored.csv", header=True, mode="overwrite")
