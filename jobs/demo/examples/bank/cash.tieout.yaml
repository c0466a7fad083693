# A month's bank statement, against the cash book. They share no key, so their lines are matched.
#
#   tieout cash                     review what is left, on the Matches screen
#   tieout report cash statement    print the reconciliation statement
#
# Nobody typed the settings: `tieout init bank=statement.csv ledger=ledger.csv --match` finds them.

version: 1

sources:
  bank: statement.csv
  ledger: ledger.csv

match:
  sources:
    bank:
      in: Paid in
      out: Paid out
      date: Date
      lag: 1
      text: [Details]
      balance: Balance
    ledger:
      amount: Amount
      date: Posted
      text: [Name, Reference]
      balance: Running total
  passes:
    - reference: {days: 30} # the same amount and reference
    - cancel: {days: 10} # entries that cancel in one source
    - group: {by: {ledger: [Name, Posted]}, days: 5} # a group of lines that adds up
    - name: {days: 5} # the same amount and name
    - amount: {days: 5} # the same amount, with no rival
    - alike: {days: 5} # equal amounts that cannot be told apart
    - subset: {days: 30} # connected lines that add up
    - gap: {at_most: 5%, days: 30} # the same reference, with a small gap
