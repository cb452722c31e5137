"""One HTML file from a template, its scripts and its data."""

import hashlib
import zlib
from base64 import b64encode
from collections.abc import Sequence
from importlib.metadata import version
from importlib.resources import files
from typing import TextIO

import jinja2
import orjson

_SHARED_SCRIPTS = (
    *("vendor/d3.min.js", "vendor/plot.umd.min.js"),
    *("common.js", "labels.js", "saving.js", "table.js"),
)

_templates = jinja2.Environment(
    loader=jinja2.PackageLoader(__package__),
    autoescape=True,
    undefined=jinja2.StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)


def packed(value: object) -> str:
    """Data as `unpack` in common.js reads it. In base64, no text of a user's can be markup."""
    return b64encode(zlib.compress(orjson.dumps(value))).decode()


def write_page(out: TextIO, template: str, scripts: Sequence[str], **context: object) -> None:
    script = "\n".join(map(_asset, (*_SHARED_SCRIPTS, *scripts)))
    page = _templates.get_template(template).generate(
        style=_asset("report.css"),
        script=script,
        script_hash=b64encode(hashlib.sha256(script.encode()).digest()).decode(),
        licences=_asset("vendor/LICENSES.txt"),
        release=version("funclass_db"),
        **context,
    )
    out.writelines(page)


def _asset(name: str) -> str:
    return (files(__package__) / "assets" / name).read_text(encoding="utf-8")
