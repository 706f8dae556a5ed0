"""Draw a chart as SVG, which keeps text as text: the reader's own fonts show it, Chinese included."""

import json
from functools import lru_cache

from counterfoil.connectors.charts.chart import Chart
from counterfoil.connectors.charts.vega_lite import compile_chart
from counterfoil.connectors.results.rows import Rows
from counterfoil.errors import Unavailable


def draw(chart: Chart, rows: Rows) -> str:
    return _svg(json.dumps(compile_chart(chart, rows)))


@lru_cache(maxsize=64)
def _svg(spec: str) -> str:
    try:
        import vl_convert
    except ImportError:
        raise Unavailable("missing_extra", 'charts need `pip install "counterfoil[analysis]"`') from None
    return vl_convert.vegalite_to_svg(spec, allowed_base_urls=[])
