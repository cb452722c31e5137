"""How a run was made, and in what several runs differ."""

from collections.abc import Sequence
from dataclasses import asdict

from ..run import Run
from ..support.files import file_names


def provenance(run: Run) -> dict[str, dict[str, object]]:
    info, snapshot = run.info, run.snapshot
    return {
        "Run": {
            "number": info.number,
            "input": info.source,
            "input hash": info.input_digest,
            "database": file_names(run.path),
            "started (UTC)": info.started,
            "finished (UTC)": info.finished,
        },
        "Base and reference": {
            "version": f"{info.base}@{info.version}",
            "version hash": info.version_digest,
            "scheme release": run.scheme.release,
            "snapshot": f"{info.snapshot}, of {snapshot.entries:,} entries",
            "snapshot hash": info.snapshot_digest,
            "last import": f"{snapshot.source} {snapshot.release}".strip(),
        },
        "Settings": _settings(run),
    }


def differences(runs: Sequence[Run]) -> dict[str, list[object]]:
    """Each thing but the input that is not the same for all the runs, with each run's value."""
    infos = [run.info for run in runs]
    differing: dict[str, list[object]] = {}
    if len({each.version_digest for each in infos}) > 1:
        differing["version"] = [f"{each.base}@{each.version}" for each in infos]
    if len({each.snapshot_digest for each in infos}) > 1:
        differing["snapshot"] = [each.snapshot for each in infos]
    settings = [_settings(run) for run in runs]
    for name, first in settings[0].items():
        values = [each[name] for each in settings]
        if any(each != first for each in values):
            differing[name] = values
    return differing


def _settings(run: Run) -> dict[str, object]:
    settings = asdict(run.info.settings) | {"method revision": run.info.method_revision}
    return {name.replace("_", " "): value for name, value in settings.items()}
