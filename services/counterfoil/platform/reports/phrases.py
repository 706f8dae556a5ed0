"""The few words that the platform adds to a report, in the report's own language."""

from collections.abc import Mapping

from counterfoil.errors import Invalid
from counterfoil.platform.reports.document import ReportDocument
from counterfoil.platform.reports.filling import FilledFigure, FilledTable, Filling

DECLARED = "†"
_CHINESE = {
    "Source: ": "来源：",
    "Chart: ": "图：",
    "Data and query": "数据与查询",
    "Sources": "数据来源",
    "Source {number}": "来源 {number}",
    " · first {shown:,} of {count:,} rows": " · 共 {count:,} 行，显示前 {shown:,} 行",
    " · {shown:,} of {count:,} rows, with the peaks": " · 共 {count:,} 行，显示含峰谷的 {shown:,} 行",
    " · cut at a row limit": " · 已达到行数上限，结果不完整",
    "rows: {count:,}": "{count:,} 行",
    "queried {at}": "查询于 {at}",
    "computed by {tool} from {inputs}": "由 {tool} 根据 {inputs} 计算",
    "revision {number}": "第 {number} 版",
    "quoted from {place} at {at}": "于 {at} 引自 {place}",
    "Declared by the author, not measured: ": "由作者声明，并非测得：",
    "Risks that the checks found": "检查发现的风险",
    "Every figure without a † is filled in from one of these.": "未标 † 的数字都取自以下已保存的结果。",
}


def phrase(text: str, chinese: bool, **values: object) -> str:
    return (_CHINESE[text] if chinese else text).format(**values)


def table_note(table: FilledTable, chinese: bool) -> str:
    shown, count = len(table.rows), len(table.stored.rows.rows)
    part = (
        " · {shown:,} of {count:,} rows, with the peaks" if table.is_sample else " · first {shown:,} of {count:,} rows"
    )
    note = phrase(part, chinese, shown=shown, count=count) if shown < count else ""
    return note + (phrase(" · cut at a row limit", chinese) if table.stored.rows.truncated else "")


def declarations(document: ReportDocument, fillings: Mapping[str, Filling | Invalid]) -> str:
    """The footnote that gives the reason for each declared constant. It is plain text, and empty if there is none."""
    reasons = [
        f"{filling.text if isinstance(filling, FilledFigure) else filling.stored.name} ({slot.reason})"
        for mark, slot in document.slots.items()
        if slot.reason and not isinstance(filling := fillings[mark], Invalid)
    ]
    opening = phrase("Declared by the author, not measured: ", document.chinese)
    return f"{DECLARED} {opening}{'; '.join(dict.fromkeys(reasons))}" if reasons else ""
