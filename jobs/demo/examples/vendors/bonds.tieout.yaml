# Three vendors describe the same bonds, each in its own format, names and codes.
#
#   tieout bonds                            review where they disagree
#   tieout read bonds alpha                 see one feed after its rules
#   tieout test bonds                       run the scenarios
#   tieout golden bonds -o golden.xlsx      write the best value of each field

version: 1

key: [isin]

ignore: [updated_at]

columns:
  coupon: {tolerance: 0.0005}

tables:
  rating_actions: {path: rating-actions.csv}

rulesets:
  # A perpetual has no maturity. Some vendors leave it empty, and some invent one.
  common:
    - when: blank(maturity) || maturity > date("2900-01-01")
      set: {maturity: '"perpetual"'}

sources:
  alpha:
    path: alpha.xml
    rules:
      - rename: {ISIN_CD: isin, ISSUER.NAME: issuer, CCY: currency, CPN: coupon, FREQ: frequency, MTY: maturity, RTG: rating, PX: price, ASOF: updated_at}
      - decode: {column: frequency, map: {1: A, 2: S, 4: Q, 12: M}}
      - use: common
  beta:
    path: beta.csv # semicolons, decimal commas and day-first dates, all inferred
    rules:
      - use: common
  gamma:
    path: gamma.json
    rules:
      - where: status != "DRAFT"
      - rename: {id: isin, terms.currency: currency, terms.frequency: frequency, terms.maturity: maturity}
      - set: {coupon: terms.coupon_bp / 100}
      - drop: [status, terms]
      - use: common

verdicts:
  # A rating may differ only if there is a rating action to show for it.
  - name: RATING_ACTION
    when: column == "rating"
    reason: the rating changed, and one vendor has not caught up
    proof:
      table: rating_actions
      match: {isin: isin}
      when: proof.date <= today()
  - name: STALE_PRICE
    when: column == "price" && beta.updated_at < alpha.updated_at && alpha.price == gamma.price
    reason: beta's price is from an earlier day

golden:
  prefer: [alpha, gamma, beta]
  columns:
    coupon: majority
    issuer: majority
    price: {latest: updated_at}

scenarios:
  - name: alpha's frequency codes become letters
    source: alpha
    given: [{ISIN_CD: X1, FREQ: 2, MTY: 2031-05-15}]
    expect: [{isin: X1, frequency: S}]
  - name: an unknown frequency is rejected
    source: alpha
    given: [{ISIN_CD: X1, FREQ: 3}]
    rejected: [unknown code]
  - name: gamma's basis points become a percentage
    source: gamma
    given: [{id: X1, terms.coupon_bp: 412.5, terms.maturity: 2999-12-31}]
    expect: [{coupon: 4.125, maturity: perpetual}]
