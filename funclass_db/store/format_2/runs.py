"""What format 2 adds to runs: where each call lies, the hit that supports it, and domains."""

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
    """CREATE TABLE "signature" ("id" INTEGER NOT NULL PRIMARY KEY, "interpro" TEXT NOT NULL,
         "accession" TEXT NOT NULL, "since" INTEGER NOT NULL, "until" INTEGER)""",
    'CREATE INDEX "signature_accession" ON "signature" ("accession")',
    """CREATE TABLE "profile_library" ("id" INTEGER NOT NULL PRIMARY KEY, "digest" TEXT NOT NULL,
         "signatures_id" INTEGER NOT NULL REFERENCES "term_list" ("id"))""",
    'CREATE UNIQUE INDEX "profile_library_digest" ON "profile_library" ("digest")',
    'CREATE INDEX "profile_library_signatures_id" ON "profile_library" ("signatures_id")',
    """CREATE TABLE "domain_list" ("id" INTEGER NOT NULL PRIMARY KEY,
         "sequence_id" INTEGER REFERENCES "sequence" ("id") ON DELETE CASCADE,
         "library_id" INTEGER REFERENCES "profile_library" ("id") ON DELETE CASCADE,
         "part" BLOB NOT NULL)""",
    'CREATE INDEX "domain_list_library_id" ON "domain_list" ("library_id")',
    """CREATE UNIQUE INDEX "domain_list_sequence_id_library_id_part"
       ON "domain_list" ("sequence_id", "library_id", "part")""",
    """CREATE TABLE "domain" (
         "domain_list_id" INTEGER NOT NULL REFERENCES "domain_list" ("id") ON DELETE CASCADE,
         "rank" INTEGER NOT NULL, "start" INTEGER NOT NULL, "end" INTEGER NOT NULL,
         "signature" TEXT NOT NULL, "name" TEXT NOT NULL, "evalue" REAL, "interpro" TEXT NOT NULL,
         PRIMARY KEY ("domain_list_id", "rank")) WITHOUT ROWID""",
    'ALTER TABLE "run" ADD COLUMN "library_id" INTEGER REFERENCES "profile_library" ("id")',
    'CREATE INDEX "run_library_id" ON "run" ("library_id")',
    'ALTER TABLE "query" ADD COLUMN "matches_id" INTEGER REFERENCES "domain_list" ("id")',
    'CREATE INDEX "query_matches_id" ON "query" ("matches_id") WHERE "matches_id" IS NOT NULL',
)
