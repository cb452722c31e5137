"""The files that make up a library of profiles, and the models in them."""

import os
from collections.abc import Iterator
from pathlib import Path
from typing import IO, TYPE_CHECKING, Any, NamedTuple, cast

from xopen import xopen

from ..errors import InputError
from ..formats.files.source import open_source
from ..records import PathLike
from ..settings import PFAM
from ..support import cache

if TYPE_CHECKING:
    from pyhmmer.plan7 import HMM

_PRESSED = (".h3f", ".h3i", ".h3p")
_MODELS = (".hmm", ".hmm.gz")
_TAR = slice(257, 262)


class LibraryFiles(NamedTuple):
    models: list[Path]
    ko_list: Path | None

    @property
    def state(self) -> str:
        """It changes whenever a file does, and is known without reading them."""
        paths = [*self.models, *filter(None, [self.ko_list])]
        states = ((each.resolve(), each.stat()) for each in paths)
        return repr([(path, s.st_size, s.st_mtime_ns, s.st_ctime_ns) for path, s in states])


def pfam_path() -> Path:
    """Where `fetch pfam` leaves it. The cache evicts nothing in this folder."""
    return cache.folder() / "profiles" / "Pfam-A.hmm.gz"


def files_of(location: PathLike) -> LibraryFiles:
    """Of a file, a pressed library, a folder of models, a KOfam `.hal` list, or `pfam`."""
    path = Path(location)
    if location == PFAM and not (path := pfam_path()).is_file():
        raise InputError("Pfam is not in the cache; try `funclass fetch pfam`")
    if path.suffix in _PRESSED:
        path = path.with_suffix(".h3m")
    elif not path.exists() and Path(f"{path}.h3m").exists():
        path = Path(f"{path}.h3m")
    if path.is_dir():
        models = sorted(each for each in path.iterdir() if each.name.lower().endswith(_MODELS))
        if not models:
            raise InputError("this folder holds no .hmm file", location)
    elif path.suffix == ".hal":
        with open_source(path) as source:
            names = (text.strip() for _, text in source.lines())
            models = [path.parent / name for name in names if name and name[0] != "#"]
    else:
        models = [path]
    for each in models:
        if not each.is_file():
            is_pipe = each.exists() or os.fspath(each) == "-"
            raise InputError(
                "a library must be a file" if is_pipe else "there is no such file", each
            )
    folder = (path if path.is_dir() else path.parent).absolute()
    beside = (each / name for each in (folder, folder.parent) for name in ("ko_list", "ko_list.gz"))
    return LibraryFiles(models, next(filter(Path.is_file, beside), None))


def read_models(path: Path) -> Iterator["HMM[Any]"]:
    """HMMER 3's text or binary form, compressed or not."""
    from pyhmmer.plan7 import HMMFile

    count = 0
    try:
        with path.open("rb") as raw, xopen(raw, "rb", threads=0) as stream:
            if cast(Any, stream).peek(_TAR.stop)[_TAR] == b"ustar":
                raise InputError("this is an archive; unpack it, and give its folder", path)
            with HMMFile(cast(IO[bytes], stream)) as file:  # type: ignore[call-overload]
                for model in file:
                    if not model.alphabet.is_amino():
                        raise InputError(f"the profile {model.name} is not of proteins", path)
                    if model.evalue_parameters.f_tau is None:
                        raise InputError(f"the profile {model.name} is not calibrated", path)
                    count += 1
                    yield model
            stream.read(1)  # HMMER takes a failure to decompress for the end of the file
    except InputError:
        raise
    except PermissionError as error:
        raise InputError(f"cannot be read: {error.strerror}", path) from None
    except Exception:  # Each decompressor has its own class, and pyhmmer passes on others.
        cut = f"the library is cut off or damaged after profile {count:,}"
        raise InputError(cut if count else "this is not a HMMER 3 library", path) from None
