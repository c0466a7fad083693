version: 1
key: [id]
ignore: [loaded]
columns:
  amount: {tolerance: 0.001}
  code: {type: text}
  name: {ignore_case: true}
tables: {tickets: tickets.csv}
sources:
  a: a-{date}.xlsx
  b: b-{date}.xlsx
  c: {path: "c-{date}.csv", nulls: [N/A]}
  d:
    path: d-{date}.jsonl
    rules:
      - {when: amount < 0, reject: below zero}
verdicts:
  - name: TICKETED
    when: column == "amount"
    proof: {table: tickets, match: {id: a.id}}
golden:
  columns: {amount: majority}
reports:
  - out/book-{date}.md
