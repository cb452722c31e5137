"""The inner loops of the search for neighbours, compiled by Numba."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...support.compiled import compiled
from .arrays import Flags, Floats, Ints, Rows

Singles = NDArray[np.float32]
RESEMBLANCE = 0.3
"""What like composition alone adds to the similarity of two proteins, at most."""


class Bans(NamedTuple):
    """For each query, some members and an organism that must not count."""

    members: Rows
    organisms: Ints
    organism_of: Ints


class Labels(NamedTuple):
    """The members' classes."""

    labelling_of: Ints
    labellings: Rows
    known: Flags
    branch_of: Ints


@compiled()
def mean_vectors(
    members: Ints, weights: Floats, vectors: Rows, width: int, floor: float
) -> tuple[Ints, NDArray[np.int32], Singles]:
    """Weighted sums of the members' vectors, scaled to length 1, less the values under `floor`."""
    room = 0
    for member in members.ravel():
        if member >= 0:
            room += vectors.starts[member + 1] - vectors.starts[member]
    sizes = np.zeros(len(members), np.int64)
    columns, values = np.empty(room, np.int32), np.empty(room, np.float32)
    sums, touched = np.zeros(width), np.empty(width + 1, np.int32)
    end = 0
    for line in range(len(members)):
        count = 0
        for place, member in enumerate(members[line]):
            if member >= 0 and weights[line, place] > 0:
                for at in range(vectors.starts[member], vectors.starts[member + 1]):
                    column = vectors.columns[at]
                    touched[count] = column
                    count += sums[column] == 0
                    sums[column] += weights[line, place] * vectors.values[at]
        square = 0.0
        for column in touched[:count]:
            square += sums[column] ** 2
        length = np.sqrt(square)
        for column in touched[:count]:
            if sums[column] >= floor * length:
                columns[end], values[end] = column, sums[column] / length
                end += 1
                sizes[line] += 1
            sums[column] = 0
    return sizes, columns[:end], values[:end]


@compiled(inline=True)
def _similarity(cosine: float, resemblance: float) -> float:
    return (cosine + resemblance * (RESEMBLANCE + cosine)) / (2 + RESEMBLANCE)


@compiled(inline=True)
def _resemblance(squared_distance: float) -> float:
    """A rational quadratic kernel: close to exp(-d²), and far cheaper."""
    return 1 / (1 + squared_distance / 2) ** 2


@compiled()
def nearest(
    queries: Rows,
    postings: Rows,
    query_traits: Singles,
    traits: Singles,
    bans: Bans,
    count: int,
) -> tuple[Ints, Floats, Floats]:
    """Each query's most similar members, best first, ties by number; similarities; cosines.

    `traits` has a column for each member, and no lines when composition is not to count.
    """
    size = traits.shape[1]
    found = np.full((len(queries.starts) - 1, count), -1)
    best, cosines = np.zeros(found.shape), np.zeros(found.shape)
    cosine, score = np.empty(size, np.float32), np.empty(size, np.float32)
    banned = np.empty(size, np.bool_)
    for query in range(len(found)):
        cosine[:] = 0
        for at in range(queries.starts[query], queries.starts[query + 1]):
            feature, value = queries.columns[at], queries.values[at]
            for each in range(np.uint64(postings.starts[feature]), postings.starts[feature + 1]):
                cosine[np.uint32(postings.columns[each])] += value * postings.values[each]
        if len(traits):
            score[:] = 0
            for trait in range(len(traits)):
                own, others = query_traits[query, trait], traits[trait]
                for member in range(size):
                    score[member] += (others[member] - own) * (others[member] - own)
            for member in range(size):
                score[member] = _similarity(cosine[member], _resemblance(score[member]))
        else:
            score[:] = cosine
        _mark(bans, query, banned)
        top, members = best[query], found[query]
        for member in range(size):
            if score[member] > top[-1] and not banned[member]:
                place = count - 1
                while place and top[place - 1] < score[member]:
                    top[place], members[place] = top[place - 1], members[place - 1]
                    place -= 1
                top[place], members[place] = score[member], member
        for place, member in enumerate(members):
            if member >= 0:
                cosines[query, place] = cosine[member]
    return found, best, cosines


@compiled()
def ridge_weights(
    neighbours: Ints,
    similarities: Floats,
    known: Flags,
    vectors: Rows,
    traits: Singles,
    width: int,
    penalty: float,
) -> Floats:
    """Solve (K + penalty) w = similarities, for each query and branch.

    K holds the similarities among those of the query's neighbours that are known in the branch.
    """
    count = neighbours.shape[1]
    weights = np.zeros(known.shape)
    slot_of = np.zeros(width, np.int32)
    longest = np.max(vectors.starts[1:] - vectors.starts[:-1])
    by_feature = np.zeros((count * longest + 1, count), np.float32)
    among = np.empty((count, count), np.float32)
    for query in range(len(neighbours)):
        members = neighbours[query][neighbours[query] >= 0]
        _cosines_among(members, vectors, slot_of, by_feature, among)
        if len(traits):
            _add_resemblance(members, traits, among)
        for branch in range(known.shape[2]):
            chosen = np.flatnonzero(known[query, :, branch])
            _solve(among, chosen, similarities[query], penalty, weights[query, :, branch])
    return weights


