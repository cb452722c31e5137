CREATE TABLE "abundance" ("query_id" INTEGER NOT NULL, "column_id" INTEGER NOT NULL, "value" REAL NOT NULL, PRIMARY KEY ("query_id",
  "column_id"), FOREIGN KEY ("query_id") REFERENCES "query" ("id") ON DELETE CASCADE, FOREIGN KEY ("column_id") REFERENCES "abundance_column" ("id")) WITHOUT ROWID;

CREATE INDEX "abundance_column_id" ON "abundance" ("column_id");

CREATE TABLE "abundance_column" ("id" INTEGER NOT NULL PRIMARY KEY, "run_id" INTEGER NOT NULL, "name" TEXT NOT NULL, "group" TEXT NOT NULL, FOREIGN KEY ("run_id") REFERENCES "run" ("id") ON DELETE CASCADE);

CREATE UNIQUE INDEX "abundance_column_run_id_name" ON "abundance_column" ("run_id",
  "name");

CREATE TABLE "alias" ("entry_id" INTEGER NOT NULL, "kind" TEXT NOT NULL, "text" TEXT NOT NULL, PRIMARY KEY ("entry_id",
  "kind",
  "text"), FOREIGN KEY ("entry_id") REFERENCES "entry" ("id") ON DELETE CASCADE) WITHOUT ROWID;

CREATE INDEX "alias_text" ON "alias" ("text" COLLATE NOCASE);

CREATE TABLE "background" ("id" INTEGER NOT NULL PRIMARY KEY, "digest" TEXT NOT NULL);

CREATE UNIQUE INDEX "background_digest" ON "background" ("digest");

CREATE TABLE "background_member" ("background_id" INTEGER NOT NULL, "sequence_id" INTEGER NOT NULL, PRIMARY KEY ("background_id",
  "sequence_id"), FOREIGN KEY ("background_id") REFERENCES "background" ("id") ON DELETE CASCADE, FOREIGN KEY ("sequence_id") REFERENCES "sequence" ("id")) WITHOUT ROWID;

CREATE INDEX "background_member_sequence_id" ON "background_member" ("sequence_id");

CREATE TABLE "base" ("id" INTEGER NOT NULL PRIMARY KEY, "name" TEXT, "label" TEXT NOT NULL);

CREATE UNIQUE INDEX "base_name" ON "base" ("name");

CREATE TABLE "cached_scheme" ("id" INTEGER NOT NULL PRIMARY KEY, "notation" TEXT NOT NULL, "scheme_id" INTEGER NOT NULL, FOREIGN KEY ("scheme_id") REFERENCES "scheme" ("id"));

CREATE UNIQUE INDEX "cached_scheme_notation" ON "cached_scheme" ("notation");

CREATE INDEX "cached_scheme_scheme_id" ON "cached_scheme" ("scheme_id");

CREATE TABLE "class_change" ("version_id" INTEGER NOT NULL, "source" TEXT NOT NULL, "old" TEXT NOT NULL, "new" TEXT NOT NULL, "merged" INTEGER NOT NULL, "edit" TEXT NOT NULL, PRIMARY KEY ("version_id",
  "source",
  "old"), FOREIGN KEY ("version_id") REFERENCES "version" ("id") ON DELETE CASCADE) WITHOUT ROWID;

CREATE TABLE "cutoff" ("cutoff_set_id" INTEGER NOT NULL, "key" TEXT NOT NULL, "identity" REAL, "coverage" REAL, PRIMARY KEY ("cutoff_set_id",
  "key"), FOREIGN KEY ("cutoff_set_id") REFERENCES "cutoff_set" ("id") ON DELETE CASCADE) WITHOUT ROWID;

CREATE TABLE "cutoff_set" ("id" INTEGER NOT NULL PRIMARY KEY, "digest" TEXT NOT NULL);

CREATE UNIQUE INDEX "cutoff_set_digest" ON "cutoff_set" ("digest");

CREATE TABLE "description" ("word_set_id" INTEGER NOT NULL, "name_id" INTEGER NOT NULL, "text" TEXT NOT NULL, PRIMARY KEY ("word_set_id",
  "name_id"), FOREIGN KEY ("word_set_id") REFERENCES "word_set" ("id") ON DELETE CASCADE, FOREIGN KEY ("name_id") REFERENCES "phrase" ("id") ON DELETE CASCADE) WITHOUT ROWID;

CREATE INDEX "description_name_id" ON "description" ("name_id");

CREATE INDEX "description_word_set_id_text" ON "description" ("word_set_id",
  "text");

