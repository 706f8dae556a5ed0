import hashlib

from counterfoil.connectors.schedulers.scheduler import JobDefinition

AWKWARD = '{{ 7*7 }} {% raw %} 100% %s %(x)s :name ? $1 it\'s "so" \'\'\'""" a\\b\\ ; -- 订单 😀\r\n\u2028load.sql'


def job(sql="INSERT INTO t VALUES ('${bizdate}')", name="daily", dialect="sqlite", **settings):
    return JobDefinition(name, "shop", dialect, sql, hashlib.sha256(sql.encode()).hexdigest(), **settings)
