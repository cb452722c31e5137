"""Our errors cross from one process to another."""

import multiprocessing
import pickle
from pathlib import Path

import pytest
from support import cache

import funclass_db
from funclass_db.errors import FunclassError, InputError, NotFoundError

ARGUMENTS = {InputError: ("is empty", Path("a.tsv"), 3), NotFoundError: ("base", "rily", ["riley"])}


def kinds(kind=FunclassError):
    return [kind, *(each for child in kind.__subclasses__() for each in kinds(child))]


@pytest.mark.parametrize("kind", kinds())
def test_every_error_pickles(kind):
    error = kind(*ARGUMENTS.get(kind, ["it failed"]))
    copy = pickle.loads(pickle.dumps(error))
    assert (type(copy), str(copy), vars(copy)) == (kind, str(error), vars(error))


def explain(path, query):
    with funclass_db.open(path) as db:
        return db.run(1).explain(query)


def test_an_error_in_a_pool_reaches_the_caller(db):
    cache(db, ALPHA={"name": "A kinase"})
    db.train("b", {"ALPHA": "X"}).classify(accessions=["ALPHA"], method="funclass")
    with multiprocessing.get_context("spawn").Pool(1) as pool:
        with pytest.raises(NotFoundError, match="did you mean 'ALPHA'"):
            pool.apply_async(explain, (db.path, "ALPH")).get(60)
        assert pool.apply_async(explain, (db.path, "ALPHA")).get(60).calls[0].class_id == "X"
