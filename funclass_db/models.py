"""The peewee models, for users' own queries inside `with db.models():`."""

from .store import models as _models

Alias = _models.AliasRow
BackgroundMember = _models.BackgroundMemberRow
Background = _models.BackgroundRow
Base = _models.BaseRow
CachedScheme = _models.CachedSchemeRow
ClassChange = _models.ClassChangeRow
Cutoff = _models.CutoffRow
CutoffSet = _models.CutoffSetRow
Description = _models.DescriptionRow
DomainList = _models.DomainListRow
Domain = _models.DomainRow
Entry = _models.EntryRow
Evaluation = _models.EvaluationRow
Evidence = _models.EvidenceRow
FurtherRegion = _models.FurtherRegionRow
HitList = _models.HitListRow
Hit = _models.HitRow
Instance = _models.InstanceRow
Job = _models.JobRow
LabelNote = _models.LabelNoteRow
LabelRegion = _models.LabelRegionRow
LeftOut = _models.LeftOutRow
Mapping = _models.MappingRow
Migration = _models.MigrationRow
Organism = _models.OrganismRow
Phrase = _models.PhraseRow
Prediction = _models.PredictionRow
ProfileLibrary = _models.ProfileLibraryRow
Query = _models.QueryRow
Run = _models.RunRow
SchemeClass = _models.SchemeClassRow
SchemeParent = _models.SchemeParentRow
SchemeReplacement = _models.SchemeReplacementRow
Scheme = _models.SchemeRow
SchemeTaxon = _models.SchemeTaxonRow
SenderReference = _models.SenderReferenceRow
Sequence = _models.SequenceRow
Signature = _models.SignatureRow
Snapshot = _models.SnapshotRow
Tag = _models.TagRow
TermListMember = _models.TermListMemberRow
TermList = _models.TermListRow
Term = _models.TermRow
Version = _models.VersionRow
VersionSource = _models.VersionSourceRow
WordCollection = _models.WordCollectionRow
Word = _models.WordRow
WordSet = _models.WordSetRow

Table = _models.Table
TABLES = _models.TABLES
