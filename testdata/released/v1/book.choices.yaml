# Values that analysts chose for the golden record. Edit by hand or with tieout; comments are kept.

version: 1
choices:
  - key: {id: "4"}
    column: code
    values: {a: D, b: E, c: D, d: D}
    source: b
    reason: on the contract
    author: tester
    date: 2027-01-02
  - key: {id: "4"}
    column: name
    values: {a: Fir, b: Fir, c: Firs, d: Fir}
    value: Pine
    reason: renamed
    author: tester
    date: 2027-01-02
