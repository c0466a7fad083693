key: [isin]
sources:
  book: book.csv
  vendor:
    path: vendor.csv
    rules:
      - where: status != "DRAFT"
      - rename: {Code: isin, Qty: units}
      - drop: [Status]
