"""Downloads from UniProt, GO, ExPASy, InterPro and Pfam. Nothing here knows the database."""

from .releases import Resource, download, download_pfam
from .result import Download
from .uniprot import download_entries, download_query

__all__ = [
    "Download",
    "Resource",
    "download",
    "download_entries",
    "download_pfam",
    "download_query",
]
