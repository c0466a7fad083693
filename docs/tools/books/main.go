// Command books writes made-up books and their true matches, to score matching on:
// left.csv, right.csv and truth.csv.
//
//	go run ./docs/tools/books -trade fills -seed 3 FOLDER
package main

import (
	"errors"
	"flag"
	"log"
	"os"
	"path/filepath"

	"github.com/tieout-dev/tieout/compare/match/matchtest"
)

func main() {
	trade := flag.String("trade", "cards", "cards (payouts against sales) or fills (executions against orders)")
	seed := flag.Uint64("seed", 1, "decides the entries, the language and the layout")
	events := flag.Int("events", 2000, "how many orders and batches")
	flag.Parse()
	generate := matchtest.Trades[*trade]
	if generate == nil || flag.NArg() != 1 {
		log.Fatal("usage: books [-trade cards|fills] [-seed N] [-events N] FOLDER")
	}
	if err := write(flag.Arg(0), generate(*seed, *events)); err != nil {
		log.Fatal(err)
	}
}

func write(folder string, books matchtest.Books) error {
	if err := os.MkdirAll(folder, 0o750); err != nil {
		return err
	}
	return errors.Join(
		os.WriteFile(filepath.Join(folder, "left.csv"), []byte(books[0].CSV()), 0o600),
		os.WriteFile(filepath.Join(folder, "right.csv"), []byte(books[1].CSV()), 0o600),
		os.WriteFile(filepath.Join(folder, "truth.csv"), []byte(books.Truth()), 0o600),
	)
}
