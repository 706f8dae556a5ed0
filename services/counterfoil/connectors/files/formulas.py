"""Find formulas that were saved without a result, as libraries write them. The workbook reader shows them as empty."""

import re
from pathlib import Path
from xml.etree import ElementTree
from zipfile import ZipFile, is_zipfile

_UNCOMPUTED = re.compile(rb"(?:</f>|<f [^<>]{0,200}/>)(?:<v ?/>|<v></v>)?</c>")
_BLOCK, _OVERLAP = 2**20, 2**15
_RELATION = "{http://schemas.openxmlformats.org/officeDocument/2006/relationships}id"


def has_uncomputed_formula(path: Path, sheet: str) -> bool:
    """Only an .xlsx or .xlsm is looked into."""
    if not is_zipfile(path):
        return False
    with ZipFile(path) as archive:
        if not (part := _part_of(archive, sheet)):
            return False
        with archive.open(part) as file:
            text = b""
            while block := file.read(_BLOCK):
                text = text[-_OVERLAP:] + block
                for found in _UNCOMPUTED.finditer(text):
                    start = text.rfind(b"<c ", 0, found.start())
                    # A formula whose result is the empty text has been computed.
                    if start >= 0 and b't="str"' not in text[start : text.find(b">", start)]:
                        return True
    return False


def _part_of(archive: ZipFile, sheet: str) -> str | None:
    try:
        book, relations = (
            ElementTree.fromstring(archive.read(name)) for name in ("xl/workbook.xml", "xl/_rels/workbook.xml.rels")
        )
    except (KeyError, ElementTree.ParseError):
        return None
    relation = next((each.get(_RELATION) for each in book.iterfind(".//{*}sheet") if each.get("name") == sheet), None)
    target = next((each.get("Target", "") for each in relations if each.get("Id") == relation), "")
    part = target[1:] if target.startswith("/") else f"xl/{target}"
    return part if target and part in archive.namelist() else None
