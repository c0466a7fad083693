package demo

import (
	"bytes"
	"context"
	"database/sql"
	"encoding/csv"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"modernc.org/sqlite"

	"github.com/tieout-dev/tieout/internal/table"
)

// shopTable is one table of a shop, with its values as Go has them.
type shopTable struct {
	name string
	// columns are as SQLite declares them, and key is their primary key.
	columns []string
	key     string
	rows    [][]any
}

// document is a value that is kept as JSON.
type document map[string]any

// writeMigration writes a folder of exports, and the database that they were moved to. That has
// other booleans, writes JSON in another way, and keeps its times in UTC. It also has five faults.
func writeMigration(folder string) error {
	if err := os.Mkdir(filepath.Join(folder, "legacy"), 0o777); err != nil {
		return err
	}
	for _, t := range shopTables() {
		if err := t.export(filepath.Join(folder, "legacy", t.name+"_2026-09-04.csv")); err != nil {
			return err
		}
	}
	return writeDatabase(filepath.Join(folder, "replica.db"), withFaults(shopTables()))
}

func withFaults(tables []*shopTable) []*shopTable {
	for _, t := range tables {
		switch t.name {
		case "customers":
			t.rows[211][1] = "Caf? Serra Alta"
		case "orders":
			t.rows[907][4] = 0
		case "order_lines":
			t.rows = slices.Delete(t.rows, 2_118, 2_119)
		case "payments":
			t.rows[58][4] = t.rows[58][4] == false
		}
	}
	return slices.DeleteFunc(tables, func(t *shopTable) bool { return t.name == "gift_cards" })
}

func (t *shopTable) export(path string) error {
	var header []string
	for _, column := range t.columns {
		name, _, _ := strings.Cut(column, " ")
		header = append(header, name)
	}
	records := [][]string{header}
	for _, row := range t.rows {
		record := make([]string, len(row))
		for i, value := range row {
			record[i] = asExported(value)
		}
		records = append(records, record)
	}
	var text bytes.Buffer
	if err := csv.NewWriter(&text).WriteAll(records); err != nil {
		return err
	}
	return os.WriteFile(path, text.Bytes(), 0o666)
}

func asExported(value any) string {
	switch value := value.(type) {
	case bool:
		if value {
			return "Y"
		}
		return "N"
	case time.Time:
		return value.Add(table.Zone("Europe/Berlin").Offset(value)).Format(time.DateTime)
	case document:
		text, _ := json.Marshal(value) // it has only texts and numbers
		return strings.NewReplacer(`":`, `": `, `,"`, `, "`).Replace(string(text))
	}
	return fmt.Sprint(value)
}

func asStored(value any) any {
	switch value := value.(type) {
	case time.Time:
		return value.Format(time.RFC3339)
	case document:
		text, _ := json.Marshal(value) // it has only texts and numbers
		return string(text)
	}
	return value
}

func writeDatabase(path string, tables []*shopTable) (err error) {
	connector, err := sqlite.NewConnector(path)
	if err != nil {
		return err
	}
	db := sql.OpenDB(connector)
	defer func() { err = errors.Join(err, db.Close()) }()
	ctx := context.Background()
	tx, err := db.BeginTx(ctx, nil)
	if err != nil {
		return err
	}
	for _, t := range tables {
		if err := t.store(ctx, tx); err != nil {
			return errors.Join(err, tx.Rollback())
		}
	}
	return tx.Commit()
}

func (t *shopTable) store(ctx context.Context, tx *sql.Tx) error {
	create := fmt.Sprintf("CREATE TABLE %s (%s, PRIMARY KEY (%s))", t.name, strings.Join(t.columns, ", "), t.key)
	if _, err := tx.ExecContext(ctx, create); err != nil {
		return err
	}
	insert := fmt.Sprintf("INSERT INTO %s VALUES (?%s)", t.name, strings.Repeat(", ?", len(t.columns)-1))
	for _, row := range t.rows {
		values := make([]any, len(row))
		for i, value := range row {
			values[i] = asStored(value)
		}
		if _, err := tx.ExecContext(ctx, insert, values...); err != nil {
			return err
		}
	}
	return nil
}