CREATE TABLE "domain" ("domain_list_id" INTEGER NOT NULL, "rank" INTEGER NOT NULL, "start" INTEGER NOT NULL, "end" INTEGER NOT NULL, "signature" TEXT NOT NULL, "name" TEXT NOT NULL, "evalue" REAL, "interpro" TEXT NOT NULL, PRIMARY KEY ("domain_list_id",
  "rank"), FOREIGN KEY ("domain_list_id") REFERENCES "domain_list" ("id") ON DELETE CASCADE) WITHOUT ROWID;

CREATE TABLE "domain_list" ("id" INTEGER NOT NULL PRIMARY KEY, "sequence_id" INTEGER, "library_id" INTEGER, "part" BLOB NOT NULL, FOREIGN KEY ("sequence_id") REFERENCES "sequence" ("id") ON DELETE CASCADE, FOREIGN KEY ("library_id") REFERENCES "profile_library" ("id") ON DELETE CASCADE);

CREATE INDEX "domain_list_library_id" ON "domain_list" ("library_id");

CREATE UNIQUE INDEX "domain_list_sequence_id_library_id_part" ON "domain_list" ("sequence_id",
  "library_id",
  "part");

CREATE TABLE "entry" ("id" INTEGER NOT NULL PRIMARY KEY, "accession" TEXT NOT NULL, "digest" BLOB NOT NULL, "private" INTEGER NOT NULL, "since" INTEGER, "until" INTEGER, "entry_name" TEXT NOT NULL, "name_id" INTEGER, "function_id" INTEGER, "organism_id" INTEGER, "sequence_id" INTEGER, "keywords_id" INTEGER, "locations_id" INTEGER, "ec_id" INTEGER, "interpro_id" INTEGER, "go_id" INTEGER, FOREIGN KEY ("name_id") REFERENCES "phrase" ("id"), FOREIGN KEY ("function_id") REFERENCES "phrase" ("id"), FOREIGN KEY ("organism_id") REFERENCES "organism" ("id"), FOREIGN KEY ("sequence_id") REFERENCES "sequence" ("id"), FOREIGN KEY ("keywords_id") REFERENCES "term_list" ("id"), FOREIGN KEY ("locations_id") REFERENCES "term_list" ("id"), FOREIGN KEY ("ec_id") REFERENCES "term_list" ("id"), FOREIGN KEY ("interpro_id") REFERENCES "term_list" ("id"), FOREIGN KEY ("go_id") REFERENCES "term_list" ("id"));

CREATE INDEX "entry_accession" ON "entry" ("accession");

CREATE INDEX "entry_ec_id" ON "entry" ("ec_id");

CREATE INDEX "entry_entry_name" ON "entry" ("entry_name");

CREATE INDEX "entry_function_id" ON "entry" ("function_id");

CREATE INDEX "entry_go_id" ON "entry" ("go_id");

CREATE INDEX "entry_interpro_id" ON "entry" ("interpro_id");

CREATE INDEX "entry_keywords_id" ON "entry" ("keywords_id");

CREATE INDEX "entry_locations_id" ON "entry" ("locations_id");

CREATE INDEX "entry_name_id" ON "entry" ("name_id");

CREATE INDEX "entry_organism_id" ON "entry" ("organism_id");

CREATE INDEX "entry_sequence_id" ON "entry" ("sequence_id");

CREATE INDEX "entry_since" ON "entry" ("since");

CREATE INDEX "entry_until" ON "entry" ("until") WHERE ("until" IS NOT NULL);

CREATE TABLE "evaluation" ("id" INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT, "version_id" INTEGER NOT NULL, "summary" TEXT NOT NULL, "results" TEXT NOT NULL, "created" TEXT NOT NULL, FOREIGN KEY ("version_id") REFERENCES "version" ("id"));

CREATE INDEX "evaluation_version_id" ON "evaluation" ("version_id");

CREATE TABLE "evidence" ("query_id" INTEGER NOT NULL PRIMARY KEY, "scores" BLOB NOT NULL, "tables" BLOB NOT NULL, FOREIGN KEY ("query_id") REFERENCES "query" ("id") ON DELETE CASCADE);

CREATE TABLE "further_region" ("query_id" INTEGER NOT NULL, "rank" INTEGER NOT NULL, "place" INTEGER NOT NULL, "start" INTEGER NOT NULL, "end" INTEGER NOT NULL, PRIMARY KEY ("query_id",
  "rank",
  "place"), FOREIGN KEY ("query_id") REFERENCES "query" ("id") ON DELETE CASCADE) WITHOUT ROWID;

