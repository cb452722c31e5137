"""A loopback stand-in for UniProt and the other download sites, serving the fixtures.

    with uniprot_server() as server:
        for name, value in server.items():  # the environment variables that point at it
            monkeypatch.setenv(name, value)
        server.faults += [429, "cut"]       # what the next requests meet

Its Swiss-Prot is `fixtures/swissprot_sample.dat.gz`; replace `server.files[name]` to serve another.
The small GO, ENZYME and InterPro files were written for these tests.
"""

import gzip
import hashlib
import json
import re
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.parse import parse_qsl, urlencode, urlsplit

SAMPLE = Path(__file__).resolve().parents[2] / "fixtures" / "swissprot_sample.dat.gz"
PFAM = SAMPLE.with_name("pfam_sample.hmm.gz")
PFAM_MD5 = hashlib.md5(PFAM.read_bytes()).hexdigest()
SWISSPROT = "uniprot_sprot.dat.gz"
ACCESSION = r"[OPQ]\d[A-Z\d]{3}\d|[A-NR-Z]\d([A-Z][A-Z\d]{2}\d){1,2}"

GO = """format-version: 1.2
data-version: releases/2025-03-16

[Term]
id: GO:0003674
name: molecular_function
namespace: molecular_function

[Term]
id: GO:0003824
name: catalytic activity
namespace: molecular_function
is_a: GO:0003674 ! molecular_function

[Term]
id: GO:0009055
name: electron transfer activity
namespace: molecular_function
is_a: GO:0003674 ! molecular_function
"""
ENZCLASS = """Name:        enzclass.txt
Release:     05-Feb-2025

3. -. -.-  Hydrolases.
3. 2. -.-   Glycosylases.
3. 2. 1.-    Glycosidases.
7. -. -.-  Translocases.
"""
ENZYME = """CC   Release of 05-Feb-2025
//
ID   3.2.1.23
DE   beta-galactosidase.
//
ID   3.6.3.14
DE   Transferred entry: 7.1.2.2.
//
ID   7.1.2.2
DE   H(+)-transporting two-sector ATPase.
//
"""
INTERPRO2GO = """!version date: 2025/03/01 10:00:00
!
InterPro:IPR001226 Flavodoxin, conserved site > GO:electron transfer activity ; GO:0009055
"""
INTERPRO_XML = """<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE interprodb SYSTEM "interpro.dtd">
<interprodb><release>
  <dbinfo version="35.0" dbname="PFAM"/><dbinfo version="104.0" dbname="INTERPRO"/>
</release>
<interpro id="IPR020811" type="Domain"><name>Enolase, N-terminal</name>
  <abstract><p>Not to be taken for <db_xref db="PFAM" dbkey="PF00406"/>.</p></abstract>
  <member_list><db_xref db="PFAM" dbkey="PF03952"/><db_xref db="SMART" dbkey="SM01193"/>
  </member_list></interpro>
<interpro id="IPR007862" type="Domain"><name>Adenylate kinase, lid</name>
  <member_list><db_xref db="PFAM" dbkey="PF05191"/></member_list></interpro>
<interpro id="IPR000941" type="Family"><name>Enolase</name>
  <member_list><db_xref db="HAMAP" dbkey="MF_00318"/></member_list></interpro>
</interprodb>
"""


class Server(dict):
    """The environment variables to set, with the server's state as attributes."""

    def __init__(self, url):
        super().__init__(
            FUNCLASS_UNIPROT_URL=url,
            FUNCLASS_SWISSPROT_URL=f"{url}/files",
            FUNCLASS_GO_URL=f"{url}/purl",
            FUNCLASS_ENZYME_URL=f"{url}/files",
            FUNCLASS_INTERPRO_URL=f"{url}/files",
            FUNCLASS_PFAM_URL=f"{url}/files",
            FUNCLASS_RETRY_SECONDS="0.001",
            NO_PROXY="127.0.0.1",
            no_proxy="127.0.0.1",
        )
        self.url = url
        self.release = "2025_01"
        self.files = {
            SWISSPROT: SAMPLE.read_bytes(),
            "go-basic.obo": GO.encode(),
            "enzclass.txt": ENZCLASS.encode(),
            "enzyme.dat": ENZYME.encode(),
            "interpro2go": INTERPRO2GO.encode(),
            "interpro.xml.gz": gzip.compress(INTERPRO_XML.encode()),
            "Pfam-A.hmm.gz": PFAM.read_bytes(),
            "Pfam.version.gz": gzip.compress(
                b"Pfam release       : 35.0\nPfam-A families    : 5\n"
            ),
            "md5_checksums": f"{PFAM_MD5}  Pfam-A.hmm.gz\n".encode(),
        }
        self.faults = []
        """One for each coming request: None, a status, "cut", "notice", or a function to call."""
        self.unavailable = None
        """A pattern; every request whose path matches it gets a 503."""
        self.requests = []
        """The path and headers of each request so far."""
        self.deleted = {"A0A008APQ8"}
        self.merged = {}
        """Accessions known only by their redirect (one successor) or as demerged (several)."""
        self.largest_page = 40
        self.heeds_if_range = True
        self.has_metalink = True

    def entries(self):
        """The text of each entry, by its accessions."""
        texts = re.findall(r"(?ms)^ID .*?^//\n", gzip.decompress(self.files[SWISSPROT]).decode())
        return {
            tuple(re.findall(r"\w+(?=;)", "".join(re.findall(r"\nAC .*", t)))): t for t in texts
        }

    def metalink(self):
        return (
            '<metalink xmlns="http://www.metalinker.org/" version="3.0">'
            f'<version>{self.release}</version><files><file name="{SWISSPROT}"><verification>'
            f'<hash type="md5">{hashlib.md5(self.files[SWISSPROT]).hexdigest()}</hash>'
            "</verification></file></files></metalink>"
        ).encode()


