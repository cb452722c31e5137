"""What format 2 adds for samples: they, their genes' places and their abundances."""

import json

from ...support.files import stem
from ..sqlite_file import SqliteFile

STATEMENTS = (
    """CREATE TABLE "sample" ("id" INTEGER NOT NULL PRIMARY KEY,
         "run_id" INTEGER NOT NULL REFERENCES "run" ("id") ON DELETE CASCADE,
         "position" INTEGER NOT NULL, "name" TEXT NOT NULL, "file" TEXT NOT NULL,
         "group" TEXT NOT NULL, "taxon" TEXT NOT NULL, "dna" TEXT, "genetic_code" INTEGER,
         "member_databases" TEXT NOT NULL, "queries" INTEGER NOT NULL,
         "called" INTEGER NOT NULL)""",
    'CREATE UNIQUE INDEX "sample_run_id_position" ON "sample" ("run_id", "position")',
    'CREATE INDEX "sample_run_id_name" ON "sample" ("run_id", "name")',
    'ALTER TABLE "query" ADD COLUMN "sample_id" INTEGER REFERENCES "sample" ("id")',
    'DROP INDEX "query_name_run_id"',
    """CREATE TABLE "gene" (
         "query_id" INTEGER NOT NULL PRIMARY KEY REFERENCES "query" ("id") ON DELETE CASCADE,
         "contig" TEXT NOT NULL, "start" INTEGER NOT NULL, "end" INTEGER NOT NULL,
         "strand" INTEGER NOT NULL, "lacks_start" INTEGER NOT NULL,
         "lacks_stop" INTEGER NOT NULL)""",
    """CREATE TABLE "abundance_column" ("id" INTEGER NOT NULL PRIMARY KEY,
         "run_id" INTEGER NOT NULL REFERENCES "run" ("id") ON DELETE CASCADE,
         "name" TEXT NOT NULL, "group" TEXT NOT NULL)""",
    'CREATE UNIQUE INDEX "abundance_column_run_id_name" ON "abundance_column" ("run_id", "name")',
    """CREATE TABLE "abundance" (
         "query_id" INTEGER NOT NULL REFERENCES "query" ("id") ON DELETE CASCADE,
         "column_id" INTEGER NOT NULL REFERENCES "abundance_column" ("id"), "value" REAL NOT NULL,
         PRIMARY KEY ("query_id", "column_id")) WITHOUT ROWID""",
    'CREATE INDEX "abundance_column_id" ON "abundance" ("column_id")',
)


def one_for_each_run(file: SqliteFile) -> None:
    """It has the run's id, and is named after the first file that the run read."""
    names: dict[str, str] = {}
    sql = "SELECT id, source, settings, queries, called FROM run ORDER BY id"
    for run, source, settings, *counts in file.rows(sql):
        is_unnamed = source in ("", "-") or " gathered: " in source or source.startswith("shard-")
        name = "sample" if is_unnamed else stem(source.partition(", ")[0])
        name = names[f"queries of run {run}"] = names.get(source, name)
        file.rows(
            "INSERT INTO sample VALUES (?, ?, 1, ?, '', '', ?, NULL, NULL, '', ?, ?)",
            *(run, run, name, json.loads(settings).get("taxon", ""), *counts),
        )
    file.rows("UPDATE query SET sample_id = run_id")
    file.rows('CREATE INDEX "query_sample_id" ON "query" ("sample_id")')
    file.rows(
        """CREATE UNIQUE INDEX "query_name_run_id_sample_id"
           ON "query" ("name", "run_id", "sample_id")"""
    )
