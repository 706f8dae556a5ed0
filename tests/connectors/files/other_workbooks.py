"""The least .ods and .xlsb that hold rows of text. Each sheet is its rows and its merged ranges, as in `SHEETS`."""

import io
import struct
from zipfile import ZipFile

ROWS = [[], [None, None, "region", "city"], [None, None, "north", "Leeds"], [None, None, None, "York"]]
SHEETS = {"plain": (ROWS, []), "区域": (ROWS, [(2, 3, 2, 2)])}
"""A range is its first and last row, then its first and last column."""


def archive(parts):
    with ZipFile(content := io.BytesIO(), "w") as file:
        for name, part in parts.items():
            file.writestr(name, part)
    return content.getvalue()


def ods():
    def row(number, cells, ranges):
        written = '<table:table-cell table:number-columns-repeated="2"/>'
        for column, text in enumerate(cells[2:], 2):
            span = next((last - top + 1 for top, last, left, _ in ranges if (top, left) == (number, column)), 1)
            opening = f'<table:table-cell office:value-type="string" table:number-rows-spanned="{span}">'
            written += f"{opening}<text:p>{text}</text:p></table:table-cell>" if text else "<table:table-cell/>"
        return f"<table:table-row>{written}</table:table-row>"

    tables = "".join(
        f'<table:table table:name="{name}">{"".join(row(*each, ranges) for each in enumerate(rows))}</table:table>'
        for name, (rows, ranges) in SHEETS.items()
    )
    spaces = " ".join(
        f'xmlns:{name}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"' for name in ("office", "table", "text")
    )
    body = f"<office:body><office:spreadsheet>{tables}</office:spreadsheet></office:body>"
    return archive(
        {
            "mimetype": "application/vnd.oasis.opendocument.spreadsheet",
            "META-INF/manifest.xml": "<manifest/>",
            "content.xml": f"<office:document-content {spaces}>{body}</office:document-content>",
        }
    )


def xlsb():
    def record(kind, body=b""):
        return bytes([kind, len(body)] if kind < 128 else [kind & 127 | 128, kind >> 7, len(body)]) + body

    def wide(text):
        return struct.pack("<I", len(text)) + text.encode("utf-16-le")

    parts, book, relations = {}, b"", ""
    for number, (name, (rows, ranges)) in enumerate(SHEETS.items(), 1):
        book += record(156, struct.pack("<2I", 0, number) + wide(f"rId{number}") + wide(name))
        relations += f'<Relationship Id="rId{number}" Type="{_TYPES}/worksheet" Target="worksheets/{number}.bin"/>'
        sheet = record(129) + record(148, struct.pack("<4I", 1, 3, 2, 3)) + record(145)
        for place, cells in enumerate(rows):
            sheet += record(0, struct.pack("<I13x", place))
            sheet += b"".join(record(6, struct.pack("<I4x", at) + wide(text)) for at, text in enumerate(cells) if text)
        sheet += record(146)
        if ranges:
            sheet += record(177, struct.pack("<I", len(ranges)))
            sheet += b"".join(record(176, struct.pack("<4I", *each)) for each in ranges) + record(178)
        parts[f"xl/worksheets/{number}.bin"] = sheet + record(130)
    parts["xl/workbook.bin"] = record(131) + record(143) + book + record(144) + record(157, bytes(26)) + record(132)
    parts["xl/_rels/workbook.bin.rels"] = f"<Relationships>{relations}</Relationships>"
    main = f'<Relationship Id="rId1" Type="{_TYPES}/officeDocument" Target="xl/workbook.bin"/>'
    return archive(parts | {"_rels/.rels": f"<Relationships>{main}</Relationships>"})


_TYPES = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
