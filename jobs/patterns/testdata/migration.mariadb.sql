-- The same orders after it, with four faults.
SET NAMES utf8mb4;
CREATE TABLE orders (
  id integer PRIMARY KEY, paid tinyint(1), doc text, placed_at datetime, seen_at datetime(3), weight double, tags text
);
INSERT INTO orders
SELECT seq,
  seq % 3 = 0,
  concat('{"gift":', if(seq % 2 = 0, 'true', 'false'), ',"lines":[', seq, ',1.5],"sku":"\\u00e9\\/', seq, '"}'),
  timestamp '2026-10-18 00:00:00' + INTERVAL seq * 7 + if(seq * 7 < 7 * 1440 + 60, 120, 60) MINUTE,
  timestamp '2026-03-01 00:00:00' + INTERVAL seq * 61123457 MICROSECOND,
  seq / 7e0,
  concat('lot', seq, ',red,size ', seq % 9)
FROM seq_1_to_3000;
UPDATE orders SET paid = 1 - paid WHERE id = 100;
UPDATE orders SET doc = replace(doc, '1.5]', '1.51]') WHERE id = 200;
UPDATE orders SET placed_at = placed_at + INTERVAL 1 HOUR WHERE id = 2500;
UPDATE orders SET tags = replace(tags, 'red', 'blue') WHERE id = 400;