@compiled()
def _cosines_among(
    members: Ints, vectors: Rows, slot_of: NDArray[np.int32], by_feature: Singles, among: Singles
) -> None:
    """Fill the lower triangle. `slot_of` and `by_feature` are scratch space, left as zeros."""
    used = 0
    for place, member in enumerate(members):
        line = among[place]
        line[:] = 0
        for at in range(vectors.starts[member], vectors.starts[member + 1]):
            feature, value = vectors.columns[at], vectors.values[at]
            if slot_of[feature]:
                earlier = by_feature[slot_of[feature]]
                for other in range(len(line)):
                    line[other] += value * earlier[other]
            else:
                used += 1
                slot_of[feature] = used
            by_feature[slot_of[feature], place] = value
        line[place] = 1
    by_feature[: used + 1] = 0
    for member in members:
        for at in range(vectors.starts[member], vectors.starts[member + 1]):
            slot_of[vectors.columns[at]] = 0


@compiled()
def _add_resemblance(members: Ints, traits: Singles, among: Singles) -> None:
    distances = np.zeros((len(members), len(members)), np.float32)
    values = np.empty(len(members), np.float32)
    for trait in traits:
        for place, member in enumerate(members):
            values[place] = trait[member]
        for place, own in enumerate(values):
            for other in range(len(values)):
                distances[place, other] += (values[other] - own) * (values[other] - own)
    for place in range(len(members)):
        for other in range(place + 1):
            resemblance = _resemblance(distances[place, other])
            among[place, other] = _similarity(among[place, other], resemblance)


@compiled()
def _solve(among: Singles, chosen: Ints, target: Floats, penalty: float, weights: Floats) -> None:
    """By Cholesky's method, written out because LAPACK's last digits vary with its threads."""
    size = len(chosen)
    lower, solution = np.empty((size, size)), np.empty(size)
    for row in range(size):
        for column in range(row + 1):
            rest = among[chosen[row], chosen[column]] + penalty * (row == column)
            for each in range(column):
                rest -= lower[row, each] * lower[column, each]
            lower[row, column] = np.sqrt(rest) if row == column else rest / lower[column, column]
        rest = target[chosen[row]]
        for each in range(row):
            rest -= lower[row, each] * solution[each]
        solution[row] = rest / lower[row, row]
    for row in range(size - 1, -1, -1):
        for each in range(row + 1, size):
            solution[row] -= lower[each, row] * solution[each]
        solution[row] /= lower[row, row]
        weights[chosen[row]] = solution[row]


@compiled()
def feature_rates(
    queries: Rows, postings: Rows, bans: Bans, labels: Labels, wanted: Rows, most: int
) -> Floats:
    """How often the members that have one of a query's features are in each wanted class.

    Gives the best rate of any feature, the best when many members must agree, and their mean.
    Features that more than `most` members have are passed over.
    """
    rates = np.zeros((3, len(wanted.columns)))
    place_of = np.full(len(labels.branch_of), -1)
    banned = np.zeros(len(labels.labelling_of), np.bool_)
    for query in range(len(wanted.starts) - 1):
        first, last = wanted.starts[query], wanted.starts[query + 1]
        classes, found = wanted.columns[first:last], rates[:, first:last]
        counts, known = np.zeros(len(classes) + 1), np.zeros(labels.known.shape[1])
        for place, each in enumerate(classes):
            place_of[each] = place
        _mark(bans, query, banned)
        total = 0.01
        for at in range(queries.starts[query], queries.starts[query + 1]):
            feature, weight = queries.columns[at], queries.values[at] ** 2
            members = postings.columns[postings.starts[feature] : postings.starts[feature + 1]]
            if not 0 < len(members) <= most:
                continue
            counts[:], known[:] = 0, 0
            for member in members:
                if not banned[member]:
                    _count(labels, labels.labelling_of[member], place_of, counts, known)
            total += weight * known.max() / (known.max() + 3)
            for place, each in enumerate(classes):
                if counts[place]:
                    among = known[labels.branch_of[each]]
                    rate = counts[place] / (among + 3)
                    found[0, place] = max(found[0, place], rate)
                    found[1, place] = max(found[1, place], counts[place] / (among + 20))
                    found[2, place] += weight * rate
        for place, each in enumerate(classes):
            found[2, place] /= total
            place_of[each] = -1
    return rates


@compiled(inline=True)
def _count(labels: Labels, labelling: int, place_of: Ints, counts: Floats, known: Floats) -> None:
    """Classes that are not wanted have the place -1, which is spare."""
    for branch in range(len(known)):
        known[branch] += labels.known[labelling, branch]
    for at in range(labels.labellings.starts[labelling], labels.labellings.starts[labelling + 1]):
        counts[place_of[labels.labellings.columns[at]]] += 1


@compiled()
def _mark(bans: Bans, query: int, banned: Flags) -> None:
    for member, organism in enumerate(bans.organism_of):
        banned[member] = organism == bans.organisms[query]
    for at in range(bans.members.starts[query], bans.members.starts[query + 1]):
        banned[bans.members.columns[at]] = True
