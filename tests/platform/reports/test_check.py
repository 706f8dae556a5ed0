import re
from datetime import date
from decimal import Decimal

import pytest
from markdown_it import MarkdownIt

from counterfoil.connectors.results.rows import Rows
from counterfoil.errors import Invalid, TooLarge
from counterfoil.platform.reports.cells import Sheet, result_address
from counterfoil.platform.reports.check import check
from counterfoil.platform.reports.document import ReportDocument
from counterfoil.platform.reports.html import as_html
from counterfoil.platform.reports.markdown import as_markdown
from counterfoil.platform.reports.origins import Origins
from counterfoil.platform.reports.pins import Pin, split_pins, with_pins
from counterfoil.platform.results.models import Derived, Queried, StoredResult
from counterfoil.sql.findings import Finding
from counterfoil.sql.protection import Reach

HOSTILE = "<img src=x> | [a](https://a.invalid) *b*"


def stored(name, origin, columns, *rows, truncated=False):
    origin = Queried(origin) if isinstance(origin, str) else origin
    rows = Rows.of(columns.split(), rows, truncated)
    return StoredResult.model_construct(id=name, name=name, origin=origin, rows=rows, reach=Reach(("t",), {}))


def python(code, source="months"):
    return Derived("run_python", {"code": code}, (source,))


def chart(title, y="rate", source="months"):
    return Derived("make_chart", {"kind": "line", "title": title, "x": "month", "y": [y]}, (source,))


RESULTS = [
    stored(
        "months",
        "SELECT month, AVG(kept) AS rate, SUM(amount) AS revenue FROM t WHERE age > 45 AND cut >= 0.15 GROUP BY 1",
        "month rate revenue",
        (date(2024, 6, 1), 0.48, Decimal("1200000.50")),
        (date(2024, 7, 1), 0.4215, Decimal("900000.00")),
        (date(2024, 8, 1), None, Decimal("0")),
    ),
    stored(
        "stores",
        "SELECT store_id, offer, COUNT(*) AS orders FROM t GROUP BY 1, 2",
        "store_id offer orders",
        (17, "10% off", 1500),
        (18, HOSTILE, 500),
    ),
    stored("cut", "SELECT id, amount FROM t", "id amount", (1, 5), (2, 7), truncated=True),
    stored("cut_sum", Derived("group_result", {}, ("cut",)), "total", (12,), truncated=True),
    stored(
        "typed",
        "SELECT 42 AS n, 'fell 12%' AS note, 'Q3' AS q, COUNT(*) AS c FROM t",
        "n note q c",
        (42, "fell 12%", "Q3", 42),
    ),
    stored("washed", Derived("group_result", {"measures": [{"column": "n"}]}, ("typed",)), "sum_n", (84,)),
    stored("ages", "SELECT CASE WHEN age < 25 THEN '0-24' ELSE '25+' END AS band FROM t", "band", ("0-24",), ("25+",)),
    stored("coded", python("x = 6 * 7\nresult = pd.DataFrame({'a': [x], 'b': [len(months.head(3))]})"), "a b", (42, 3)),
    stored(
        "weeks",
        "SELECT w, COUNT(t.id) AS n FROM range(2) r(w) LEFT JOIN t ON t.week = w GROUP BY 1",
        "w n",
        (0, 4),
        (1, 3),
    ),
    stored(
        "plus",
        "SELECT COUNT(*) + 42 AS n, SUM(a) * 1.2 AS gross, 1000.0 * AVG(a) AS pct FROM t",
        "n gross pct",
        (45, 6, 5),
    ),
    stored("plus_sum", Derived("group_result", {"measures": [{"column": "n"}]}, ("plus",)), "sum_n", (45,)),
    stored("built", python("a, b = 2**5, int('1' + '0')\nresult = pd.DataFrame([[a + b]], columns=['a'])"), "a", (42,)),
    stored(
        "blended",
        python(
            "k = 39\nn = len(months)\nrows = []\nrows.append(n)\n"
            "result = pd.DataFrame({'a': [n + k], 'b': [sum(range(10))], 'c': rows, 'd': [10 * n / (n - 1)]})"
        ),
        "a b c d",
        (42, 45, 3, 15),
    ),
    stored("lone", python("result = len(months) + 39"), "value", (42,)),
    stored("hours", "SELECT month, MEDIAN(h) AS h FROM t GROUP BY 1", "month h", ("feb", 7.2), ("apr", 9.0)),
    stored("long", chart("Retention"), "month rate", *((n, 0.5 if n < 150 else 0.25) for n in range(200))),
    stored("flags", "SELECT CASE WHEN a THEN 1 ELSE 0 END AS kept FROM t", "kept", (1,), (0,)),
    stored("tested", Derived("test_hypothesis", {"value": "kept"}, ("flags",)), "kept p", (0.5, 0.0002)),
    stored("boast", chart("Retention fell 12%"), "month rate", (date(2024, 6, 1), 0.48)),
    stored("留存", "SELECT 渠道, SUM(x) AS 收入 FROM t GROUP BY 1", "渠道 收入", ("华东", 123_456_789)),
]


