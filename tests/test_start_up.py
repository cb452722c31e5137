"""Calls load no library that they do not use."""

import subprocess
import sys

from support import cache


def test_training_and_classifying_cached_entries_load_neither_numpy_nor_httpx(db):
    cache(db, A={"name": "A kinase"})
    script = (
        "import sys, funclass_db;"
        "base = funclass_db.open(sys.argv[1]).train('b', {'A': 'X'});"
        "print(base.classify(accessions=['A'], method='funclass').info.called,"
        " sorted({'numpy', 'httpx'} & sys.modules.keys()))"
    )
    assert subprocess.check_output([sys.executable, "-c", script, db.path], text=True) == "1 []\n"
