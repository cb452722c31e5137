"""`funclass` with tiny batches, so that small data takes as many transactions as large data does.

Usage: small_batches.py [--migrate] [--max-file-size BYTES] ARGUMENT...
It prints one line when it has started up, and then runs the command.
"""

import resource
import signal
import sys

from funclass_db.classify import pipeline
from funclass_db.commands import main
from funclass_db.compaction import compact  # noqa: F401
from funclass_db.reference import importing
from funclass_db.store import committing, migrations, sweeping
from funclass_db.training import train  # noqa: F401


def widen_every_entry(store):
    store.rows("ALTER TABLE entry ADD COLUMN note TEXT")
    for _ in range(200):
        store.rows("UPDATE entry SET note = coalesce(note, '') || 'x'")


if __name__ == "__main__":
    signal.signal(signal.SIGINT, signal.default_int_handler)  # a background job inherits none
    importing.BATCH = committing.BATCH = sweeping._STEP = 40
    pipeline.BATCH = 10
    arguments = sys.argv[1:]
    if arguments[0] == "--migrate":
        migrations.MIGRATIONS.append(widen_every_entry)
        del arguments[0]
    print("ready", flush=True)
    if arguments[0] == "--max-file-size":
        signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
        resource.setrlimit(resource.RLIMIT_FSIZE, (int(arguments[1]),) * 2)
        del arguments[:2]
    main(arguments)
