-- The orders before a migration. Berlin's clocks go back on 25 October 2026.
CREATE TABLE orders (
  id integer PRIMARY KEY, paid boolean, doc jsonb, placed_at timestamptz, seen_at timestamp(6), weight real, tags text[]
);
INSERT INTO orders
SELECT n,
  n % 3 = 0,
  jsonb_build_object('sku', 'é/' || n, 'lines', jsonb_build_array(n, 1.50), 'gift', n % 2 = 0),
  timestamptz '2026-10-18 00:00Z' + n * interval '7 minutes',
  timestamp '2026-03-01' + n * interval '61.123457 seconds',
  n / 7.0,
  ARRAY['red', 'size ' || n % 9, 'lot' || n]
FROM generate_series(1, 3000) n;
