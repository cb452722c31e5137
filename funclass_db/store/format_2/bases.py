"""What format 2 adds to bases: taxon constraints, backgrounds and cut-offs."""

STATEMENTS = (
    """CREATE TABLE "scheme_taxon" ("scheme_class_id" INTEGER NOT NULL, "relation" TEXT NOT NULL,
         "taxon" TEXT NOT NULL, PRIMARY KEY ("scheme_class_id", "relation", "taxon"),
         FOREIGN KEY ("scheme_class_id") REFERENCES "scheme_class" ("id") ON DELETE CASCADE)
       WITHOUT ROWID""",
    'CREATE TABLE "background" ("id" INTEGER NOT NULL PRIMARY KEY, "digest" TEXT NOT NULL)',
    'CREATE UNIQUE INDEX "background_digest" ON "background" ("digest")',
    """CREATE TABLE "background_member" ("background_id" INTEGER NOT NULL,
         "sequence_id" INTEGER NOT NULL, PRIMARY KEY ("background_id", "sequence_id"),
         FOREIGN KEY ("background_id") REFERENCES "background" ("id") ON DELETE CASCADE,
         FOREIGN KEY ("sequence_id") REFERENCES "sequence" ("id")) WITHOUT ROWID""",
    'CREATE INDEX "background_member_sequence_id" ON "background_member" ("sequence_id")',
    'CREATE TABLE "cutoff_set" ("id" INTEGER NOT NULL PRIMARY KEY, "digest" TEXT NOT NULL)',
    'CREATE UNIQUE INDEX "cutoff_set_digest" ON "cutoff_set" ("digest")',
    """CREATE TABLE "cutoff" ("cutoff_set_id" INTEGER NOT NULL, "key" TEXT NOT NULL,
         "identity" REAL, "coverage" REAL, PRIMARY KEY ("cutoff_set_id", "key"),
         FOREIGN KEY ("cutoff_set_id") REFERENCES "cutoff_set" ("id") ON DELETE CASCADE)
       WITHOUT ROWID""",
    'ALTER TABLE "version" ADD COLUMN "background_id" INTEGER REFERENCES "background" ("id")',
    'ALTER TABLE "version" ADD COLUMN "cutoff_set_id" INTEGER REFERENCES "cutoff_set" ("id")',
    'CREATE INDEX "version_background_id" ON "version" ("background_id")',
    'CREATE INDEX "version_cutoff_set_id" ON "version" ("cutoff_set_id")',
)
