"""The merged cells of a sheet. The workbook reader knows those of .xlsx and .xls, and the others are read here."""

import re
import struct
from collections.abc import Iterator
from pathlib import Path
from xml.etree import ElementTree
from zipfile import ZipFile

from python_calamine import CalamineSheet, MergedCellsNotSupported

Merge = tuple[tuple[int, int], tuple[int, int]]
"""Its first and last cell, each as a row and a column from 0."""

_TABLE = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"
# A binary workbook is a run of records, each with its type and its length in front. These are BrtBeginMergeCells,
# the BrtMergeCell records and BrtEndMergeCells.
_MERGE_RECORDS = re.compile(rb"\xb1\x01\x04.{4}((?:\xb0\x01\x10.{16})+)\xb2\x01\x00", re.DOTALL)


def merges_of(path: Path, sheet: CalamineSheet) -> list[Merge]:
    try:
        return sheet.merged_cell_ranges or []
    except MergedCellsNotSupported:
        with ZipFile(path) as archive:
            read = _of_open_document if "content.xml" in archive.namelist() else _of_binary_workbook
            return list(read(archive, sheet.name))


def _of_open_document(archive: ZipFile, sheet: str) -> Iterator[Merge]:
    def number(element: ElementTree.Element, name: str) -> int:
        return int(element.get(f"{_TABLE}number-{name}", 1))

    name, row = None, 0
    with archive.open("content.xml") as file:
        for event, element in ElementTree.iterparse(file, ("start", "end")):
            if element.tag == f"{_TABLE}table":
                if name == sheet:
                    return
                name, row = element.get(f"{_TABLE}name"), 0
            elif element.tag == f"{_TABLE}table-row" and event == "end":
                column = 0
                for cell in element if name == sheet else ():
                    rows, columns = number(cell, "rows-spanned"), number(cell, "columns-spanned")
                    if rows > 1 or columns > 1:
                        yield (row, column), (row + rows - 1, column + columns - 1)
                    column += number(cell, "columns-repeated")
                row += number(element, "rows-repeated")
                element.clear()


def _of_binary_workbook(archive: ZipFile, sheet: str) -> Iterator[Merge]:
    book = archive.read("xl/workbook.bin")
    for relation in ElementTree.fromstring(archive.read("xl/_rels/workbook.bin.rels")):
        # A sheet's record ends with the id of its relation and its name.
        if _wide(relation.get("Id", "")) + _wide(sheet) in book:
            target = relation.get("Target", "")
            for records in _MERGE_RECORDS.findall(archive.read(target[1:] if target[0] == "/" else f"xl/{target}")):
                for top, bottom, left, right in struct.iter_unpack("<3x4I", records):
                    yield (top, left), (bottom, right)


def _wide(text: str) -> bytes:
    data = text.encode("utf-16-le")
    return struct.pack("<I", len(data) // 2) + data
