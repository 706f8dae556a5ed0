"""How Hive, Airflow, dbt, DolphinScheduler, DataWorks and DataArts Studio spell a placeholder."""

import re
from dataclasses import dataclass
from functools import lru_cache

FOREIGN = re.compile(
    r"""
      [$!]\{ \s* [^\W\d] [^{}\n]{0,200} \}                           # ${hivevar:dt}  ${bdp.system.bizdate}  !{dt}
    | \$\[ (?=[^\]\n]{0,200}?(?:yy|YY|MM|HH)) \w [^\]\n]{0,200} \]   # $[yyyyMMdd-1], but no JSON path
    | \#\{ \s* [A-Z]\w+ \. [^{}\n]{1,300} \}                         # #{Job.planTime}
    | \{\{ -? \s* (?!\w+\s*,) [A-Za-z_(] [^{}]{0,500} \}\}           # {{ ds }}, but no array literal
    | \{\{ -? \s* config\( (?s:.{0,2000}?) \) \s* -? \}\}
    | \{\# \s (?s:.{0,2000}?) \#\}
    | (?P<logic> \{%[-+]? \s* (?:if|for|set|macro|include|import|from|call|do|raw|with|snapshot)\b )
    """,
    re.VERBOSE,
)
RENDERS_NOTHING = re.compile(r"\{#|\{\{ config\(")

_VARIABLE = re.compile(
    r"""
      [$!]\{ (?:(?:hivevar|hiveconf|env|system|var):)? ([\w.]+) \}
    | \{\{\ (?:params\.|var\.value\.|dag_run\.conf\.)? (\w+) \ \}\}
    | \{\{\ (?:params|dag_run\.conf) \['(\w+)'\] \ \}\}
    | \{\{\ (?:var|env_var|params\.get|dag_run\.conf\.get) \('(\w+)' (?:,[^()]*)? \) \ \}\}
    | \#\{ Job\.getParam\('(\w+)'\) \}
    """,
    re.VERBOSE | re.ASCII,
)
_OF_A_DATE = re.compile(
    r"date|day|time|month|year|week|hour|yy|ymd|partition|period|interval|(?<![a-z])(dt|ds|ts|pt|ym)(?![a-z])", re.I
)
# Nothing is suggested for `ds`, `logical_date` or `data_interval_start`. By default they are the day before the tick on
# Airflow 2, and the day of the tick on Airflow 3. The other names of Airflow's exist only in 2, or are alike in both.
_DOCUMENTED = {
    "{{ data_interval_end|ds }}": "bizdate+1",
    "{{ data_interval_end|ds_nodash }}": "bizdate+1:%Y%m%d",
    "{{ yesterday_ds }}": "bizdate-1",
    "{{ yesterday_ds_nodash }}": "bizdate-1:%Y%m%d",
    "{{ tomorrow_ds }}": "bizdate+1",
    "{{ tomorrow_ds_nodash }}": "bizdate+1:%Y%m%d",
    "{{ next_ds }}": "bizdate+1",
    "{{ prev_ds }}": "bizdate-1",
    "${system.biz.date}": "bizdate:%Y%m%d",
    "${system.biz.curdate}": "bizdate+1:%Y%m%d",
    "${bdp.system.bizdate}": "bizdate:%Y%m%d",
}
_DAY = r"(?P<format>yyyy[-/]?mm[-/]?dd)"
_SHIFTED = (
    # Each with the days from bizdate to the day that it counts from: the tick's own, or the one before.
    (re.compile(rf"\$\{{{_DAY}(?P<shift>[+-]\d{{1,4}})?\}}", re.I), 0),
    (re.compile(rf"\$\[{_DAY}(?P<shift>[+-]\d{{1,4}})?\]", re.I), 1),
    (re.compile(rf"#\{{DateUtil\.format\(Job\.planTime,'{_DAY}'\)\}}", re.I), 1),
    (
        re.compile(
            rf"#\{{DateUtil\.format\(DateUtil\.addDays\(Job\.planTime,(?P<shift>-?\d{{1,4}})\),'{_DAY}'\)\}}", re.I
        ),
        1,
    ),
)
_TABLE = re.compile(r"\{\{ (?:ref\('(\w+)'\)|source\('(\w+)','(\w+)'\)) \}\}")


@dataclass(frozen=True, slots=True)
class Placeholder:
    spelling: str
    """The same however it was spaced or quoted."""
    name: str | None
    """The variable's name, unless the placeholder is an expression."""
    suggestion: str | None
    """What it usually means in its own tool, for a daily job. It is offered, and never assumed."""

    @property
    def may_be_a_date(self) -> bool:
        return self.name is None or bool(_OF_A_DATE.search(self.name))


@lru_cache(maxsize=1_024)
def placeholder(written: str) -> Placeholder:
    spelling = re.sub(r"('[^']*')|\s+", lambda match: match[1] or "", written.replace('"', "'"))
    if spelling.startswith("{{"):
        spelling = f"{{{{ {spelling[2:-2].strip('-')} }}}}"
    variable = _VARIABLE.fullmatch(spelling)
    name = variable[variable.lastindex or 0].replace(".", "_") if variable else None
    return Placeholder(spelling, name, _DOCUMENTED.get(spelling) or _suggestion(spelling))


def _suggestion(spelling: str) -> str | None:
    if table := _TABLE.fullmatch(spelling):
        return "text:" + ".".join(filter(None, table.groups()))
    for pattern, origin in _SHIFTED:
        if match := pattern.fullmatch(spelling):
            parts = match.groupdict()
            shift = origin + int(parts.get("shift") or 0)
            written = parts.get("format", "yyyy-mm-dd").lower()
            format_ = written.replace("yyyy", "%Y").replace("mm", "%m").replace("dd", "%d")
            return "bizdate" + (f"{shift:+}" if shift else "") + ("" if format_ == "%Y-%m-%d" else f":{format_}")
    return None