CREATE TABLE "gene" ("query_id" INTEGER NOT NULL PRIMARY KEY, "contig" TEXT NOT NULL, "start" INTEGER NOT NULL, "end" INTEGER NOT NULL, "strand" INTEGER NOT NULL, "lacks_start" INTEGER NOT NULL, "lacks_stop" INTEGER NOT NULL, FOREIGN KEY ("query_id") REFERENCES "query" ("id") ON DELETE CASCADE);

CREATE TABLE "hit" ("hit_list_id" INTEGER NOT NULL, "rank" INTEGER NOT NULL, "subject" TEXT NOT NULL, "evalue" REAL NOT NULL, "bits" REAL NOT NULL, "identity" REAL NOT NULL, "length" INTEGER NOT NULL, "query_start" INTEGER NOT NULL, "query_end" INTEGER NOT NULL, "subject_start" INTEGER NOT NULL, "subject_end" INTEGER NOT NULL, "query_length" INTEGER NOT NULL, "subject_length" INTEGER NOT NULL, "mismatches" INTEGER NOT NULL, "gap_openings" INTEGER NOT NULL, "private" INTEGER NOT NULL, PRIMARY KEY ("hit_list_id",
  "rank"), FOREIGN KEY ("hit_list_id") REFERENCES "hit_list" ("id") ON DELETE CASCADE) WITHOUT ROWID;

CREATE TABLE "hit_list" ("id" INTEGER NOT NULL PRIMARY KEY, "search" BLOB, "sequence_id" INTEGER, FOREIGN KEY ("sequence_id") REFERENCES "sequence" ("id"));

CREATE UNIQUE INDEX "hit_list_sequence_id_search" ON "hit_list" ("sequence_id",
  "search");

CREATE TABLE "instance" ("version_id" INTEGER NOT NULL, "accession" TEXT NOT NULL, "entry_id" INTEGER, "classes_id" INTEGER, "active" INTEGER NOT NULL, "successes" INTEGER, "attempts" INTEGER, "curated" INTEGER NOT NULL, PRIMARY KEY ("version_id",
  "accession"), FOREIGN KEY ("version_id") REFERENCES "version" ("id") ON DELETE CASCADE, FOREIGN KEY ("entry_id") REFERENCES "entry" ("id"), FOREIGN KEY ("classes_id") REFERENCES "term_list" ("id")) WITHOUT ROWID;

CREATE INDEX "instance_accession_version_id" ON "instance" ("accession",
  "version_id");

CREATE INDEX "instance_classes_id" ON "instance" ("classes_id");

CREATE INDEX "instance_entry_id" ON "instance" ("entry_id");

CREATE TABLE "job" ("id" INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT, "exclusive" INTEGER NOT NULL, "host" TEXT NOT NULL, "pid" INTEGER NOT NULL, "process_start" REAL NOT NULL, "heartbeat" REAL NOT NULL, "snapshot_id" INTEGER NOT NULL, FOREIGN KEY ("snapshot_id") REFERENCES "snapshot" ("id"));

CREATE INDEX "job_snapshot_id" ON "job" ("snapshot_id");

CREATE TABLE "label_note" ("version_id" INTEGER NOT NULL, "accession" TEXT NOT NULL, "key" TEXT NOT NULL, "text" TEXT NOT NULL, PRIMARY KEY ("version_id",
  "accession",
  "key",
  "text"), FOREIGN KEY ("version_id") REFERENCES "version" ("id") ON DELETE CASCADE) WITHOUT ROWID;

CREATE TABLE "label_region" ("version_id" INTEGER NOT NULL, "accession" TEXT NOT NULL, "key" TEXT NOT NULL, "start" INTEGER NOT NULL, "end" INTEGER NOT NULL, PRIMARY KEY ("version_id",
  "accession",
  "key",
  "start",
  "end"), FOREIGN KEY ("version_id") REFERENCES "version" ("id") ON DELETE CASCADE) WITHOUT ROWID;

CREATE TABLE "left_out" ("id" INTEGER NOT NULL PRIMARY KEY, "version_id" INTEGER NOT NULL, "line" INTEGER NOT NULL, "key" TEXT NOT NULL, "label" TEXT NOT NULL, "cause" TEXT NOT NULL, FOREIGN KEY ("version_id") REFERENCES "version" ("id") ON DELETE CASCADE);

CREATE INDEX "left_out_version_id" ON "left_out" ("version_id");

CREATE TABLE "mapping" ("id" INTEGER NOT NULL PRIMARY KEY, "interpro" TEXT NOT NULL, "go" TEXT NOT NULL, "since" INTEGER NOT NULL, "until" INTEGER);

