# A trading platform's trades, against the ledger that should hold each of them in euros.
#
#   tieout trades                                  review the differences
#   tieout read trades platform --trace T-20007    follow one trade through the rules
#   tieout run trades                              record a run, and write its report

version: 1

key: [trade_id, entry]

tables:
  fx: {path: fx.csv}
  books: {path: books.csv}
  accounts: {path: accounts.csv}

sources:
  platform:
    path: platform.jsonl
    rules:
      - where: status != "QUOTE"
      - set: {entry: '"TRADE"', amount: quantity * price}
      # The ledger never deletes: a cancelled trade is the trade and its contra.
      - when: status == "CANCELLED"
        emit:
          - {}
          - {entry: '"CONTRA"', amount: -amount}
      - lookup:
          - {table: fx, match: {currency: currency}, take: [per_euro]}
          - {table: books, match: {book: book}, take: [desk], message: the book is not set up}
      # The second stage uses the desk that the first found.
      - lookup:
          - {table: accounts, match: {desk: desk}, take: [account]}
      - set:
          amount_eur: round(amount / per_euro, 2)
          value_date: add_business_days(trade_date, 2)
      - select: [trade_id, entry, account, value_date, amount_eur]
  ledger:
    path: ledger.csv # a title, amounts in brackets and month-first dates
    skip_footer: 1

holidays: [2026-12-25]

reports:
  - out/trades-{date}.xlsx

scenarios:
  - name: a cancelled trade gets a contra entry
    source: platform
    given: [{trade_id: T1, status: CANCELLED, book: RATES-1, currency: EUR, quantity: 4, price: 2.5}]
    expect: [{entry: TRADE, amount_eur: 10}, {entry: CONTRA, amount_eur: -10}]
  - name: settlement skips the holiday and the weekend
    source: platform
    given: [{trade_id: T1, trade_date: 2026-12-23, book: RATES-1, currency: EUR}]
    expect: [{value_date: 2026-12-28}]