def checked(text, request=""):
    results = {result.id: result for result in RESULTS}
    document = ReportDocument(text)
    missing = Invalid("unknown_result", "there is no such result")
    sheets = {name: Sheet(name, results[name]) if name in results else missing for name in document.names}
    return document, check(document, sheets, Origins(results, "duckdb"), [request])


def faults(text, request=""):
    return [finding.code for finding in checked(text, request)[1].report.findings]


@pytest.mark.parametrize(
    ("text", "filled"),
    [
        ("{{ months.rate[month=2024-07-01] | percent }}", "42.2%"),
        (
            "{{months[2024-06].RATE}} {{ months.rate[#2] | round:3 }}; {{ months.month[last] | month }}",
            "0.48 0.422; Aug 2024",
        ),
        ("{{ months.rate[#2] - months.rate[first] | points }}", "−5.9 pp"),
        ("{{ change(months.revenue[first], months.revenue[#2]) | percent:0 | abs }}", "25%"),
        ("{{ (months.rate[first] - months.rate[#2]) / months.rate[#2] | percent | signed }}", "+13.9%"),
        ("{{ stores.orders['10% off'] / sum(stores.orders) | percent }} of {{ count(stores) }}", "75.0% of 2"),
        ("{{ sum(months.revenue) }} {{ max(months.revenue) | compact }}", "2,100,000.50 1.20M"),
        (
            "{{ stores.store_id[orders=1500] }} {{ cut.amount[id=2] }} {{ typed.q }} {{ typed.c }} {{ coded.b }}",
            "17 7 Q3 42 3",
        ),
        ("{{ tested.kept | percent }} {{ tested.p | p }} {{ stores.orders[“10% off”] }}", r"50.0% \< 0.001 1,500"),
        (
            "{{ hours.h[feb] }} to {{ hours.h[apr] }}; {{ plus.pct }} {{ blended.c }} {{ blended.d }}",
            "7.20 to 9.00; 5 3 15",
        ),
        ('{{ months.rate[first] as "nearly half" }}, {{ count(stores) as "two" }}', "nearly half, two"),
        ('{{ months.rate[first] as "不到一半" }} {{ max(months.revenue) as "1.2 million" }}', "不到一半 1.2 million"),
        ("{{ months.month[min(rate)] | month }} had {{ months.revenue[min(rate)] }}", "Jul 2024 had 900,000"),
        ("收入为{{ 留存.收入[华东] | compact }}元", "收入为1.23亿元"),
        ("| a |\n|---|\n| {{ months.rate[first] | percent }} |", "| a |\n|---|\n| 48.0% |"),
    ],
)
def test_the_platform_fills_each_figure_in(text, filled):
    document, result = checked(text)
    assert result.report.findings == ()
    assert as_markdown(document, result.fillings) == filled


