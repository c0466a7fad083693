# Differences that have been explained. Edit by hand or with tieout; comments are kept.

version: 1
suppressions:
  - id: 1bc4d0f50d8d6c2b
    column: desk
    kind: column
    missing_from: [a, b, d]
    verdict: KNOWN
    reason: seen and agreed
    author: tester
    date: 2027-01-02
    expires: 2099-01-01
  - id: 40d86f2792e7ff70
    key: {id: "1"}
    column: amount
    kind: format
    values: {a: "1250.5", b: "1250.5", c: "1250.5005", d: "1250.5"}
    stored: {a: General, b: "0.000", c: General, d: General}
    verdict: KNOWN
    reason: seen and agreed
    author: tester
    date: 2027-01-02
    expires: 2099-01-01
  - id: c75ce40ed6a55a3e
    key: {id: "5"}
    kind: row
    missing_from: [a, b, d]
    contents: {c: f2875939b519df3e}
    verdict: KNOWN
    reason: seen and agreed
    author: tester
    date: 2027-01-02
    expires: 2099-01-01
  - id: bc5201d28cd2968d
    key: {id: "6"}
    kind: rejected
    contents: {d: d6fb519bb3f80ffa}
    verdict: KNOWN
    reason: seen and agreed
    author: tester
    date: 2027-01-02
    expires: 2099-01-01
  # Written by hand, so these have no ids of their own.
  - {key: {id: "4"}, column: name, scope: any-value, verdict: THEIR_BUG, reason: a plural}
  - {scope: pattern, column: code, key: {id: "1*"}, when: 'd == "1.1"', cap: 3, verdict: TIMING, reason: drops a zero}
  - key: {id: "3"}
    column: amount
    kind: type
    values: {a: "30.25", b: "30.25", c: "30.25", d: "30.25"}
    stored: {a: number, b: text, c: untyped, d: number}
    verdict: INVESTIGATING
    reason: stored as text
  - {key: {id: "9"}, kind: row, missing_from: [a, b], contents: {c: "0123456789abcdef"}, verdict: KNOWN, reason: gone}