CREATE TABLE "migration" ("format_version" INTEGER NOT NULL PRIMARY KEY, "applied" TEXT NOT NULL);

CREATE TABLE "organism" ("id" INTEGER NOT NULL PRIMARY KEY, "digest" BLOB NOT NULL, "name" TEXT NOT NULL, "taxon_id" INTEGER, "lineage" TEXT NOT NULL);

CREATE UNIQUE INDEX "organism_digest" ON "organism" ("digest");

CREATE TABLE "phrase" ("id" INTEGER NOT NULL PRIMARY KEY, "digest" BLOB NOT NULL, "text" TEXT NOT NULL, "gist" BLOB);

CREATE UNIQUE INDEX "phrase_digest" ON "phrase" ("digest");

CREATE INDEX "phrase_gist" ON "phrase" ("gist");

CREATE TABLE "prediction" ("query_id" INTEGER NOT NULL, "rank" INTEGER NOT NULL, "scheme_class_id" INTEGER NOT NULL, "confidence" REAL NOT NULL, "start" INTEGER, "end" INTEGER, "partial" INTEGER, "best_hit" TEXT, "identity" REAL, "query_coverage" REAL, "subject_coverage" REAL, "hit_name_id" INTEGER, PRIMARY KEY ("query_id",
  "rank"), FOREIGN KEY ("query_id") REFERENCES "query" ("id") ON DELETE CASCADE, FOREIGN KEY ("scheme_class_id") REFERENCES "scheme_class" ("id"), FOREIGN KEY ("hit_name_id") REFERENCES "phrase" ("id")) WITHOUT ROWID;

CREATE INDEX "prediction_hit_name_id" ON "prediction" ("hit_name_id") WHERE ("hit_name_id" IS NOT NULL);

CREATE INDEX "prediction_scheme_class_id" ON "prediction" ("scheme_class_id");

CREATE TABLE "profile_library" ("id" INTEGER NOT NULL PRIMARY KEY, "digest" TEXT NOT NULL, "signatures_id" INTEGER NOT NULL, FOREIGN KEY ("signatures_id") REFERENCES "term_list" ("id"));

CREATE UNIQUE INDEX "profile_library_digest" ON "profile_library" ("digest");

CREATE INDEX "profile_library_signatures_id" ON "profile_library" ("signatures_id");

CREATE TABLE "query" ("id" INTEGER NOT NULL PRIMARY KEY, "run_id" INTEGER NOT NULL, "position" INTEGER NOT NULL, "name" TEXT NOT NULL, "description" TEXT NOT NULL, "problem" TEXT NOT NULL, "sequence_id" INTEGER, "accession" TEXT NOT NULL, "scanned" INTEGER NOT NULL, "domains_id" INTEGER, "searched" INTEGER NOT NULL, "hits_id" INTEGER, "own_hits_id" INTEGER, "ignored_id" INTEGER, "reason" TEXT NOT NULL, "best_hit" TEXT NOT NULL, "identity" REAL, "query_coverage" REAL, "subject_coverage" REAL, "hit_name_id" INTEGER, "matches_id" INTEGER, "sample_id" INTEGER, FOREIGN KEY ("run_id") REFERENCES "run" ("id") ON DELETE CASCADE, FOREIGN KEY ("sequence_id") REFERENCES "sequence" ("id"), FOREIGN KEY ("domains_id") REFERENCES "term_list" ("id"), FOREIGN KEY ("hits_id") REFERENCES "hit_list" ("id"), FOREIGN KEY ("own_hits_id") REFERENCES "hit_list" ("id"), FOREIGN KEY ("ignored_id") REFERENCES "term_list" ("id"), FOREIGN KEY ("hit_name_id") REFERENCES "phrase" ("id"), FOREIGN KEY ("matches_id") REFERENCES "domain_list" ("id"), FOREIGN KEY ("sample_id") REFERENCES "sample" ("id"));

CREATE INDEX "query_domains_id" ON "query" ("domains_id");

CREATE INDEX "query_hit_name_id" ON "query" ("hit_name_id") WHERE ("hit_name_id" IS NOT NULL);

CREATE INDEX "query_hits_id" ON "query" ("hits_id");

CREATE INDEX "query_ignored_id" ON "query" ("ignored_id");

CREATE INDEX "query_matches_id" ON "query" ("matches_id") WHERE ("matches_id" IS NOT NULL);

CREATE UNIQUE INDEX "query_name_run_id_sample_id" ON "query" ("name",
  "run_id",
  "sample_id");

CREATE INDEX "query_own_hits_id" ON "query" ("own_hits_id");

CREATE UNIQUE INDEX "query_run_id_position" ON "query" ("run_id",
  "position");