@pytest.mark.parametrize(
    ("code", "text"),
    [
        ("unsourced_figure", "It fell by 12%."),
        ("unsourced_figure", "It fell by tw**el**ve, `as`"),
        ("unsourced_figure", "It fell by &#52;&#50;."),
        ("unsourced_figure", "```\n42\n```"),
        ("unsourced_figure", "{{ stores.orders[store_id=17] }}000"),
        ("unsourced_figure", "{{ months.rate[first] }} is 45% of it"),
        ("unsourced_figure", "It fell 12% of {{ typed.c }}"),
        ("unsourced_figure", "{{ stores.orders[store_id=17] }} fell 10%"),
        ("unsourced_figure", "{{ chart boast }}"),
        ("unsourced_figure", '{{ table stores: orders as "Up 9%" }}'),
        ("unsourced_figure", "Those over 45 kept {{ months.rate[first] }}"),
        ("unsourced_figure", "{{ stores.orders[store_id=17] }} came from 17 countries"),
        ("unsourced_figure", "Two stores had {{ sum(stores.orders) }}"),
        ("unsourced_figure", "All nine stores had {{ sum(stores.orders) }}"),
        ("untrue_words", '{{ months.rate[first] as "more than half" }}'),
        ("untrue_words", '{{ months.rate[first] as "about a third" }}'),
        ("untrue_words", '{{ count(stores) as "three" }}'),
        ("untrue_words", '{{ months.rate[first] as "超过一半" }}'),
        ("malformed_reference", '{{ months.rate[first] as "a lot" }}'),
        ("malformed_reference", '{{ 5 because " " }}'),
        ("typed_constant", "{{ 5% }}"),
        ("typed_constant", '{{ typed.n because "it is so" }}'),
        ("unknown_quotation", '{{ quote "Order 4471 received" }}'),
        ("unknown_cell", "{{ long.month[max(rate)] }}"),
        ("truncated_total", "{{ cut.id[max(amount)] }}"),
        ("cited_by_position", "{{ stores.orders[#2] }}"),
        ("typed_unit", "{{ months.rate[first] }}%"),
        ("typed_unit", "{{ stores.orders[store_id=17] }}k"),
        ("typed_unit", "{{ months.rate[first] | points }} percentage points"),
        ("malformed_reference", "{{ months }}"),
        ("malformed_reference", "{{ months.rate"),
        ("unknown_format", "{{ months.rate[first] | double }}"),
        ("unknown_result", "{{ nothing.rate }}"),
        ("unknown_cell", "{{ months.rat[first] }}"),
        ("unknown_cell", "{{ months.rate }}"),
        ("unknown_cell", "{{ months.rate[#9] }}"),
        ("unknown_cell", "{{ stores.orders[17] }}"),
        ("unknown_cell", "{{ months.rate[month=2024-01] }}"),
        ("empty_cell", "{{ months.rate[last] }}"),
        ("undefined_figure", "{{ months.revenue[first] / months.revenue[last] }}"),
        ("not_a_chart", "{{ chart months }}"),
        ("truncated_total", "{{ sum(cut.amount) }}"),
        ("truncated_total", "{{ count(cut) }}"),
        ("truncated_total", "{{ cut.amount[last] }}"),
        ("truncated_total", "{{ cut_sum.total }}"),
        ("typed_constant", "{{ months.rate[first] * 100 }}"),
        ("typed_constant", "{{ months.rate[first] / months.rate[2024-06] }}"),
        ("typed_constant", "{{ typed.c + sum(typed.c) }}"),
        ("typed_constant", "{{ typed.n }}"),
        ("typed_constant", "{{ typed.note }}"),
        ("typed_constant", "{{ table typed }}"),
        ("typed_constant", "{{ washed.sum_n }}"),
        ("typed_constant", "{{ coded.a }}"),
        ("typed_constant", "{{ plus.n }}"),
        ("typed_constant", "{{ plus_sum.sum_n }}"),
        ("typed_constant", "{{ built.a }}"),
        ("typed_constant", "{{ lone.value }}"),
        ("typed_constant", "{{ blended.a }}"),
        ("typed_constant", "{{ blended.b }}"),
        ("misplaced_reference", "See {{ table stores }}"),
        ("misplaced_reference", "`{{ typed.c }}`"),
        ("unsupported_markup", "![a](https://a.invalid/a.png)"),
        ("unsupported_markup", "A <script>a</script>"),
        ("unsupported_markup", "Text\n\n```\nnever closed"),
        ("unsupported_markup", "[a](javascript:a)"),
    ],
)
def test_a_fault_is_an_error(code, text):
    assert faults(text) == [code]
    assert checked(text)[1].report.failed


