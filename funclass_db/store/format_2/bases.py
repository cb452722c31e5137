"""What format 2 adds to bases, and what of it an older history still tells."""

_OF_VERSION = 'FOREIGN KEY ("version_id") REFERENCES "version" ("id") ON DELETE CASCADE'
_IS_EDIT = "(v.origin GLOB 'rename *' OR v.origin GLOB 'move *' OR v.origin GLOB 'merge ''*')"
_IS_CURATORS = """(v.origin = 'untrain' OR v.origin GLOB 'review *'
                   OR (v.origin GLOB 'train*' AND v.origin NOT GLOB 'train --from *'))"""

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
    """ALTER TABLE "version" ADD COLUMN "author" TEXT NOT NULL DEFAULT ''""",
    """ALTER TABLE "version" ADD COLUMN "uid" TEXT NOT NULL DEFAULT ''""",
    # Not random, so that two copies of one old file still share their history.
    "UPDATE version SET uid = digest || '-' || id || '-' || strftime('%s', created)",
    'CREATE INDEX "version_uid" ON "version" ("uid")',
    f"""CREATE TABLE "version_source" ("version_id" INTEGER NOT NULL, "uid" TEXT NOT NULL,
         "reverted_to" INTEGER NOT NULL, PRIMARY KEY ("version_id", "uid"), {_OF_VERSION})
       WITHOUT ROWID""",
    """INSERT OR IGNORE INTO version_source
       SELECT v.id, source.uid, v.origin GLOB 'revert *'
       FROM version v JOIN version source ON source.id < v.id JOIN base b ON b.id = source.base_id
       WHERE (v.origin = 'revert to ' || b.label || '@' || source.number AND b.id = v.base_id)
         OR (v.origin GLOB 'merge [^'']*' AND source.id != v.parent_id
           AND instr(',' || substr(v.origin, 6) || ',',
                     ', ' || b.label || '@' || source.number || ',')
           AND NOT EXISTS (SELECT 1 FROM version later JOIN base same ON same.id = later.base_id
             WHERE same.label = b.label AND later.id > source.id AND later.id < v.id
             AND same.id != b.id))""",
    f"""CREATE TABLE "class_change" ("version_id" INTEGER NOT NULL, "source" TEXT NOT NULL,
         "old" TEXT NOT NULL, "new" TEXT NOT NULL, "merged" INTEGER NOT NULL, "edit" TEXT NOT NULL,
         PRIMARY KEY ("version_id", "source", "old"), {_OF_VERSION}) WITHOUT ROWID""",
    f"""WITH RECURSIVE chain(version, scheme) AS (
          SELECT v.id, p.scheme_id FROM version v JOIN version p ON p.id = v.parent_id
          WHERE v.scheme_id != p.scheme_id AND v.origin NOT GLOB 'revert *'
          UNION ALL
          SELECT version, extends_id FROM chain JOIN scheme s ON s.id = chain.scheme
          WHERE extends_id IS NOT NULL)
        INSERT INTO class_change
        SELECT v.id, '', r.old, CASE count(*) WHEN 1 THEN r.new ELSE '' END,
          r.new IN (SELECT key FROM chain JOIN scheme_class ON scheme_id = chain.scheme
                    WHERE chain.version = v.id AND key = r.new),
          CASE WHEN {_IS_EDIT} THEN substr(v.origin, 1, instr(v.origin, ' ') - 1) ELSE '' END
        FROM chain JOIN version v ON v.id = chain.version
        JOIN scheme_replacement r ON r.scheme_id = v.scheme_id
        JOIN scheme_class c ON c.scheme_id = chain.scheme AND c.key = r.old
        GROUP BY v.id, r.old""",
    f"""CREATE TABLE "sender_reference" ("version_id" INTEGER NOT NULL PRIMARY KEY,
         "digest" TEXT NOT NULL, "entries" INTEGER NOT NULL, {_OF_VERSION})""",
    'ALTER TABLE "instance" ADD COLUMN "curated" INTEGER NOT NULL DEFAULT 0',
    # A row that no annotation made is a curator's if one gave or removed that protein earlier on.
    f"""WITH RECURSIVE later(start, id) AS (
          SELECT v.id, v.id FROM version v WHERE {_IS_CURATORS}
          UNION ALL
          SELECT start, v.id FROM later JOIN version v ON v.parent_id = later.id)
        UPDATE instance SET curated = 1
        WHERE version_id IN (SELECT id FROM version WHERE label_source = '')
        OR (version_id IN (SELECT id FROM version WHERE origin NOT GLOB 'train --from *')
          AND EXISTS (SELECT 1 FROM instance given WHERE given.accession = instance.accession
            AND (+given.version_id, instance.version_id) IN (SELECT start, id FROM later)))""",
    f"""CREATE TABLE "label_region" ("version_id" INTEGER NOT NULL, "accession" TEXT NOT NULL,
         "key" TEXT NOT NULL, "start" INTEGER NOT NULL, "end" INTEGER NOT NULL,
         PRIMARY KEY ("version_id", "accession", "key", "start", "end"), {_OF_VERSION})
       WITHOUT ROWID""",
    f"""CREATE TABLE "label_note" ("version_id" INTEGER NOT NULL, "accession" TEXT NOT NULL,
         "key" TEXT NOT NULL, "text" TEXT NOT NULL,
         PRIMARY KEY ("version_id", "accession", "key", "text"), {_OF_VERSION}) WITHOUT ROWID""",
)