CREATE INDEX "query_sample_id" ON "query" ("sample_id");

CREATE INDEX "query_sequence_id" ON "query" ("sequence_id");

CREATE TABLE "run" ("id" INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT, "version_id" INTEGER NOT NULL, "snapshot_id" INTEGER NOT NULL, "method" TEXT NOT NULL, "method_revision" INTEGER NOT NULL, "settings" TEXT NOT NULL, "source" TEXT NOT NULL, "input_digest" TEXT NOT NULL, "search" BLOB NOT NULL, "own_search" BLOB NOT NULL, "queries" INTEGER NOT NULL, "called" INTEGER NOT NULL, "started" TEXT NOT NULL, "finished" TEXT, "job_id" INTEGER, "library_id" INTEGER, FOREIGN KEY ("version_id") REFERENCES "version" ("id"), FOREIGN KEY ("snapshot_id") REFERENCES "snapshot" ("id"), FOREIGN KEY ("job_id") REFERENCES "job" ("id") ON DELETE SET NULL, FOREIGN KEY ("library_id") REFERENCES "profile_library" ("id"));

CREATE INDEX "run_input_digest" ON "run" ("input_digest");

CREATE INDEX "run_job_id" ON "run" ("job_id");

CREATE INDEX "run_library_id" ON "run" ("library_id");

CREATE INDEX "run_snapshot_id" ON "run" ("snapshot_id");

CREATE INDEX "run_version_id" ON "run" ("version_id");

CREATE TABLE "sample" ("id" INTEGER NOT NULL PRIMARY KEY, "run_id" INTEGER NOT NULL, "position" INTEGER NOT NULL, "name" TEXT NOT NULL, "file" TEXT NOT NULL, "group" TEXT NOT NULL, "taxon" TEXT NOT NULL, "dna" TEXT, "genetic_code" INTEGER, "member_databases" TEXT NOT NULL, "queries" INTEGER NOT NULL, "called" INTEGER NOT NULL, FOREIGN KEY ("run_id") REFERENCES "run" ("id") ON DELETE CASCADE);

CREATE INDEX "sample_run_id_name" ON "sample" ("run_id",
  "name");

CREATE UNIQUE INDEX "sample_run_id_position" ON "sample" ("run_id",
  "position");

CREATE TABLE "scheme" ("id" INTEGER NOT NULL PRIMARY KEY, "digest" TEXT NOT NULL, "extends_id" INTEGER, "notation" TEXT NOT NULL, "release" TEXT NOT NULL, FOREIGN KEY ("extends_id") REFERENCES "scheme" ("id"));

CREATE UNIQUE INDEX "scheme_digest" ON "scheme" ("digest");

CREATE INDEX "scheme_extends_id" ON "scheme" ("extends_id");

CREATE TABLE "scheme_class" ("id" INTEGER NOT NULL PRIMARY KEY, "scheme_id" INTEGER NOT NULL, "key" TEXT NOT NULL, "name" TEXT NOT NULL, "branch" TEXT NOT NULL, FOREIGN KEY ("scheme_id") REFERENCES "scheme" ("id") ON DELETE CASCADE);

CREATE UNIQUE INDEX "scheme_class_scheme_id_key" ON "scheme_class" ("scheme_id",
  "key");

CREATE TABLE "scheme_parent" ("child_id" INTEGER NOT NULL, "parent" TEXT NOT NULL, PRIMARY KEY ("child_id",
  "parent"), FOREIGN KEY ("child_id") REFERENCES "scheme_class" ("id") ON DELETE CASCADE) WITHOUT ROWID;

CREATE TABLE "scheme_replacement" ("scheme_id" INTEGER NOT NULL, "old" TEXT NOT NULL, "new" TEXT NOT NULL, PRIMARY KEY ("scheme_id",
  "old",
  "new"), FOREIGN KEY ("scheme_id") REFERENCES "scheme" ("id") ON DELETE CASCADE) WITHOUT ROWID;

CREATE TABLE "scheme_taxon" ("scheme_class_id" INTEGER NOT NULL, "relation" TEXT NOT NULL, "taxon" TEXT NOT NULL, PRIMARY KEY ("scheme_class_id",
  "relation",
  "taxon"), FOREIGN KEY ("scheme_class_id") REFERENCES "scheme_class" ("id") ON DELETE CASCADE) WITHOUT ROWID;

CREATE TABLE "sender_reference" ("version_id" INTEGER NOT NULL PRIMARY KEY, "digest" TEXT NOT NULL, "entries" INTEGER NOT NULL, FOREIGN KEY ("version_id") REFERENCES "version" ("id") ON DELETE CASCADE);

