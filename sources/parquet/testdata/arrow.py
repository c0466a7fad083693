# Writes arrow.parquet: python3 arrow.py
import pyarrow as pa
import pyarrow.parquet as pq

rates = pa.list_(pa.map_(pa.string(), pa.map_(pa.string(), pa.int32())))
columns = {
    "s": pa.array([5, -90000], pa.duration("s")),
    "leg": pa.array([{"id": 1, "ns": 5}, None], pa.struct({"id": pa.int64(), "ns": pa.duration("ns")})),
    "rates": pa.array([
        [[("a", [("x", 1), ("y", 2)]), ("b", [("z", 3)])], [("c", []), ("d", [("w", 4)])]],
        [[("b", [("z", 3)]), ("a", [("y", 2), ("x", 1)])], [("d", [("w", 4)]), ("c", [])]],
    ], rates),
    "ms": pa.array([5, 5000], pa.duration("ms")),
    "count": [5, 6],
    "bytes": [b"\xff", b"ff"],
    "digits": [b"ff", b"10"],
    "padded": [b"x ", b"x"],
    "words": [b"ash", b"10"],
    "name": ["", None],
    "tags": [["", None], [None]],
}
pq.write_table(pa.table(columns), "arrow.parquet", compression="none", write_statistics=False)
