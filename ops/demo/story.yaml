# The demo's two requests and the answer to any question. The replies are played only when no model is configured.
answer: Restate the original pay day. Refunds come up to 30 days late. Whoever has no tier is basic.

build:
  request: >-
    Build a daily order summary. Payments can be retried, refunds arrive late, customer tiers have history.
    Sum net revenue by pay day and the tier at that time; reruns must be safe. Load it into a new table
    daily_order_summary (pay_date, tier, paid_orders, gross_revenue, refunded, net_revenue).
  replies:
    - calls:
        - read_skill: {name: late-data-and-reruns}
    - calls:
        - ask_user:
            question: Which day should a late refund reduce?
            options: [The day that the order was paid, The day of the refund]
    - text: The summary is written and saved. It counts each payment once and is safe to rerun.
    - calls:
        - save_sql: {name: daily_order_summary_ddl, sql: daily_order_summary_ddl.sql}
        - save_sql: {name: daily_order_summary, sql: daily_order_summary.sql}
        - finish: {summary: One row is a pay day and the tier that the customer had when paying.}
    - text: The rehearsal shows that the join to the tiers loses payments. Some customers have no tier.
      calls:
        - edit_sql:
            name: daily_order_summary
            edits:
              - {old: JOIN customer_tiers t, new: LEFT JOIN customer_tiers t}
              - {old: "t.tier,", new: "COALESCE(t.tier, 'basic') AS tier,"}
              - {old: "t.tier;", new: "COALESCE(t.tier, 'basic');"}
        - finish:
            summary: >-
              One row is a pay day and the tier that the customer had when paying, or basic. Only an order's first successful
              payment counts. Refunds reduce the pay day, so each run rebuilds the last 31 days.

revise:
  request: Leave out test orders.
  replies:
    - calls:
        - edit_sql:
            name: daily_order_summary
            edits:
              - old: JOIN orders o ON o.order_id = p.order_id
                new: JOIN orders o ON o.order_id = p.order_id AND NOT o.is_test
        - finish: {summary: Orders that staff placed to try the checkout no longer count.}
