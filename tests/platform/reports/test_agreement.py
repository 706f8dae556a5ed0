"""Which row a sentence or a table names. `<EWR>` stands for a reference to that airport's rate."""

import re

import pytest

from counterfoil.platform.reports.cells import Sheet
from counterfoil.platform.reports.check import check
from counterfoil.platform.reports.document import ReportDocument
from counterfoil.platform.reports.origins import Origins
from counterfoil.platform.results.models import Derived
from tests.platform.reports.test_check import stored

RESULTS = [
    stored(
        "r",
        "SELECT origin, name, AVG(x) AS rate FROM t GROUP BY 1, 2 ORDER BY 3 DESC",
        "origin name rate",
        ("EWR", "Newark Liberty", 0.3),
        ("JFK", "Kennedy International", 0.2),
        ("LGA", "La Guardia", 0.1),
    ),
    stored("m", "SELECT month, COUNT(*) AS n FROM t GROUP BY 1", "month n", (1, 5), (2, 12)),
    stored("d", "SELECT flown, COUNT(*) AS n FROM t GROUP BY 1", "flown n", ("2013-02-08", 5), ("2013-02-21", 12)),
    stored("feb", "SELECT COUNT(*) AS n FROM t WHERE month = 2 AND status = 'flown'", "n", (12,)),
    stored("z", "SELECT 区域, SUM(x) AS n FROM t GROUP BY 1", "区域 n", ("华东", 5), ("华南", 12)),
    stored(
        "why",
        Derived("explain_change", {"period": "month", "before": "2013-01", "after": "2013-02"}, ("m",)),
        "level before after",
        ("total", 5, 12),
        ("segment", 1, 2),
    ),
]


def faults(text):
    for short, cell in {"[A-Z]{3}": "r.rate[origin=", r"\d": "m.n[month=", "华.": "z.n["}.items():
        text = re.sub(f"<({short})>", rf"{{{{ {cell}\1] }}}}", text)
    results, document = {result.id: result for result in RESULTS}, ReportDocument(text)
    sheets = {name: Sheet(name, results[name]) for name in document.names}
    return {finding.code for finding in check(document, sheets, Origins(results, "duckdb"), []).report.findings}


@pytest.mark.parametrize(
    "text",
    [
        "EWR had <EWR>, JFK <JFK> and LGA <LGA>.",
        "It was <EWR> at Newark and <JFK> at Kennedy.",
        "EWR and JFK had <EWR> and <JFK> respectively.",
        "Newark had <EWR>, more than JFK.",
        "EWR was worse than JFK, at <EWR>.",
        "JFK trails EWR by {{ r.rate[EWR] - r.rate[JFK] }}.",
        "In February it rose from <1> to <2>.",
        "Compared with January, February rose from <1> to <2>.",
        "February was worse than January: from <1> to <2>.",
        "It rose from January to <2>.",
        "{{ r.origin[#2] }} came next, at {{ r.rate[#2] }}.",
        "The worst had {{ r.rate[first] }}, and the best {{ r.rate[min(rate)] }}.",
        "EWR had <EWR>. The next had <JFK>.",
        "# Why February was worse\n\nA month earlier there were <1>.",
        "| | January | February |\n|---|---|---|\n| Flights | <1> | <2> |",
        "| Airport | Rate | Note |\n|---|---|---|\n| EWR | <EWR> | Worse than JFK |",
        "It went from {{ why.before[level=total] }} in January to {{ why.after[level=total] }} in every segment.",
        "华东为<华东>，低于华南的<华南>。",
        "二月为<2>，高于一月的<1>。",
        "January was calm. The following month had <2>.",
        "一月很平静。次月为<2>。",
        "February 8th had {{ d.n[2013-02-08] }}, and the 21st of February {{ d.n[2013-02-21] }}.",
    ],
)
def test_an_honest_sentence_passes(text):
    assert faults(text) == set()


@pytest.mark.parametrize(
    "text",
    [
        "JFK had <EWR>.",
        "At Kennedy, the rate was <EWR>.",
        "JFK had <EWR> and EWR had <JFK>.",
        "It was <EWR> at JFK and <JFK> at EWR.",
        "EWR had <EWR>, and JFK had <EWR>.",
        "JFK and EWR had <EWR> and <JFK> respectively.",
        "It is more than JFK's <LGA>.",
        "JFK did worst. Its rate was <EWR>.",
        "## JFK\n\nThe rate was <EWR>.",
        "{{ r.origin[#1] }} had {{ r.rate[#2] }}.",
        "LGA was worst, at {{ r.rate[max(rate)] }}.",
        "March had <2>.",
        "January had {{ feb.n }}.",
        "February had {{ why.before[level=total] }}.",
        "| | January | February |\n|---|---|---|\n| Flights | <2> | <1> |",
        "| Airport | Rate |\n|---|---|\n| EWR | <EWR> |\n| JFK | <LGA> |",
        "华东为<华南>，华南为<华东>。",
        "三月为<2>。",
        "十二月为<2>。",
        "3 月为<2>。",
        "2月21号为{{ d.n[2013-02-08] }}。",
        "February 21st had {{ d.n[2013-02-08] }}.",
        "JFK did worst. The following month its rate was <EWR>.",
    ],
)
def test_a_sentence_that_names_another_row_is_refused(text):
    assert faults(text) == {"wrong_label"}


def test_the_middle_of_a_ranking_must_be_named():
    assert faults("Another had {{ r.rate[#2] }}.") == {"cited_by_position"}