CREATE TABLE "sequence" ("id" INTEGER NOT NULL PRIMARY KEY, "digest" BLOB NOT NULL, "length" INTEGER NOT NULL, "residues" TEXT NOT NULL);

CREATE UNIQUE INDEX "sequence_digest" ON "sequence" ("digest");

CREATE TABLE "signature" ("id" INTEGER NOT NULL PRIMARY KEY, "interpro" TEXT NOT NULL, "accession" TEXT NOT NULL, "since" INTEGER NOT NULL, "until" INTEGER);

CREATE INDEX "signature_accession" ON "signature" ("accession");

CREATE TABLE "snapshot" ("id" INTEGER NOT NULL PRIMARY KEY, "digest" TEXT NOT NULL, "sequences_digest" TEXT NOT NULL, "entries" INTEGER NOT NULL, "residues" INTEGER NOT NULL, "source" TEXT NOT NULL, "release" TEXT NOT NULL, "created" TEXT, "pruned" INTEGER NOT NULL);

CREATE TABLE "tag" ("base_id" INTEGER NOT NULL, "name" TEXT NOT NULL, "version_id" INTEGER NOT NULL, PRIMARY KEY ("base_id",
  "name"), FOREIGN KEY ("base_id") REFERENCES "base" ("id") ON DELETE CASCADE, FOREIGN KEY ("version_id") REFERENCES "version" ("id")) WITHOUT ROWID;

CREATE INDEX "tag_version_id" ON "tag" ("version_id");

CREATE TABLE "term" ("id" INTEGER NOT NULL PRIMARY KEY, "text" TEXT NOT NULL);

CREATE UNIQUE INDEX "term_text" ON "term" ("text");

CREATE TABLE "term_list" ("id" INTEGER NOT NULL PRIMARY KEY, "digest" BLOB NOT NULL);

CREATE UNIQUE INDEX "term_list_digest" ON "term_list" ("digest");

CREATE TABLE "term_list_member" ("term_list_id" INTEGER NOT NULL, "term_id" INTEGER NOT NULL, "evidence" TEXT NOT NULL, PRIMARY KEY ("term_list_id",
  "term_id",
  "evidence"), FOREIGN KEY ("term_list_id") REFERENCES "term_list" ("id") ON DELETE CASCADE, FOREIGN KEY ("term_id") REFERENCES "term" ("id")) WITHOUT ROWID;

CREATE INDEX "term_list_member_term_id" ON "term_list_member" ("term_id");

CREATE TABLE "version" ("id" INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT, "base_id" INTEGER, "number" INTEGER, "parent_id" INTEGER, "scheme_id" INTEGER NOT NULL, "closed_scheme" INTEGER NOT NULL, "word_set_id" INTEGER NOT NULL, "collection" TEXT NOT NULL, "label_source" TEXT NOT NULL, "digest" TEXT NOT NULL, "instances_digest" TEXT NOT NULL, "instances" INTEGER NOT NULL, "active" INTEGER NOT NULL, "negatives" INTEGER NOT NULL, "origin" TEXT NOT NULL, "message" TEXT NOT NULL, "created" TEXT NOT NULL, "job_id" INTEGER, "background_id" INTEGER, "cutoff_set_id" INTEGER, "author" TEXT NOT NULL, "uid" TEXT NOT NULL, FOREIGN KEY ("base_id") REFERENCES "base" ("id"), FOREIGN KEY ("parent_id") REFERENCES "version" ("id"), FOREIGN KEY ("scheme_id") REFERENCES "scheme" ("id"), FOREIGN KEY ("word_set_id") REFERENCES "word_set" ("id"), FOREIGN KEY ("job_id") REFERENCES "job" ("id") ON DELETE SET NULL, FOREIGN KEY ("background_id") REFERENCES "background" ("id"), FOREIGN KEY ("cutoff_set_id") REFERENCES "cutoff_set" ("id"));

CREATE INDEX "version_background_id" ON "version" ("background_id");

CREATE UNIQUE INDEX "version_base_id_number" ON "version" ("base_id",
  "number");

CREATE INDEX "version_cutoff_set_id" ON "version" ("cutoff_set_id");

CREATE INDEX "version_digest" ON "version" ("digest");

CREATE INDEX "version_job_id" ON "version" ("job_id");

CREATE INDEX "version_parent_id" ON "version" ("parent_id");

CREATE INDEX "version_scheme_id" ON "version" ("scheme_id");

CREATE INDEX "version_uid" ON "version" ("uid");

CREATE INDEX "version_word_set_id" ON "version" ("word_set_id");