def test_a_figure_cannot_leave_in_a_links_address():
    assert "misplaced_reference" in faults("[a](https://a.invalid/{{ typed.c }})")
    assert "misplaced_reference" in faults("[a]\n\n[a]: https://a.invalid/{{ typed.c }}")


@pytest.mark.parametrize(
    "text",
    [
        "They kept {{ months.rate[first] }} of their 2024 level",
        "The two stores differ for three reasons: {{ stores.orders[store_id=17] }}",
        "Two bad months cost {{ sum(months.revenue) }}",
        "这两个门店有三个问题：{{ stores.orders[store_id=17] }}",
        "The 10% off offer at store 17 brought {{ stores.orders[first] }}",
        "Ages 0-24 and 25+\n\n{{ table ages }}",
        "{{ table weeks }}",
        "## 2.1 Findings",
    ],
)
def test_labels_years_and_counts_that_only_point_need_no_reference(text):
    assert faults(text) == []


def test_the_users_own_numbers_pass_only_as_they_gave_them():
    request = "Did it fall by 20%, or below 1,500, on 2024-07-31?"
    assert faults("It fell by less than twenty percent, and not below 1500.", request) == []
    assert faults("20 left, 1,500% came, 31 stayed.", request) == ["unsourced_figure"] * 3


def test_a_span_that_the_user_named_passes_only_as_a_span():
    assert faults("Active after 30 days, 30 left.", "Why did 30-day retention fall?") == ["unsourced_figure"]


def test_a_factor_that_nobody_gave_is_a_risk():
    [finding] = checked("{{ plus.gross }}")[1].report.findings
    assert (finding.code, finding.severity) == ("typed_factor", "risk")
    assert faults("{{ plus.gross }} {{ plus.n }}", "Add 20% tax, and the 42 paper orders.") == []


def test_two_definitions_point_at_the_line_and_the_results_that_rest_on_the_query():
    document = ReportDocument("# Title\n\n{{ tested.p }}")
    results = {result.id: result for result in RESULTS}
    sheets = {"tested": Sheet("tested", results["tested"])}
    [finding] = check(
        document,
        sheets,
        Origins(results, "duckdb"),
        [],
        [("flags", Finding("two_definitions", "error", "logic", "it differs"))],
    ).report.findings
    assert (finding.line, "make tested again" in finding.message) == (3, True)


def test_without_its_picture_a_chart_is_shown_from_end_to_end():
    document, result = checked("{{ chart long }}")
    text = as_markdown(document, result.fillings)
    assert "| 0 | 0.50 |" in text and "| 199 | 0.25 |" in text and "of 200 rows, with the peaks" in text


def test_a_finding_names_the_figure_its_line_and_how_to_cite():
    [finding] = checked("# Title\n\n{{ table months:\n rate }}\n\nFirst line,\nthen 12% left.")[1].report.findings
    assert finding.line == 7
    assert '"12%"' in finding.message and "{{ result.column[key=value] | percent }}" in finding.message


def test_a_table_lines_its_numbers_up_and_says_what_it_leaves_out():
    document, result = checked(
        '{{ table months top 2: month | month, rate as "Kept" | percent, revenue }}\n{{ table cut }}'
    )
    text = as_markdown(document, result.fillings)
    assert "| month | Kept | revenue |\n| --- | --: | --: |\n| Jun 2024 | 48.0% | 1,200,000.50 |" in text
    assert "| 900,000.00 |" in text and "first 2 of 3 rows" in text and "cut at a row limit" in text


