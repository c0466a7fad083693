"""Count the differing cells of two files that DuckDB cannot read: LEFT RIGHT KEY."""
import sys
from concurrent.futures import ThreadPoolExecutor

paths, key = sys.argv[1:3], sys.argv[3]


def feed(path):
    from lxml import etree

    rows = {}
    for _, trade in etree.iterparse(path, tag="trade"):
        rows[trade.get(key)] = "\0".join(trade.values())
        trade.clear()
    return rows


def frame(path):
    import fastexcel
    import polars as pl

    if path.endswith(".csv"):
        return pl.read_csv(path, try_parse_dates=True)
    sheet = fastexcel.read_excel(path).load_sheet(0).to_polars()
    return sheet.with_columns(pl.col(pl.Datetime).cast(pl.Date))


if paths[0].endswith(".xml"):
    from multiprocessing import get_context

    with get_context("fork").Pool(2) as pool:
        left, right = pool.map(feed, paths)
    changed = ((row, right[k]) for k, row in left.items() if row != right.get(k, row))
    print(sum(x != y for a, b in changed for x, y in zip(a.split("\0"), b.split("\0"))))
else:
    import polars as pl

    with ThreadPoolExecutor(2) as pool:
        left, right = pool.map(frame, paths)
    differs = [pl.col(c).ne_missing(pl.col(c + "_right")) for c in left.columns if c != key]
    print(left.join(right, on=key, how="full").select(pl.sum_horizontal(differs).sum()).item())