CREATE TABLE "version_source" ("version_id" INTEGER NOT NULL, "uid" TEXT NOT NULL, "reverted_to" INTEGER NOT NULL, PRIMARY KEY ("version_id",
  "uid"), FOREIGN KEY ("version_id") REFERENCES "version" ("id") ON DELETE CASCADE) WITHOUT ROWID;

CREATE TABLE "word" ("word_set_id" INTEGER NOT NULL, "text" TEXT NOT NULL, PRIMARY KEY ("word_set_id",
  "text"), FOREIGN KEY ("word_set_id") REFERENCES "word_set" ("id") ON DELETE CASCADE) WITHOUT ROWID;

CREATE TABLE "word_collection" ("id" INTEGER NOT NULL PRIMARY KEY, "name" TEXT NOT NULL, "word_set_id" INTEGER NOT NULL, FOREIGN KEY ("word_set_id") REFERENCES "word_set" ("id"));

CREATE UNIQUE INDEX "word_collection_name" ON "word_collection" ("name");

CREATE INDEX "word_collection_word_set_id" ON "word_collection" ("word_set_id");

CREATE TABLE "word_set" ("id" INTEGER NOT NULL PRIMARY KEY, "digest" TEXT NOT NULL);

CREATE UNIQUE INDEX "word_set_digest" ON "word_set" ("digest");

CREATE VIEW abundances AS
SELECT q.run_id AS run, q.name AS query, (SELECT name FROM sample WHERE id = q.sample_id) AS sample, c.name AS measured_in, a.value
FROM abundance a JOIN query q ON q.id = a.query_id
JOIN abundance_column c ON c.id = a.column_id;

CREATE VIEW class_ancestors AS
WITH RECURSIVE schemes(run, id) AS (
  SELECT r.id, v.scheme_id FROM run r JOIN version v ON v.id = r.version_id
  UNION ALL
  SELECT run, extends_id FROM schemes JOIN scheme USING (id) WHERE extends_id IS NOT NULL
), up(run, class, ancestor) AS (
  SELECT DISTINCT run, class, class FROM predictions WHERE class IS NOT NULL
  UNION
  SELECT up.run, up.class, p.parent FROM up
  JOIN schemes USING (run)
  JOIN scheme_class c ON c.scheme_id = schemes.id AND c.key = up.ancestor
  JOIN scheme_parent p ON p.child_id = c.id
)
SELECT run, class, ancestor FROM up;

CREATE VIEW current_entries AS
SELECT e.accession, e.entry_name, n.text AS name, o.name AS organism, o.lineage,
  f.text AS function,
  (SELECT group_concat(t.text, '; ') FROM term_list_member m
     JOIN term t ON t.id = m.term_id WHERE m.term_list_id = e.keywords_id) AS keywords,
  (SELECT group_concat(t.text, '; ') FROM term_list_member m
     JOIN term t ON t.id = m.term_id WHERE m.term_list_id = e.locations_id) AS locations,
  (SELECT group_concat(t.text, '; ') FROM term_list_member m
     JOIN term t ON t.id = m.term_id WHERE m.term_list_id = e.ec_id) AS ec,
  (SELECT group_concat(t.text, '; ') FROM term_list_member m
     JOIN term t ON t.id = m.term_id WHERE m.term_list_id = e.interpro_id) AS interpro,
  (SELECT group_concat(t.text, '; ') FROM term_list_member m
     JOIN term t ON t.id = m.term_id WHERE m.term_list_id = e.go_id) AS go,
  s.residues AS sequence
FROM entry e
JOIN (SELECT max(id) AS id FROM snapshot WHERE created IS NOT NULL) now
  ON e.since <= now.id AND (e.until IS NULL OR e.until > now.id)
LEFT JOIN phrase n ON n.id = e.name_id
LEFT JOIN phrase f ON f.id = e.function_id
LEFT JOIN organism o ON o.id = e.organism_id
LEFT JOIN sequence s ON s.id = e.sequence_id;

CREATE VIEW current_labels AS
WITH RECURSIVE line(base, id) AS (
  SELECT b.name, max(v.id) FROM base b JOIN version v ON v.base_id = b.id
  WHERE b.name IS NOT NULL GROUP BY b.id
  UNION ALL
  SELECT line.base, v.parent_id FROM line JOIN version v USING (id) WHERE v.parent_id IS NOT NULL
), latest AS (
  SELECT line.base, i.accession, i.entry_id, i.classes_id, i.active, max(i.version_id)
  FROM line JOIN instance i ON i.version_id = line.id GROUP BY line.base, i.accession
)
SELECT latest.base, latest.accession, t.text AS class, latest.active
FROM latest
LEFT JOIN term_list_member m ON m.term_list_id = latest.classes_id
LEFT JOIN term t ON t.id = m.term_id
WHERE latest.entry_id IS NOT NULL;

