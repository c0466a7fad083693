key: id
tolerance: 0.001
tables: {tickets: tickets.csv}
sources:
  a: a-{date}.xlsx
  b: b-{date}.xlsx
  c: {path: "c-{date}.csv", nulls: [N/A]}
  d:
    path: d-{date}.csv
    rules:
      - {when: amount < 0, reject: below zero}
verdicts:
  - name: TICKETED
    when: column == "amount"
    proof: {table: tickets, match: {id: a.id}}
