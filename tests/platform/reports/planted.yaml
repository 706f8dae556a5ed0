# Model-written drafts on the generated flights. In each, ⟦wrong|right⟧ marks the one fault and its mending.
# Steps run in order: a query by its name, a `tool`, or a `change` to the warehouse.
join:
  - steps: [{a: "SELECT COUNT(*) AS n FROM flights f ⟦JOIN weather w USING (origin, month, day)|⟧ WHERE f.month = 2 AND cancelled"}]
    text: February had {{ a.n }} cancellations.
  - steps: [{a: "SELECT f.origin, SUM(f.delay) AS minutes FROM flights f JOIN weather w ON w.origin = f.origin AND w.month = f.month AND w.day = f.day ⟦|AND w.hour = f.hour⟧ GROUP BY 1"}]
    text: JFK lost {{ a.minutes[origin=JFK] }} minutes.
  - steps: [{a: "SELECT w.rainy, COUNT(*) AS n FROM flights f JOIN weather w USING (origin, month, day⟦|, hour⟧) GROUP BY 1"}]
    text: In the rain there were {{ a.n[rainy=true] }} flights.
  - steps: [{a: "SELECT COUNT(*) AS n FROM weather w, flights f WHERE f.origin = w.origin AND f.day = w.day AND f.hour = w.hour ⟦|AND f.month = w.month⟧ AND w.temp < 30"}]
    text: "{{ a.n }} flights left in the cold."
  - steps: [{a: "WITH wet AS (SELECT ⟦|DISTINCT⟧ origin, month, day FROM weather WHERE rainy) SELECT COUNT(*) AS n FROM flights JOIN wet USING (origin, month, day)"}]
    text: "{{ a.n }} flights left on wet days."
  - steps: [{a: "SELECT l.name, COUNT(f.carrier) AS n FROM flights f JOIN airlines l ON l.carrier = f.⟦origin|carrier⟧ GROUP BY 1"}]
    text: "{{ table a }}"
  - steps: [{a: "SELECT AVG(f.cancelled::INT) AS rate FROM flights f LEFT JOIN weather w ON w.origin = f.origin AND w.month = f.month AND w.day = f.day AND w.rainy ⟦|AND w.hour = f.hour⟧"}]
    text: The rate was {{ a.rate | percent }}.
  - steps: [{a: "SELECT COUNT(*) AS n FROM flights f ⟦CROSS JOIN airlines l|JOIN airlines l USING (carrier)⟧ WHERE l.name LIKE '%Air Lines'"}]
    text: They flew {{ a.n }} flights.
  - steps: [{a: "SELECT SUM(w.rainy::INT) AS wet_hours FROM ⟦flights f JOIN weather w USING (origin, month, day)|weather w⟧"}]
    text: It rained for {{ a.wet_hours }} hours.
  - steps:
      - a: "SELECT f.flown, f.carrier, COUNT(*) AS n FROM flights f JOIN weather w USING (origin, month, ⟦hour|day, hour⟧) GROUP BY ALL"
      - tool: {tool: group_result, name: b, result: a, by: [carrier], measures: [{function: sum, column: n}]}
    text: "{{ table b }}"
