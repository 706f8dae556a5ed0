- name: A member counts once a month, and a month in which nobody came back is zero
  params:
    activity:
      - {customer: a, day: 2024-01-05}
      - {customer: a, day: 2024-01-20}
      - {customer: b, day: 2024-01-31}
      - {customer: a, day: 2024-03-01}
      - {customer: c, day: 2024-03-02}
      - {customer: null, day: 2024-02-02}
    member: customer
    date: day
  expect:
    - {cohort: 2024-01-01, age: 0, members: 2, active: 2, retention: 1, is_latest: false}
    - {cohort: 2024-01-01, age: 1, members: 2, active: 0, retention: 0, is_latest: false}
    - {cohort: 2024-01-01, age: 2, members: 2, active: 1, retention: 0.5, is_latest: true}
    - {cohort: 2024-03-01, age: 0, members: 1, active: 1, retention: 1, is_latest: true}

- name: Weeks begin on Monday, and dates may be text
  params:
    activity: [{customer: 1, day: "2024-01-07 23:59:00"}, {customer: 1, day: "2024-01-08"}]
    member: customer
    date: day
    period: week
  expect:
    - {cohort: 2024-01-01, age: 0, members: 1, active: 1, retention: 1, is_latest: false}
    - {cohort: 2024-01-01, age: 1, members: 1, active: 1, retention: 1, is_latest: true}
