"""The few words that the platform adds to a report, in the report's own language."""

from counterfoil.platform.reports.filling import FilledTable

_CHINESE = {
    "Source: ": "来源：",
    "Chart: ": "图：",
    "Data and query": "数据与查询",
    "Sources": "数据来源",
    "Source {number}": "来源 {number}",
    " · first {shown:,} of {count:,} rows": " · 共 {count:,} 行，显示前 {shown:,} 行",
    " · {shown:,} of {count:,} rows, evenly spaced": " · 共 {count:,} 行，等距显示 {shown:,} 行",
    " · cut at a row limit": " · 已达到行数上限，结果不完整",
    "rows: {count:,}": "{count:,} 行",
    "queried {at}": "查询于 {at}",
    "computed by {tool} from {inputs}": "由 {tool} 根据 {inputs} 计算",
    "revision {number}": "第 {number} 版",
    "Every figure is filled in from one of these stored results.": "报告中的每个数字都取自以下已保存的结果。",
}


def phrase(text: str, chinese: bool, **values: object) -> str:
    return (_CHINESE[text] if chinese else text).format(**values)


def table_note(table: FilledTable, chinese: bool) -> str:
    shown, count = len(table.rows), len(table.stored.rows.rows)
    part = (
        " · {shown:,} of {count:,} rows, evenly spaced" if table.is_sample else " · first {shown:,} of {count:,} rows"
    )
    note = phrase(part, chinese, shown=shown, count=count) if shown < count else ""
    return note + (phrase(" · cut at a row limit", chinese) if table.stored.rows.truncated else "")
