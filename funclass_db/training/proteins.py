"""Which protein each key of a labels file means, as an instance that has no classes yet."""

from collections import Counter
from collections.abc import Collection, Mapping

from ..formats.entries.identifiers import subject_keys
from ..records import Entry
from ..reference.identifiers import Keys, identify, why_not
from ..store.committing import Draft
from ..store.content import StoredInstance
from ..store.reference import Reference


def resolve_proteins(
    draft: Draft, reference: Reference, wanted: Collection[Keys], own: Mapping[str, Entry]
) -> dict[Keys, StoredInstance | str]:
    """A member for each protein, or why it cannot be one.

    Own proteins come first, newly given or trained before; then the reference; then instances
    whose entries have left it.
    """
    given = _by_key(draft, reference, own)
    trained = draft.parent.members({keys[0] for keys in wanted}) if draft.parent else {}
    found: dict[Keys, StoredInstance | str] = {}
    for keys in wanted if given or trained else ():
        if new := next((given[key] for key in keys if key in given), None):
            found[keys] = new
        elif (old := trained.get(keys[0])) and old.private:
            found[keys] = _bare(old)
    revisions = reference.revisions({keys[0] for keys in wanted})
    for keys in wanted:  # most keys are plain accessions
        if keys not in found and keys[0] in revisions:
            found[keys] = StoredInstance(keys[0], revisions[keys[0]], ())
    fits = identify(reference, [keys for keys in wanted if keys not in found])
    revisions = reference.revisions({each[0] for each in fits.values() if len(each) == 1})
    for keys, accessions in fits.items():
        if len(accessions) == 1:
            found[keys] = StoredInstance(accessions[0], revisions[accessions[0]], ())
        else:
            found[keys] = _bare(trained[keys[0]]) if keys[0] in trained else why_not(accessions)
    return found


def _by_key(
    draft: Draft, reference: Reference, own: Mapping[str, Entry]
) -> dict[str, StoredInstance]:
    """`sp|P12345|NAME` answers to its parts too, and is the cached entry if it has its sequence."""
    keys = {name: subject_keys(name) if "|" in name else (name,) for name in own}
    cached = reference.entries({key for each in keys.values() for key in each})
    revisions = reference.revisions(cached)
    members = {}
    for name, entry in own.items():
        identical = [
            key for key in keys[name] if key in cached and cached[key].sequence == entry.sequence
        ]
        if identical and entry.private:
            members[name] = StoredInstance(identical[0], revisions[identical[0]], ())
        else:
            members[name] = StoredInstance(
                entry.accession, draft.revision_of(entry), (), entry.private
            )
    meanings = Counter(key for each in keys.values() for key in each)
    parts = {key: members[name] for name in own for key in keys[name] if meanings[key] == 1}
    return parts | members


def _bare(member: StoredInstance) -> StoredInstance:
    return StoredInstance(member.accession, member.revision, (), member.private)