CREATE VIEW domains AS
SELECT q.run_id AS run, q.name AS query, d.start, d."end", d.signature, d.name, d.evalue,
  d.interpro, (SELECT name FROM sample WHERE id = q.sample_id) AS sample
FROM query q JOIN domain d ON d.domain_list_id = q.matches_id
UNION ALL
SELECT q.run_id, q.name, d.start, d."end", d.signature, d.name, d.evalue, coalesce(g.interpro, ''),
  (SELECT name FROM sample WHERE id = q.sample_id) AS sample
FROM query q JOIN run r ON r.id = q.run_id
JOIN domain_list l ON l.sequence_id = q.sequence_id AND l.library_id = r.library_id AND l.part = x''
JOIN domain d ON d.domain_list_id = l.id
LEFT JOIN signature g ON g.accession = d.signature
  AND g.since <= r.snapshot_id AND (g.until IS NULL OR g.until > r.snapshot_id);

CREATE VIEW hits AS
SELECT q.run_id AS run, q.name AS query, h.subject, h.evalue, h.bits, h.identity, h.length,
  h.query_start, h.query_end, h.subject_start, h.subject_end, h.private,
  (SELECT name FROM sample WHERE id = q.sample_id) AS sample
FROM query q JOIN hit h ON h.hit_list_id IN (q.hits_id, q.own_hits_id);

CREATE VIEW predictions AS
SELECT r.id AS run, b.label AS base, v.number AS version, r.method, r.finished AS date,
  q.position, q.name AS query, c.key AS class, c.name, p.confidence, q.reason,
  CASE WHEN p.best_hit IS NULL THEN q.best_hit ELSE p.best_hit END AS best_hit,
  CASE WHEN p.best_hit IS NULL THEN q.identity ELSE p.identity END AS identity,
  CASE WHEN p.best_hit IS NULL THEN q.query_coverage ELSE p.query_coverage END AS query_coverage,
  CASE WHEN p.best_hit IS NULL THEN q.subject_coverage ELSE p.subject_coverage END AS subject_coverage,
  s.residues AS sequence, p.start, p."end", p.partial, q.description,
  coalesce(hit_name.text, '') AS hit_name, m.name AS sample,
  g.contig, g.start AS gene_start, g."end" AS gene_end, g.strand
FROM run r
JOIN version v ON v.id = r.version_id
JOIN base b ON b.id = v.base_id
JOIN query q ON q.run_id = r.id
JOIN sample m ON m.id = q.sample_id
LEFT JOIN gene g ON g.query_id = q.id
LEFT JOIN prediction p ON p.query_id = q.id
LEFT JOIN scheme_class c ON c.id = p.scheme_class_id
LEFT JOIN sequence s ON s.id = q.sequence_id
LEFT JOIN phrase hit_name ON hit_name.id =
  CASE WHEN p.best_hit IS NULL THEN q.hit_name_id ELSE p.hit_name_id END
WHERE r.finished IS NOT NULL;

CREATE VIEW regions AS
SELECT q.run_id AS run, q.name AS query, c.key AS class, g.place, g.start, g."end",
  (SELECT name FROM sample WHERE id = q.sample_id) AS sample
FROM (SELECT query_id, rank, 1 AS place, start, "end" FROM prediction WHERE start IS NOT NULL
      UNION ALL SELECT query_id, rank, place, start, "end" FROM further_region) g
JOIN prediction p USING (query_id, rank)
JOIN query q ON q.id = p.query_id
JOIN run r ON r.id = q.run_id AND r.finished IS NOT NULL
JOIN scheme_class c ON c.id = p.scheme_class_id;

CREATE VIEW runs AS
SELECT r.id AS run, b.label AS base, v.number AS version, r.snapshot_id AS snapshot, r.method,
  r.settings, r.source, r.queries, r.called, r.started, r.finished
FROM run r JOIN version v ON v.id = r.version_id JOIN base b ON b.id = v.base_id;

CREATE VIEW samples AS
SELECT run_id AS run, name AS sample, file, "group", taxon, dna, genetic_code, queries, called
FROM sample;

CREATE VIEW versions AS
SELECT b.name AS base, v.number AS version, v.instances, v.active, v.negatives, v.origin,
  v.message, v.created, v.digest, v.author
FROM version v JOIN base b ON b.id = v.base_id
WHERE b.name IS NOT NULL;
