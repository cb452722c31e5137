"""Which protein each key of a labels file means, as an instance that has no classes yet."""

import re
from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence

from ..formats.entries.identifiers import short_names, subject_keys
from ..records import Entry
from ..reference.identifiers import Keys, identify, why_not
from ..store.committing import Draft
from ..store.content import StoredInstance
from ..store.reference import Reference

_BRACKETED = re.compile(r"\w+\([a-z]{2,3}\|[^|]*\)")
"""As in VFDB's `VFG000001(gb|WP_000000001)`."""


def resolve_proteins(
    draft: Draft, reference: Reference, wanted: Collection[Keys], own: Mapping[str, Entry]
) -> dict[Keys, StoredInstance | str]:
    """A member for each protein, or why it cannot be one.

    Own proteins come first, newly given or trained before; then the reference; then instances
    whose entries have left it.
    """
    given, fields = _as_members(draft, reference, own), _by_field(own)
    trained = draft.parent.members({keys[0] for keys in wanted}) if draft.parent else {}
    found: dict[Keys, StoredInstance | str] = {}
    for keys in wanted if given or trained else ():
        if len(names := _fitting(keys, fields)) == 1:
            found[keys] = given[names[0]]
        elif (old := trained.get(keys[0])) and old.private:
            found[keys] = _bare(old)
    revisions = reference.revisions({keys[0] for keys in wanted})
    for keys in wanted:  # most keys are plain accessions
        if keys not in found and keys[0] in revisions:
            found[keys] = StoredInstance(keys[0], revisions[keys[0]], ())
    fits = identify(reference, [keys for keys in wanted if keys not in found])
    revisions = reference.revisions({each[0] for each in fits.values() if len(each) == 1})
    unknown = []
    for keys, accessions in fits.items():
        if len(accessions) == 1:
            found[keys] = StoredInstance(accessions[0], revisions[accessions[0]], ())
        elif keys[0] in trained:
            found[keys] = _bare(trained[keys[0]])
        elif several := accessions or _fitting(keys, fields):
            found[keys] = why_not(several)
        else:
            unknown.append(keys)
    return found | _among_trained(draft, reference, unknown)


def _among_trained(
    draft: Draft, reference: Reference, wanted: Sequence[Keys]
) -> dict[Keys, StoredInstance | str]:
    """By a field of their names, the base's own proteins."""
    if not (wanted and draft.parent):
        return dict.fromkeys(wanted, why_not(()))
    outside = draft.parent.outside(reference)
    fields = _by_field([name for name, each in outside.items() if each.private])
    fits = {keys: _fitting(keys, fields) for keys in wanted}
    members = draft.parent.members({names[0] for names in fits.values() if names})
    return {
        keys: _bare(members[names[0]]) if len(names) == 1 else why_not(names)
        for keys, names in fits.items()
    }


def _as_members(
    draft: Draft, reference: Reference, own: Mapping[str, Entry]
) -> dict[str, StoredInstance]:
    """A protein is the cached entry that its name gives, if it has that entry's sequence."""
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
    return members


def _by_field(names: Collection[str]) -> dict[str, list[str]]:
    """`gb|AAA00001.1|ARO:1|name` answers to each of its fields, and to them without a version."""
    meanings = defaultdict(list)
    for name in sorted(names):
        fields = re.split(r"\(?[a-z]{2,3}\||\)$" if _BRACKETED.fullmatch(name) else r"\|", name)
        spellings = {*fields, *(short for each in (name, *fields) for short in short_names(each))}
        for key in spellings - {"", name}:
            meanings[key].append(name)
    return {**meanings, **{name: [name] for name in names}}


def _fitting(keys: Keys, meanings: Mapping[str, list[str]]) -> Sequence[str]:
    """The first key that fits exactly one protein decides."""
    options = [meanings[key] for key in keys if key in meanings]
    return min(options, key=lambda names: len(names) > 1, default=())


def _bare(member: StoredInstance) -> StoredInstance:
    return StoredInstance(member.accession, member.revision, (), member.private)