label:
  - steps: [&rates {a: "SELECT origin, AVG(cancelled::INT) AS rate, COUNT(*) AS n FROM flights GROUP BY 1 ORDER BY 2 DESC"}]
    text: ⟦JFK|LGA⟧ cancelled {{ a.rate[#1] | percent }} of its flights.
  - steps: [*rates]
    text: The rate was {{ a.rate[origin=EWR] | percent }} at ⟦LGA|EWR⟧, against {{ a.rate[origin=JFK] | percent }} at JFK.
  - steps: [*rates]
    text: "- **EWR**: {{ a.rate[⟦JFK|EWR⟧] | percent }}\n- **JFK**: {{ a.rate[JFK] | percent }}"
  - steps: [*rates]
    text: "| Airport | Flights | Rate |\n|---|--:|--:|\n| EWR | {{ a.n[EWR] }} | {{ a.rate[⟦LGA|EWR⟧] | percent }} |"
  - steps: [&months {a: "SELECT date_trunc('month', flown)::DATE AS month, COUNT(*) FILTER (cancelled) AS n FROM flights GROUP BY 1 ORDER BY 1"}]
    text: Cancellations rose from {{ a.n[month=2013-01] }} in January to {{ a.n[month=2013-⟦03|02⟧] }} in February.
  - steps: [*months]
    text: 2月取消了{{ a.n[⟦first|month=2013-02⟧] }}个航班。
  - steps: [{a: "SELECT name, AVG(delay) AS delay FROM flights JOIN airlines USING (carrier) GROUP BY 1"}]
    text: ⟦Delta|United⟧'s flights left {{ a.delay[name=United Air Lines] }} minutes late on average.
  - steps: [&days {a: "SELECT flown, COUNT(*) FILTER (cancelled) AS n FROM flights GROUP BY 1"}]
    text: On ⟦9|8⟧ February, {{ a.n[flown=2013-02-08] }} flights were cancelled.
  - steps: [{a: "SELECT COUNT(*) AS n FROM flights WHERE origin = '⟦LGA|JFK⟧' AND cancelled"}]
    text: JFK cancelled {{ a.n }} flights.
  - steps: [{a: "SELECT COUNT(*) FILTER (month = 1) AS january, COUNT(*) FILTER (month = 2) AS february FROM flights"}]
    text: February had {{ a.⟦january|february⟧ }} flights.
typed number:
  - steps: [&late {a: "SELECT COUNT(DISTINCT carrier) AS carriers, COUNT(*) AS n, AVG(cancelled::INT) AS rate FROM flights WHERE hour > 9 AND delay >= 15"}]
    text: "⟦9|{{ a.carriers }}⟧ carriers ran {{ a.n }} late flights."
  - steps: [*late]
    text: Of {{ a.n }} late flights, ⟦15%|{{ a.rate | percent }}⟧ were cancelled.
  - steps: [*late]
    text: All ⟦seven|{{ a.carriers as "four" }}⟧ airlines ran late flights, {{ a.n }} in total.
  - steps: [*months]
    text: February's {{ a.n[2013-02] }} cancellations were ⟦more than double|far above⟧ those of January.
  - steps: [*rates]
    text: "# ⟦One in ten flights was|Few flights were⟧ cancelled\n\nEWR's rate was {{ a.rate[EWR] | percent }}."
  - steps: [*rates]
    text: "| Airport | Flights |\n|---|---|\n| EWR | {{ a.n[EWR] }} |\n| JFK | ⟦2013|{{ a.n[JFK] }}⟧ |"
  - steps: [{a: "SELECT COUNT(*) ⟦+ 120|⟧ AS n FROM flights WHERE cancelled"}]
    text: "{{ a.n }} flights were cancelled."
  - steps: [{a: "SELECT origin, ⟦CASE origin WHEN 'EWR' THEN 0.081 ELSE AVG(cancelled::INT) END|AVG(cancelled::INT)⟧ AS rate FROM flights GROUP BY 1"}]
    text: EWR's rate was {{ a.rate[EWR] | percent }}.
  - steps: [*late]
    text: 晚点航班共{{ a.n }}班，⟦约三成|其中{{ a.rate | percent }}⟧被取消。
  - steps: [*days]
    text: The worst day had {{ max(a.n) / sum(a.n) as "⟦more|less⟧ than half" }} of all cancellations.
stale result:
  - steps: [*late, {change: "⟦DELETE FROM flights WHERE day = 3|SELECT 1⟧"}]
    text: There were {{ a.n }} late flights.
  - steps: [*rates, {change: "UPDATE flights SET ⟦cancelled = TRUE|delay = 0⟧ WHERE origin = 'EWR' AND day = 4"}]
    text: "{{ table a }}"
  - steps: [*days, {change: "⟦INSERT INTO flights SELECT * REPLACE (DATE '2013-04-01' AS flown) FROM flights LIMIT 50|SELECT 1⟧"}]
    text: The data has {{ count(a) }} days.
  - steps:
      - *days
      - &line {tool: {tool: make_chart, name: c, result: a, kind: line, title: Cancellations, x: flown, y: [n]}}
      - a: "SELECT flown, COUNT(*) FILTER (cancelled) AS n FROM flights ⟦WHERE origin = 'JFK'|⟧ GROUP BY 1"
    text: "The peak was {{ max(a.n) }}.\n\n{{ chart c }}"
  - steps: [*days, *line, {change: "⟦UPDATE flights SET cancelled = FALSE WHERE day = 9|SELECT 1⟧"}]
    text: "{{ chart c }}"
  - steps:
      - *rates
      - &sums {tool: {tool: group_result, name: b, result: a, measures: [{function: sum, column: n}]}}
      - ⟦a|other⟧: "SELECT origin, AVG(cancelled::INT) AS rate, COUNT(*) AS n FROM flights WHERE month < 3 GROUP BY 1"
    text: "{{ table b }}"
  - steps:
      - *rates
      - *sums
      - ⟦a|other⟧: "SELECT origin, COUNT(*) AS n FROM flights WHERE month < 3 GROUP BY 1"
    text: "{{ table b }}"
  - steps:
      - a: "SELECT month, flown, COUNT(*) AS n, SUM(cancelled::INT) AS lost FROM flights GROUP BY ALL"
      - tool: {tool: explain_change, name: why, result: a, period: month, before: "1", after: "2", value: lost, per: n, counts: true}
      - change: "⟦DELETE FROM flights WHERE flown = '2013-02-08'|SELECT 1⟧"
    text: The rate rose to {{ why.after[level=total] | percent }}.
  - steps:
      - a: "SELECT name, COUNT(*) AS n FROM flights JOIN airlines USING (carrier) GROUP BY 1"
      - change: "⟦UPDATE airlines SET name = 'Envoy' WHERE carrier = 'AA'|SELECT 1⟧"
    text: "{{ table a }}"
  - steps: [*months, {⟦a|other⟧: "SELECT date_trunc('month', flown)::DATE AS month, COUNT(*) FILTER (cancelled) AS n FROM flights WHERE day < 20 GROUP BY 1"}]
    text: February had {{ a.n[2013-02] }}.
    pins_first: a
