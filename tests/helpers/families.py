"""Made-up protein families, for tests of held-out accuracy."""

import random

from support import cache, protein


def relative(family, member, changed=0.08):
    """A member of a family, with that share of its residues drawn again."""
    draw = random.Random(f"{family} {member}")
    other = protein(f"{family} {member} noise")
    return "".join(
        new if draw.random() < changed else old
        for old, new in zip(protein(family), other, strict=True)
    )


def accession(family, member):
    return f"P{family:02}{member:03}"


def cache_families(db, families, size, fields=lambda family, member: {}):
    """Returns the family of each accession."""
    members = [(family, member) for family in range(families) for member in range(size)]
    cache(db, **{accession(*m): {"sequence": relative(*m), **fields(*m)} for m in members})
    return {accession(*each): each[0] for each in members}


def class_of(family):
    return f"Top {family % 3} > Family {family}"


def train_families(db, families, size, fields=lambda family, member: {}):
    members = cache_families(db, families, size, fields)
    return db.train("b", {key: class_of(family) for key, family in members.items()})


def diverged(sequence, seed, changed):
    """A homologue in which that share of the residues was drawn again."""
    draw, other = random.Random(f"{seed}"), protein(f"{seed} noise", len(sequence))
    return "".join(
        b if draw.random() < changed else a for a, b in zip(sequence, other, strict=True)
    )
