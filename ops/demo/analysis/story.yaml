# The demo's question and the answer to any question of the team's. The replies are played only when no model is configured.
request: &request Why did retention fall in the third quarter of 2024?
answer: Compare it with the second quarter.
cause: direct debit

exchanges:
  - agent: planner
    request: *request
    replies:
      - calls:
          - finish:
              question: Did retention fall from the second to the third quarter of 2024, and where?
              definitions: ["retention: kept / due, as registered, by the date on which the renewal was due"]
              data_range: 2024-04-01 to 2024-06-30, against 2024-07-01 to 2024-09-29
              hypotheses: [Nothing changed beyond noise, One segment fell, The mix shifted, The data is at fault]
              steps:
                - {name: timing, agent: executor, task: &timing Find when weekly retention moved.}
                - {name: segments, agent: executor, task: &segments Find which dimensions explain the change.}
                - {name: quality, agent: executor, task: &quality Check the daily rows for gaps and outliers.}

  - agent: executor
    request: *timing
    replies:
      - calls:
          - run_query:
              name: timing_weeks
              sql: |-
                SELECT date_trunc('week', due_on)::DATE AS week, count(*) AS due,
                  sum(CASE WHEN renewed THEN 1 ELSE 0 END) AS kept
                FROM renewals GROUP BY week ORDER BY week
          - find_trend: {name: timing_trend, result: timing_weeks, time: week, value: kept, per: due}
      - calls:
          - finish: {summary: Retention was level and then stepped down. timing_trend has the week.}

  - agent: executor
    request: *segments
    replies:
      - calls:
          - run_query:
              name: segments_rows
              sql: |-
                SELECT 'Q' || quarter(r.due_on) AS quarter, c.plan, c.region, c.channel, c.payment_method,
                  count(*) AS due, sum(CASE WHEN r.renewed THEN 1 ELSE 0 END) AS kept
                FROM renewals r JOIN customers c USING (customer_id) GROUP BY ALL
          - explain_change:
              name: why
              result: segments_rows
              period: quarter
              before: Q2
              after: Q3
              value: kept
              per: due
              counts: true
              dimensions: [plan, region, channel, payment_method]
      - calls:
          - finish: {summary: The fall is beyond noise. The result `why` ranks the payment method first.}

  - agent: executor
    request: *quality
    replies:
      - calls:
          - run_query: {name: quality_days, sql: "SELECT due_on, count(*) AS due FROM renewals GROUP BY due_on"}
          - check_quality: {name: quality_faults, result: quality_days, key: [due_on]}
      - calls:
          - finish: {summary: No day is missing or repeated.}

  - agent: writer
    request: *request
    replies:
      - calls:
          - run_query:
              name: weekly_by_method
              sql: |-
                SELECT date_trunc('week', r.due_on)::DATE AS week, c.payment_method,
                  sum(CASE WHEN r.renewed THEN 1 ELSE 0 END) / count(*) AS retention
                FROM renewals r JOIN customers c USING (customer_id) GROUP BY ALL ORDER BY ALL
          - make_chart:
              name: weekly
              result: weekly_by_method
              kind: line
              title: Weekly retention by payment method
              x: week
              y: [retention]
              series: payment_method
              percent: true
          - save_report: {name: retention_q3, text: report.md}
          - finish: {summary: Retention fell by about 5 points.}
      - calls:
          - finish:
              summary: >-
                Retention fell by {{ why.change[level=total] | points | abs }}, among customers who pay by
                {{ why.segment[min(contribution)] }}.

  - agent: critic
    request: *request
    replies:
      - calls:
          - finish: {objections: []}