def test_text_from_the_data_stays_text():
    document, result = checked("Wow!{{ stores.offer[last] }}\n\n{{ table stores }}")
    markdown = MarkdownIt("commonmark").enable("table").render(as_markdown(document, result.fillings, result_address))
    for page in markdown, as_html(document, result.fillings, result_address):
        assert page.count("&lt;img src=x&gt; | [a](https://a.invalid) *b*") == 2
        assert not re.search('<img|<em|href="https', page)


def test_a_linked_figure_stays_bold_between_chinese_letters():
    document, result = checked("降至**{{ typed.c }}**左右")
    assert "<strong>" in MarkdownIt().render(as_markdown(document, result.fillings, result_address))


def test_a_failed_draft_is_shown_without_its_markup():
    document, result = checked('<script>a</script> ![a](https://a.invalid) [b](javascript:a) {{ "><i> }}')
    assert not re.search('<script|<img|<i>|href="javascript', as_html(document, result.fillings, result_address))


def test_pins_are_read_back_and_text_after_them_is_kept():
    pins = {"a": Pin("res_" + "0" * 24, "f" * 64)}
    assert split_pins(with_pins("Text", pins) + "More") == ("Text\n\nMore", pins)
    assert split_pins("Text <!-- results are 42% -->") == ("Text <!-- results are 42% -->", {})


def test_a_text_past_the_limits_is_refused():
    with pytest.raises(TooLarge):
        ReportDocument("{{ a.b }} " * 2_001)


def test_a_declared_constant_is_marked_and_its_reason_stays_text():
    document, result = checked(f'Over {{{{ 45 because "{HOSTILE}" }}}}: {{{{ plus.n because "paper orders" }}}}')
    assert result.report.findings == ()
    markdown = MarkdownIt("commonmark").render(as_markdown(document, result.fillings, result_address))
    for page in markdown, as_html(document, result.fillings, result_address):
        assert page.count("45†") == 2 and "45 (paper orders)" in page
        assert "45 (&lt;img src=x&gt; | [a](https://a.invalid) *b*)" in page and not re.search('<img|href="https', page)


def test_a_chart_may_repeat_only_a_constant_that_the_text_declares():
    assert faults('The line is {{ 12% because "agreed" }}.\n\n{{ chart boast }}') == []


@pytest.mark.parametrize(
    ("reference", "true", "false"),
    [
        ("months.rate[first]", "no higher than half", "no lower than half"),
        ("months.rate[first]", "not over half", "not under half"),
        ("months.rate[first]", "不高于一半", "不低于一半"),
        ("months.rate[first]", "not quite half", "not quite a third"),
        ("months.rate[first]", "差不多一半", "差不多八成"),
        ("months.rate[first]", "未过半", "过半"),
        ("months.rate[first]", "没有达到一半", "不是不到一半"),
        ("months.rate[first]", "over 40 bps", "48 bps"),
        ("months.rate[first]", "48%", "−48%"),
        ("max(months.revenue)", "超过1百万", "超过3千万"),
        ("max(months.revenue)", "one point two million", "over one point three million"),
        ("change(months.revenue[first], months.revenue[#2])", "−25%", "less than 5%"),
        ("change(months.revenue[first], months.revenue[#2]) | abs", "more than 5%", "less than 5%"),
        ("change(stores.orders[store_id=18], stores.orders[store_id=17])", "tripled", "doubled"),
        ("change(stores.orders[store_id=17], stores.orders[store_id=18])", "more than halved", "less than halved"),
        ("stores.orders[store_id=18] / stores.orders[store_id=17]", "more than halved", "nearly halved"),
        ("plus.pct", "five", "more than half"),
    ],
)
def test_words_are_read_with_their_negation_sign_and_scale(reference, true, false):
    assert faults(f'{{{{ {reference} as "{true}" }}}}') == []
    assert faults(f'{{{{ {reference} as "{false}" }}}}') == ["untrue_words"]
