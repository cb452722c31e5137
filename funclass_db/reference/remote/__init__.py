"""Downloads from UniProt, GO, ExPASy and InterPro into files. Nothing here knows the database."""

from .releases import Resource, download
from .result import Download
from .uniprot import download_entries, download_query

__all__ = ["Download", "Resource", "download", "download_entries", "download_query"]
