"""Views that make plain SQL pleasant."""

HIT_COLUMNS = "best_hit", "identity", "query_coverage", "subject_coverage", "hit_name_id"
OF_CALL = {
    column: f"CASE WHEN p.best_hit IS NULL THEN q.{column} ELSE p.{column} END"
    for column in HIT_COLUMNS
}
"""The hit of the prediction `p`, which is stored only where it is not that of its query `q`."""
JOIN_HIT_NAME = f"LEFT JOIN phrase hit_name ON hit_name.id =\n  {OF_CALL['hit_name_id']}"
_SAMPLE = "(SELECT name FROM sample WHERE id = q.sample_id) AS sample"


def _terms(column: str) -> str:
    return f"""(SELECT group_concat(t.text, '; ') FROM term_list_member m
     JOIN term t ON t.id = m.term_id WHERE m.term_list_id = e.{column}_id) AS {column}"""


VIEWS = {
    "current_entries": f"""
SELECT e.accession, e.entry_name, n.text AS name, o.name AS organism, o.lineage,
  f.text AS function,
  {_terms("keywords")},
  {_terms("locations")},
  {_terms("ec")},
  {_terms("interpro")},
  {_terms("go")},
  s.residues AS sequence
FROM entry e
JOIN (SELECT max(id) AS id FROM snapshot WHERE created IS NOT NULL) now
  ON e.since <= now.id AND (e.until IS NULL OR e.until > now.id)
LEFT JOIN phrase n ON n.id = e.name_id
LEFT JOIN phrase f ON f.id = e.function_id
LEFT JOIN organism o ON o.id = e.organism_id
LEFT JOIN sequence s ON s.id = e.sequence_id""",
    "versions": """
SELECT b.name AS base, v.number AS version, v.instances, v.active, v.negatives, v.origin,
  v.message, v.created, v.digest, v.author
FROM version v JOIN base b ON b.id = v.base_id
WHERE b.name IS NOT NULL""",
    "current_labels": """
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
WHERE latest.entry_id IS NOT NULL""",
    "runs": """
SELECT r.id AS run, b.label AS base, v.number AS version, r.snapshot_id AS snapshot, r.method,
  r.settings, r.source, r.queries, r.called, r.started, r.finished
FROM run r JOIN version v ON v.id = r.version_id JOIN base b ON b.id = v.base_id""",
    "predictions": f"""
SELECT r.id AS run, b.label AS base, v.number AS version, r.method, r.finished AS date,
  q.position, q.name AS query, c.key AS class, c.name, p.confidence, q.reason,
  {OF_CALL["best_hit"]} AS best_hit,
  {OF_CALL["identity"]} AS identity,
  {OF_CALL["query_coverage"]} AS query_coverage,
  {OF_CALL["subject_coverage"]} AS subject_coverage,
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
{JOIN_HIT_NAME}
WHERE r.finished IS NOT NULL""",
    "samples": """
SELECT run_id AS run, name AS sample, file, "group", taxon, dna, genetic_code, queries, called
FROM sample""",
    "abundances": f"""
SELECT q.run_id AS run, q.name AS query, {_SAMPLE}, c.name AS measured_in, a.value
FROM abundance a JOIN query q ON q.id = a.query_id
JOIN abundance_column c ON c.id = a.column_id""",
    "regions": f"""
SELECT q.run_id AS run, q.name AS query, c.key AS class, g.place, g.start, g."end",
  {_SAMPLE}
FROM (SELECT query_id, rank, 1 AS place, start, "end" FROM prediction WHERE start IS NOT NULL
      UNION ALL SELECT query_id, rank, place, start, "end" FROM further_region) g
JOIN prediction p USING (query_id, rank)
JOIN query q ON q.id = p.query_id
JOIN run r ON r.id = q.run_id AND r.finished IS NOT NULL
JOIN scheme_class c ON c.id = p.scheme_class_id""",
    "hits": f"""
SELECT q.run_id AS run, q.name AS query, h.subject, h.evalue, h.bits, h.identity, h.length,
  h.query_start, h.query_end, h.subject_start, h.subject_end, h.private,
  {_SAMPLE}
FROM query q JOIN hit h ON h.hit_list_id IN (q.hits_id, q.own_hits_id)""",
    "domains": f"""
SELECT q.run_id AS run, q.name AS query, d.start, d."end", d.signature, d.name, d.evalue,
  d.interpro, {_SAMPLE}
FROM query q JOIN domain d ON d.domain_list_id = q.matches_id
UNION ALL
SELECT q.run_id, q.name, d.start, d."end", d.signature, d.name, d.evalue, coalesce(g.interpro, ''),
  {_SAMPLE}
FROM query q JOIN run r ON r.id = q.run_id
JOIN domain_list l ON l.sequence_id = q.sequence_id AND l.library_id = r.library_id AND l.part = x''
JOIN domain d ON d.domain_list_id = l.id
LEFT JOIN signature g ON g.accession = d.signature
  AND g.since <= r.snapshot_id AND (g.until IS NULL OR g.until > r.snapshot_id)""",
    "class_ancestors": """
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
SELECT run, class, ancestor FROM up""",
}
