"""A library of profiles with the threshold of each, named by its content.

Its models are kept in the cache in HMMER's binary form, which loads many times faster than text,
and from which any of them can be read without the rest.
"""

import hashlib
import io
import math
import re
import tempfile
from collections.abc import Sequence
from contextlib import closing
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from .. import progress
from ..errors import InputError
from ..formats.domains.conventions import DBCAN_LIMITS, DEFAULT_LIMITS, is_dbcan, signature_of
from ..formats.domains.ko_list import read_ko_list
from ..records import PathLike
from ..support import cache
from .files import LibraryFiles, files_of, read_models

if TYPE_CHECKING:
    from pyhmmer.plan7 import HMM

REVISION = 1
"""Raised whenever the same library and sequence may give other domains."""
_KIND = "profiles"
_K_NUMBER = re.compile(r"K[0-9]{5}")


class Threshold(NamedTuple):
    sequence_bits: float = -math.inf
    domain_bits: float = -math.inf
    evalue: float = math.inf
    coverage: float = 0
    """With `evalue`, the `Limits` of a domain. The best is spared them if bits have decided."""


class _Header(NamedTuple):
    name: str
    accession: str
    cutoffs: tuple[float, float] | None


class Models:
    """The profiles, numbered from 0."""

    def __init__(self, arrays: cache.Arrays) -> None:
        self._arrays = arrays
        self.digest = str(arrays["digest"])
        self.signatures: list[str] = arrays["signatures"].tolist()

    def name(self, number: int) -> str:
        return str(self._arrays["names"][number].decode(errors="ignore"))

    def threshold(self, number: int) -> Threshold:
        return Threshold(*self._arrays["thresholds"][number].tolist())

    def load(self, numbers: Sequence[int]) -> list["HMM[Any]"]:
        from pyhmmer.plan7 import HMMFile

        starts, models = self._arrays["starts"], self._arrays["models"]
        joined = b"".join(models[starts[each] : starts[each + 1]].data for each in numbers)
        with closing(HMMFile(io.BytesIO(joined))) as file:
            return list(file)


class Library:
    """What is known of a library without its models, which only a scan needs."""

    def __init__(self, location: PathLike, digest: str, signatures: Sequence[str]) -> None:
        self.location, self.digest, self.signatures = location, digest, frozenset(signatures)

    @classmethod
    def open(cls, location: PathLike) -> "Library":
        models = _models_at(location)
        library = cls(location, models.digest, models.signatures)
        library.models = models
        return library

    @cached_property
    def models(self) -> Models:
        """Those of this very content, even if the file has changed or gone."""
        for each in map(Models, cache.stored(_KIND)):
            if each.digest == self.digest:
                return each
        try:
            models = _models_at(self.location)
        except InputError as error:
            raise InputError(f"the run's profiles are needed again: {error}") from None
        if models.digest != self.digest:
            cause = "the run's profiles have changed; give the old ones, or these, as --profiles"
            raise InputError(cause, self.location)
        return models


def _models_at(location: PathLike) -> Models:
    files = files_of(location)
    key = f"{REVISION} {files.state}"
    return Models(cache.arrays(_KIND, key, lambda: _converted(files, location)))


def _converted(files: LibraryFiles, location: PathLike) -> cache.Arrays:
    headers, starts, content = list[_Header](), [0], hashlib.sha256()
    try:
        with tempfile.TemporaryFile() as binary:  # KOfam has gigabytes
            for model in (model for path in files.models for model in read_models(path)):
                progress.report(f"Reading {Path(location).name}", len(headers))
                cutoffs = model.cutoffs.gathering or model.cutoffs.trusted
                headers.append(_Header(model.name, model.accession or "", cutoffs))
                model.write(written := io.BytesIO(), binary=True)
                starts.append(starts[-1] + binary.write(written.getbuffer()))
                content.update(_parameters(model))
            if not headers:
                raise InputError("it holds no profile", location)
            binary.flush()
            models = np.memmap(binary, np.uint8, "r")
    except OSError as error:
        raise InputError(
            f"the temporary folder cannot hold it: {error.strerror}", location
        ) from None
    signatures = [signature_of(each.name, each.accession) for each in headers]
    names, thresholds = _names_and_thresholds(headers, files.ko_list, location)
    content.update(repr((REVISION, signatures, names, thresholds)).encode())
    return {
        "digest": np.array(content.hexdigest()[:32]),
        "signatures": np.array(signatures),
        "names": np.array([each.encode()[:200] for each in names]),
        "thresholds": np.array(thresholds),
        "starts": np.array(starts),
        "models": models,
    }


def _parameters(model: Any) -> bytes:
    """Without its dates and comments, which differ between copies that score alike."""
    tables = model.match_emissions, model.insert_emissions, model.transition_probabilities
    return b"".join(np.asarray(v).tobytes() for v in (*tables, model.evalue_parameters.as_vector()))


def _names_and_thresholds(
    headers: Sequence[_Header], ko_list: Path | None, location: PathLike
) -> tuple[list[str], list[Threshold]]:
    dbcan = is_dbcan([each.name for each in headers])
    of_kegg = [each for each in headers if _K_NUMBER.fullmatch(each.name) and not each.cutoffs]
    if of_kegg and not ko_list:
        raise InputError("KOfam's thresholds are in its ko_list; put that beside it", location)
    listed = read_ko_list(ko_list) if of_kegg and ko_list else {}
    if missing := [each.name for each in of_kegg if each.name not in listed]:
        raise InputError(f"it lacks {missing[0]}, so it is of another release of KOfam", ko_list)
    names, thresholds = [], []
    for name, accession, cutoffs in headers:
        ko = None if cutoffs else listed.get(name)
        names.append(ko.definition if ko else name if accession else "")
        if ko:
            bits = math.inf if ko.bits is None else ko.bits
            of_sequence = Threshold(bits, -math.inf, *DEFAULT_LIMITS)
            thresholds.append(Threshold(domain_bits=bits) if ko.of_domain else of_sequence)
        elif cutoffs and not dbcan:
            thresholds.append(Threshold(*cutoffs))
        else:
            thresholds.append(
                Threshold(-math.inf, -math.inf, *(DBCAN_LIMITS if dbcan else DEFAULT_LIMITS))
            )
    return names, thresholds
