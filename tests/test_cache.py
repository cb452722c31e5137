import errno
import os
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from funclass_db import FunclassError
from funclass_db.support import cache


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.setenv("FUNCLASS_CACHE", str(tmp_path / "cache"))
    return tmp_path / "cache"


class Builder:
    def __init__(self, size=1000):
        self.calls, self.size = 0, size

    def __call__(self):
        self.calls += 1
        return {"numbers": np.arange(self.size)}


def item(folder, kind="test"):
    (path,) = folder.glob(f"{kind}-*.funclass")
    return path


def overwrite(path, offset):
    with path.open("r+b") as file:
        file.seek(offset)
        file.write(b"\xa5" * 4)


def test_arrays_come_back_equal_and_read_only():
    built = {
        "matrix": np.arange(6.0).reshape(2, 3).T,
        "empty": np.zeros((0, 3), np.int8),
        "text": np.array(["a", "βγ"]),
        "scalar": np.array(3),
    }
    cache.arrays("test", "key", lambda: built)
    loaded = cache.arrays("test", "key", pytest.fail)
    assert loaded.keys() == built.keys()
    for name, array in built.items():
        np.testing.assert_array_equal(loaded[name], array, strict=True)
        assert not loaded[name].flags.writeable


def test_kind_and_key_both_name_an_item():
    build = Builder()
    for kind, key in [("a", "1"), ("a", "../2"), ("b", "1"), ("a", "1")]:
        cache.arrays(kind, key, build)
    assert build.calls == 3
    assert len(list(cache.stored("a"))) == 2
    assert cache.find("b", "2") is None


def test_an_unusable_item_is_replaced():
    cache.arrays("test", "key", Builder(1))
    cache.arrays("test", "key", Builder(2), lambda found: len(found["numbers"]) == 2)
    assert len(cache.find("test", "key")["numbers"]) == 2


@pytest.mark.parametrize("always_checked", [0, 1 << 20])
@pytest.mark.parametrize(
    "damage",
    [
        lambda path: os.truncate(path, 0),
        lambda path: os.truncate(path, 5000),
        lambda path: overwrite(path, 0),
        lambda path: overwrite(path, 30),
        lambda path: overwrite(path, 5000),
    ],
)
def test_damage_is_noticed_and_repaired(folder, monkeypatch, always_checked, damage):
    monkeypatch.setattr(cache, "ALWAYS_CHECKED_BYTES", always_checked)
    build = Builder()
    cache.arrays("test", "key", build)
    damage(item(folder))
    assert cache.arrays("test", "key", build)["numbers"].tolist() == list(range(1000))
    assert build.calls == 2


def test_verify_finds_damage_that_left_no_trace(folder, monkeypatch):
    monkeypatch.setattr(cache, "ALWAYS_CHECKED_BYTES", 0)
    cache.arrays("test", "key", Builder())
    cache.arrays("sound", "key", Builder())
    path = item(folder)
    before = path.stat()
    overwrite(path, 5000)
    os.utime(path, (before.st_atime, before.st_mtime))
    assert cache.find("test", "key") is not None
    (problem,) = cache.verify()
    assert path.name in problem
    assert not path.exists()
    assert cache.verify() == []
    assert cache.find("sound", "key") is not None


def test_a_copied_item_is_still_used(folder):
    cache.arrays("test", "key", Builder())
    item(folder).touch()
    assert len(cache.arrays("test", "key", pytest.fail)["numbers"]) == 1000


def test_parallel_callers_build_once():
    build = Builder()

    def slowly():
        time.sleep(0.2)
        return build()

    with ThreadPoolExecutor(4) as pool:
        results = list(pool.map(lambda _: cache.arrays("test", "key", slowly), range(4)))
    assert build.calls == 1
    assert all(len(result["numbers"]) == 1000 for result in results)


def test_a_killed_build_blocks_nobody_and_is_cleared(folder):
    script = (
        "import os, numpy; from funclass_db.support import cache;"
        "os.fsync = lambda _: os._exit(9);"
        "cache.arrays('test', 'key', lambda: {'numbers': numpy.arange(5)})"
    )
    assert subprocess.run([sys.executable, "-c", script]).returncode == 9
    assert list(folder.glob("*.partial"))
    assert len(cache.arrays("test", "key", Builder())["numbers"]) == 1000
    assert not list(folder.glob("*.partial"))


def test_the_least_recently_used_goes_first_and_stays_readable(monkeypatch):
    monkeypatch.setattr(cache, "MAX_BYTES", 20_000)
    cache.arrays("test", "used", Builder())
    mapped = cache.arrays("test", "unused", Builder())
    time.sleep(0.02)
    cache.arrays("test", "used", pytest.fail)
    cache.arrays("test", "new", Builder())
    assert cache.find("test", "unused") is None
    assert cache.find("test", "used") is not None
    assert mapped["numbers"].sum() == 499_500


def test_old_items_and_leftovers_go_but_other_files_stay(folder):
    cache.arrays("idle", "key", Builder())
    idle = item(folder, "idle")
    leftover, notes = folder / "x-0.funclass.0.partial", folder / "notes.lock"
    for path in (idle, leftover, notes):
        path.touch()
        os.utime(path, (0, 0))
    cache.arrays("test", "key", Builder())
    assert [path.exists() for path in (idle, leftover, notes)] == [False, False, True]


def test_a_folder_that_cannot_be_made_does_not_stop_the_work(folder, caplog):
    folder.write_text("a file is in the way")
    assert len(cache.arrays("test", "key", Builder())["numbers"]) == 1000
    assert "FUNCLASS_CACHE" in caplog.text
    assert cache.verify() == []


def test_a_user_with_no_home_at_all_is_told_what_to_set(monkeypatch):
    for name in ("FUNCLASS_CACHE", "HOME", "XDG_CACHE_HOME"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setattr(os, "getuid", lambda: 2**31 - 7)  # as a container gives, with no account
    with pytest.raises(FunclassError, match="set FUNCLASS_CACHE"):
        cache.arrays("test", "key", Builder())


def failing(code):
    def fail(*_, **__):
        raise OSError(code, os.strerror(code))

    return fail


def test_a_full_disk_does_not_stop_the_work(folder, monkeypatch):
    monkeypatch.setattr(os, "fsync", failing(errno.ENOSPC))
    assert len(cache.arrays("test", "key", Builder())["numbers"]) == 1000
    assert {path.suffix for path in folder.iterdir()} <= {".lock"}


def test_a_read_only_folder_serves_what_it_has(monkeypatch):
    cache.arrays("test", "key", Builder())
    for name in ("open", "utime", "mkdir", "unlink"):  # permissions would not bind root
        monkeypatch.setattr(os, name, failing(errno.EROFS))
    assert len(cache.arrays("test", "key", pytest.fail)["numbers"]) == 1000
