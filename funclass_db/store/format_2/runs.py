"""What format 2 adds to runs: where each call lies, and the hit that supports it."""

STATEMENTS = (
    'ALTER TABLE "query" ADD COLUMN "hit_name_id" INTEGER REFERENCES "phrase" ("id")',
    'CREATE INDEX "query_hit_name_id" ON "query" ("hit_name_id") WHERE "hit_name_id" IS NOT NULL',
    *(
        f'ALTER TABLE "prediction" ADD COLUMN {column}'
        for column in (
            *('"start" INTEGER', '"end" INTEGER', '"partial" INTEGER', '"best_hit" TEXT'),
            *('"identity" REAL', '"query_coverage" REAL', '"subject_coverage" REAL'),
            '"hit_name_id" INTEGER REFERENCES "phrase" ("id")',
        )
    ),
    """CREATE INDEX "prediction_hit_name_id" ON "prediction" ("hit_name_id")
       WHERE "hit_name_id" IS NOT NULL""",
    """CREATE TABLE "further_region" ("query_id" INTEGER NOT NULL, "rank" INTEGER NOT NULL,
         "place" INTEGER NOT NULL, "start" INTEGER NOT NULL, "end" INTEGER NOT NULL,
         PRIMARY KEY ("query_id", "rank", "place"),
         FOREIGN KEY ("query_id") REFERENCES "query" ("id") ON DELETE CASCADE) WITHOUT ROWID""",
)