def matches(term, accessions, text):
    field, _, value = term.strip("()").rpartition(":")
    return {
        "accession": value == accessions[0],
        "sec_acc": value in accessions[1:],
        "organism_id": f"NCBI_TaxID={value};" in text,
        "reviewed": value == "true",
        "": value.lower() in text.lower(),
    }[field]


class Handler(BaseHTTPRequestHandler):
    def log_message(self, *_):
        pass

    def do_GET(self):
        self.state = state = self.server.state
        state.requests.append((self.path, self.headers))
        self.fault = state.faults.pop(0) if state.faults else None
        if callable(self.fault):
            self.fault()
        address = urlsplit(self.path)
        folder, _, name = address.path.strip("/").partition("/")
        if state.unavailable and re.search(state.unavailable, self.path):
            self.fault = 503
        if isinstance(self.fault, int):
            self.answer(self.fault, b"", {"Retry-After": "0"})
        elif folder == "purl":
            self.answer(302, b"", {"Location": f"{state.url}/files/{name}"})
        elif folder == "files":
            self.file(name)
        elif name == "search" and "format=json" in address.query:
            self.inactive_entries(dict(parse_qsl(address.query))["query"].split(" OR "))
        elif name in ("search", "accessions"):
            self.listing(name, dict(parse_qsl(address.query)))
        else:
            self.entry(name)

    def answer(self, status, body, headers=()):
        if self.fault == "notice":
            body = body[: len(body) // 2] + b"\n\nError encountered when streaming data.\n"
        self.send_response(status)
        for name, value in {"Content-Length": len(body), **dict(headers)}.items():
            self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(body[: len(body) // 2] if self.fault == "cut" else body)

    def json(self, status, **body):
        self.answer(status, json.dumps(body).encode())

    def file(self, name):
        state = self.state
        body = state.files.get(name)
        if name == "RELEASE.metalink" and body is None and state.has_metalink:
            body = state.metalink()
        if body is None:
            return self.answer(404, b"")
        headers = {"ETag": f'"{hashlib.sha1(body).hexdigest()}"'}
        asked = re.fullmatch(r"bytes=(\d+)-", self.headers.get("Range", ""))
        if not asked or (state.heeds_if_range and self.headers["If-Range"] != headers["ETag"]):
            return self.answer(200, body, headers)
        start = int(asked[1])
        if start >= len(body):
            return self.answer(416, b"", {"Content-Range": f"bytes */{len(body)}"})
        headers["Content-Range"] = f"bytes {start}-{len(body) - 1}/{len(body)}"
        return self.answer(206, body[start:], headers)

    def listing(self, name, parameters):
        size = int(parameters.get("size", 25))
        if size > 500 or parameters.get("format") != "txt":
            return self.json(400, messages=["Invalid size or format"])
        if name == "accessions":
            asked = parameters["accessions"].split(",")
            if len(asked) > 1000 or not all(re.fullmatch(ACCESSION, each) for each in asked):
                return self.json(400, messages=["Too many accessions, or one has invalid format"])
            found = [text for ids, text in self.state.entries().items() if ids[0] in asked]
        else:
            options = [each.split(" AND ") for each in parameters["query"].split(" OR ")]
            if len(options) > 101:
                return self.json(400, messages=["Too many OR conditions"])
            try:
                found = [
                    text
                    for ids, text in self.state.entries().items()
                    if any(all(matches(term, ids, text) for term in terms) for terms in options)
                ]
            except KeyError as error:
                return self.json(400, messages=[f"{error} is not a valid search field"])
        start = int(parameters.get("cursor", 0))
        end = start + min(size, self.state.largest_page)
        headers = {"X-UniProt-Release": self.state.release, "X-Total-Results": len(found)}
        if end < len(found):
            following = urlencode({**parameters, "cursor": end}, safe=",:")
            headers["Link"] = f'<{self.state.url}/uniprotkb/{name}?{following}>; rel="next"'
        return self.answer(200, "".join(found[start:end]).encode(), headers)

    def entry(self, accession):
        entries = self.state.entries()
        if any(ids[0] == accession for ids in entries):
            return self.json(200, primaryAccession=accession)
        successors = [ids[0] for ids in entries if accession in ids]
        successors += self.state.merged.get(accession, ())
        if len(successors) == 1:
            location = f"/uniprotkb/{successors[0]}?from={accession}"
            return self.answer(303, b"", {"Location": location})
        if record := self.inactive(accession, successors):
            return self.json(200, **record)
        return self.json(404, messages=["Resource not found"])

    def inactive(self, accession, successors):
        if successors:
            kind = "DEMERGED" if successors[1:] else "MERGED"
            reason = {"inactiveReasonType": kind, "mergeDemergeTo": successors}
        elif accession in self.state.deleted:
            reason = {"inactiveReasonType": "DELETED"}
        else:
            return None
        return {"entryType": "Inactive", "primaryAccession": accession, "inactiveReason": reason}

    def inactive_entries(self, terms):
        if len(terms) > 101:
            return self.json(400, messages=["Too many OR conditions"])
        asked = [term.removeprefix("accession:") for term in terms]
        records = (self.inactive(each, self.state.merged.get(each)) for each in asked)
        return self.json(200, results=list(filter(None, records)))


@contextmanager
def uniprot_server():
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as http:
        http.state = Server(f"http://127.0.0.1:{http.server_port}")
        thread = threading.Thread(target=http.serve_forever, args=[0.01])
        thread.start()
        try:
            yield http.state
        finally:
            http.shutdown()
            thread.join()
