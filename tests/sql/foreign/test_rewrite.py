import pytest

from counterfoil.errors import Invalid
from counterfoil.sql.foreign.rewrite import find_uses, rewrite, valid_meaning


@pytest.mark.parametrize(
    ("written", "usual"),
    [
        ("${hivevar:dt}", None),
        ("${hiveconf:run_date}", None),
        ("${bizdate}", None),
        ("!{dt}", None),
        ('{{ var("start_date", "2020-01-01") }}', None),
        ("{{ execution_date.strftime('%Y') }}", None),
        ('#{Job.getParam("day")}', None),
        ("{{ds}}", None),
        ("{{ macros.ds_add(ds, -7) }}", None),
        ("{{ data_interval_start | ds }}", None),
        ("{{ data_interval_end | ds }}", "bizdate+1"),
        ("{{- yesterday_ds_nodash -}}", "bizdate-1:%Y%m%d"),
        ("${system.biz.curdate}", "bizdate+1:%Y%m%d"),
        ("$[yyyy-MM-dd]", "bizdate+1"),
        ("$[yyyyMMdd-1]", "bizdate:%Y%m%d"),
        ("${bdp.system.bizdate}", "bizdate:%Y%m%d"),
        ("${yyyy-mm-dd-1}", "bizdate-1"),
        ('#{DateUtil.format(DateUtil.addDays(Job.planTime, -2), "yyyy/MM/dd")}', "bizdate-1:%Y/%m/%d"),
    ],
)
def test_a_date_has_no_meaning_until_a_person_gives_one(written, usual):
    sql = f"SELECT 1 FROM t\r\nWHERE dt = '{written}' -- {written}\n"
    [use] = find_uses(sql, "hive")
    assert (use.line, use.evident_meaning, use.placeholder.suggestion) == (2, None, usual)
    assert rewrite(sql, [use], {use.placeholder.spelling: "bizdate-1"}) == sql.replace(written, "${bizdate-1}", 1)


@pytest.mark.parametrize("written", ["${hivevar:region}", "{{ params.region }}", "{{ var('region') }}", "!{region}"])
def test_any_other_variable_is_a_named_parameter(written):
    [use] = find_uses(f"SELECT 1 FROM t WHERE region = {written}", "postgres")
    assert use.evident_meaning == "region"


@pytest.mark.parametrize("table", ["${db}.t", "t_${region}", "{{ ref('t') }}", "`${db}`.t", "dw.${name}"])
def test_a_placeholder_for_a_name_is_never_made_a_parameter(table):
    [use] = find_uses(f"SELECT 1 FROM {table}", "hive")
    assert use.is_name and use.evident_meaning is None


@pytest.mark.parametrize(
    "sql",
    [
        "SELECT '{{1,2},{3,4}}', '{{a,b}}', '$[0].a', '$[*]', '^a{2}$', '#{1}'",
        "SELECT 1 /* {{ ds }} {% if x %} */",
        "SELECT '${bizdate}', '${bizdate-3}', ${day}",
    ],
)
def test_what_only_looks_like_another_tools_placeholder_is_left(sql):
    assert find_uses(sql, "postgres") == []


def test_what_jinja_renders_as_nothing_is_removed():
    sql = "{{ config(meta={'a': 1}) }}{# it's old #}SELECT 1"
    uses = find_uses(sql, "postgres")
    assert rewrite(sql, uses, {use.placeholder.spelling: use.evident_meaning for use in uses}) == "SELECT 1"


def test_jinja_logic_is_refused_with_its_line():
    with pytest.raises(Invalid, match=r"line 2 .*dbt compile"):
        find_uses("SELECT 1\n{% if is_incremental() %} WHERE 1 = 1 {% endif %}", "postgres")


@pytest.mark.parametrize("meaning", ["bizdate:yyyyMMdd", "bizdate:%Q", "bizdate - 1", "a}b"])
def test_a_meaning_that_is_not_ours_is_refused(meaning):
    with pytest.raises(Invalid, match="bizdate-1"):
        valid_meaning(meaning)
