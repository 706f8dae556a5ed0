metrics:
  due: {table: renewals, expr: count(*), description: Subscriptions that came up for renewal.}
  kept: {table: renewals, expr: "sum(CASE WHEN renewed THEN 1 ELSE 0 END)", description: Those that were renewed.}
  retention: {expr: kept / due, description: The share of subscriptions that were renewed when due.}
