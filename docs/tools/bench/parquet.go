package main

import (
	"errors"
	"io"
	"strconv"
	"time"

	library "github.com/parquet-go/parquet-go"
)

type typedTrade struct {
	ID           string  `parquet:"trade_id,plain"`
	Date         int32   `parquet:"trade_date,date,dict"`
	ISIN         string  `parquet:"isin,dict"`
	Counterparty string  `parquet:"counterparty,dict"`
	Book         string  `parquet:"book,dict"`
	Currency     string  `parquet:"currency,dict"`
	Quantity     int64   `parquet:"quantity"`
	Price        float64 `parquet:"price"`
	NetAmount    float64 `parquet:"net_amount"`
	Fee          float64 `parquet:"fee"`
	Status       string  `parquet:"status,dict"`
	Note         string  `parquet:"note,dict,optional"`
}

func writeTypedParquet(w io.Writer, s shape, source int) error {
	const rowsPerGroup, secondsPerDay = 120_000, 24 * 60 * 60
	to := library.NewGenericWriter[typedTrade](
		w, library.Compression(&library.Snappy), library.MaxRowsPerRowGroup(rowsPerGroup),
	)
	err := s.each(source, func(row []string) error {
		day, err := time.Parse(time.DateOnly, row[1])
		number := func(c int) float64 {
			n, fault := strconv.ParseFloat(row[c], 64)
			err = errors.Join(err, fault)
			return n
		}
		trade := typedTrade{
			row[0], int32(day.Unix() / secondsPerDay), row[2], row[3], row[4], row[5],
			int64(number(6)), number(7), number(8), number(9), row[10], row[11],
		}
		if err == nil {
			_, err = to.Write([]typedTrade{trade})
		}
		return err
	})
	return errors.Join(err, to.Close())
}
