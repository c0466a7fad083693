-- Writes duckdb.parquet: duckdb < duckdb.sql
COPY (SELECT
  -4.2::DECIMAL(4,2) AS d32, -0.000001::DECIMAL(18,6) AS d64, '-12345678901234567890123456.0001'::DECIMAL(38,4) AS d128,
  4294967295::UINTEGER AS u32, 18446744073709551615::UBIGINT AS u64, -5::TINYINT AS i8, 0.1::FLOAT AS f32, 'nan'::DOUBLE AS f64,
  DATE '1969-12-31' AS "day", 'infinity'::DATE AS forever, TIME '01:02:03.5' AS clock,
  TIMESTAMP_MS '1969-12-31 23:59:59.999' AS ms, TIMESTAMP_NS '2024-02-29 10:00:00.123456789' AS ns,
  TIMESTAMPTZ '2024-02-29 10:00:00+05:45' AS instant, INTERVAL '1 month 2 days 3.5 seconds' AS span,
  'a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11'::UUID AS id, 'b'::ENUM('a', 'b') AS choice, '{"a": 1}'::JSON AS doc,
  '\xff\x00'::BLOB AS bytes, 'abc'::BLOB AS letters, true AS flag, NULL::VARCHAR AS nothing,
  {name: 'Acme', address: {city: 'Oslo'}} AS issuer, [1, NULL, 3, NULL] AS gaps, [7] AS one, []::INT[] AS "none",
  [[1, 2]] AS matrix, [[1, 2], [], [3]] AS ragged, [{price: 101.5, days: [1, 2]}] AS "call",
  [{price: NULL, note: 'a "b"'}, {price: 2, note: NULL}] AS puts, MAP {'x': 1, 'y': 2} AS tags
) TO 'duckdb.parquet';
