"""The peewee models, for users' own queries inside `with db.models():`."""

from .store import models as _models

Term = _models.TermRow
TermList = _models.TermListRow
TermListMember = _models.TermListMemberRow
Phrase = _models.PhraseRow
Organism = _models.OrganismRow
Sequence = _models.SequenceRow
Snapshot = _models.SnapshotRow
Entry = _models.EntryRow
Alias = _models.AliasRow
Mapping = _models.MappingRow
Scheme = _models.SchemeRow
SchemeClass = _models.SchemeClassRow
SchemeParent = _models.SchemeParentRow
SchemeTaxon = _models.SchemeTaxonRow
SchemeReplacement = _models.SchemeReplacementRow
CachedScheme = _models.CachedSchemeRow
WordSet = _models.WordSetRow
Word = _models.WordRow
WordCollection = _models.WordCollectionRow
Description = _models.DescriptionRow
Job = _models.JobRow
Base = _models.BaseRow
Background = _models.BackgroundRow
BackgroundMember = _models.BackgroundMemberRow
CutoffSet = _models.CutoffSetRow
Cutoff = _models.CutoffRow
Version = _models.VersionRow
Instance = _models.InstanceRow
LeftOut = _models.LeftOutRow
Tag = _models.TagRow
Run = _models.RunRow
HitList = _models.HitListRow
Hit = _models.HitRow
Query = _models.QueryRow
Evidence = _models.EvidenceRow
Prediction = _models.PredictionRow
Evaluation = _models.EvaluationRow
Migration = _models.MigrationRow

Table = _models.Table
TABLES = _models.TABLES
