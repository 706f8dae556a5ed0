# The business cases of daily_order_summary.sql. Columns that do not matter to a case are left out.
.one_customer: &one_customer
  customer_tiers: [{customer_id: 1, tier: basic, valid_from: 2023-01-01}]
  orders:
    - {order_id: 1, customer_id: 1, ordered_at: 2024-03-10, is_test: false}
    - {order_id: 2, customer_id: 1, ordered_at: 2024-03-10, is_test: false}
    - {order_id: 3, customer_id: 1, ordered_at: 2024-03-10, is_test: false}

examples:
  - name: a retried payment counts once, on the day that it first succeeded
    bizdate: 2024-03-15
    given:
      <<: *one_customer
      payments: |
        order_id | status    | amount | paid_at
        1        | failed    | 100    | 2024-03-13 23:50
        1        | succeeded | 100    | 2024-03-14 23:58
        1        | succeeded | 100    | 2024-03-15 00:01
        2        | succeeded | 100    | 2024-03-14 09:00
        2        | succeeded | 100    | 2024-03-14 09:00
        3        | succeeded | 40     | 2024-01-31 12:00
        3        | succeeded | 40     | 2024-03-15 12:00
    expect: |
      pay_date   | paid_orders | gross_revenue | net_revenue
      2024-03-14 | 2           | 200           | 200

  - name: a refund on a later day restates the pay day
    given: *one_customer
    runs:
      - bizdate: 2024-03-15
        given:
          payments:
            - {order_id: 1, status: succeeded, amount: 100, paid_at: 2024-03-15 10:00}
            - {order_id: 2, status: succeeded, amount: 50, paid_at: 2024-03-15 18:00}
        expect: [{pay_date: 2024-03-15, refunded: 0, net_revenue: 150}]
      - bizdate: 2024-04-14
        given:
          refunds:
            - {order_id: 1, amount: 15, refunded_at: 2024-03-16 09:00}
            - {order_id: 1, amount: 15, refunded_at: 2024-04-14 09:00}
        expect: [{pay_date: 2024-03-15, paid_orders: 2, gross_revenue: 150, refunded: 30, net_revenue: 120}]

  - name: a payment takes the tier that the customer had at that moment
    bizdate: 2024-03-15
    given:
      <<: *one_customer
      customer_tiers: |
        customer_id | tier  | valid_from       | valid_to
        1           | basic | 2023-01-01 00:00 | 2024-03-15 12:00
        1           | gold  | 2024-03-15 12:00 |
      payments: |
        order_id | status    | amount | paid_at
        1        | succeeded | 100    | 2024-03-15 11:59
        2        | succeeded | 30     | 2024-03-15 12:00
        3        | succeeded | 7      | 2024-03-15 23:59
    expect: |
      tier  | paid_orders | net_revenue
      basic | 1           | 100
      gold  | 2           | 37

  - name: a rerun changes nothing, and other days are left alone
    bizdate: 2024-03-15
    given:
      <<: *one_customer
      daily_order_summary:
        - {pay_date: 2024-01-05, tier: basic, net_revenue: 900}
        - {pay_date: 2024-03-16, tier: basic, net_revenue: 20}
      payments: [{order_id: 1, status: succeeded, amount: 100, paid_at: 2024-03-15 10:00}]
    runs:
      - expect: |
          pay_date   | net_revenue
          2024-01-05 | 900
          2024-03-15 | 100
          2024-03-16 | 20
      - unchanged: true
