"""A funclass database: an SQLite file that is made, or brought up to date, before it is used."""

import os
import shutil
import tempfile
import threading
from contextlib import AbstractContextManager, closing
from pathlib import Path
from weakref import WeakSet, finalize

from ..errors import StoreError
from ..progress import log
from ..records import PathLike
from . import migrations
from .sqlite_file import SqliteFile


class Store(SqliteFile):
    """A missing file is made on first use."""

    def __init__(self, path: PathLike, *, read_only: bool = False, create: bool = True) -> None:
        file = Path(path).absolute()
        exists = file.exists()
        if not exists and (read_only or not create):
            raise StoreError(f"there is no database at {path}; `funclass import` makes one")
        if file.is_dir() or not file.parent.is_dir():
            raise StoreError(f"{path} is not a file in an existing folder")
        places = file, file.resolve().parent  # the journal is made beside the file
        protected = exists and not all(os.access(place, os.W_OK) for place in places)
        super().__init__(file, read_only or protected)
        self.last_scheme: object = None
        self._side_files: WeakSet[Store] = WeakSet()
        self._preparing = threading.Lock()
        self._prepared = False
        if exists:
            self.prepare()

    def prepare(self) -> None:
        if self._prepared:
            return
        with self._preparing, closing(SqliteFile(self.path, self.read_only)) as file:
            if self.read_only and migrations.is_outdated(file):
                self._read_upgraded_copy(file)
            else:
                migrations.prepare(file)
            self._prepared = True

    def _read_upgraded_copy(self, file: SqliteFile) -> None:
        log.info("%s is read-only and in an older format, so an upgraded copy is read", self.path)
        folder = tempfile.mkdtemp(prefix="funclass-")
        finalize(self, shutil.rmtree, folder, ignore_errors=True)
        file.backup(copy := Path(folder, "upgraded.db"))
        with closing(SqliteFile(copy, read_only=False)) as upgraded:
            migrations.upgrade(upgraded)
        self._connect_to(copy)

    def close_all(self) -> None:
        super().close_all()
        for side in list(self._side_files):
            side.close_all()

    def close_with_this(self, holder: "Store") -> "Store":
        """Have `close_all` close the file that holds a run, which may be a side file."""
        if holder is not self:
            self._side_files.add(holder)
        return holder

    def reading(self) -> AbstractContextManager[None]:
        self.prepare()
        return super().reading()
