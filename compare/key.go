package compare

import (
	"bytes"
	"encoding/json"
	"slices"
	"strings"

	"github.com/tieout-dev/tieout/internal/table"
)

// KeySeparator stands between the parts of a key that is written as one text.
const KeySeparator = " / "

// KeyText writes the parts of a key, or the names of its columns, as one text.
func KeyText(parts []string) string { return strings.Join(parts, KeySeparator) }

// ParseKey returns the parts of a key that were typed one by one, or as one text
// with slashes or commas. want is how many parts the key has.
func ParseKey(typed []string, want int) []string {
	if len(typed) != 1 || want < 2 {
		return typed
	}
	bySlash := strings.Split(typed[0], KeySeparator)
	byComma := strings.Split(typed[0], ",")
	if len(bySlash) == want || len(bySlash) > 1 && len(byComma) != want {
		return bySlash
	}
	return byComma
}

// Key returns the parts of a record's key, as KeyPart does.
func (in *Inspector) Key(record *Record) []string {
	parts := make([]string, len(in.result.Key))
	for i, column := range in.result.Key {
		parts[i] = string(in.KeyPart(record, column))
	}
	return parts
}

// KeyPart returns what a record has in a column of the key, in its plain spelling.
// If the sources write it differently, it is in its shortest form.
func (in *Inspector) KeyPart(record *Record, column int) []byte {
	first := record.In.First()
	part := bytes.TrimSpace(in.PlainCell(record, first, column).Bytes)
	if in.result.Columns[column].Item {
		return part // the sources' are not the same value
	}
	if record.patch.isSet() && column != int(record.patch.column) {
		return part
	}
	written := in.Cell(record, first, column).Bytes
	for source := range (record.In &^ (1 << first)).All() {
		if !bytes.Equal(in.Cell(record, source, column).Bytes, written) &&
			in.Plain(record, source, column) != string(part) {
			return in.Value(record, first, column).Text
		}
	}
	return part
}

// KeyText returns a record's key as one text.
func (in *Inspector) KeyText(record *Record) string { return KeyText(in.Key(record)) }

// Find returns the positions of the result's differences that have a key, given as Key gives it.
func (in *Inspector) Find(key []string) []int {
	var positions []int
	differences := in.result.Differences
	for _, whole := range in.storedKeys(key) {
		for i := in.seek(whole); i < len(differences) && bytes.Equal(differences[i].Record.key(), whole); i++ {
			if in.spellsKey(differences[i].Record, key) {
				positions = append(positions, i)
			}
		}
	}
	return positions
}

// HasRecord reports whether the result kept a record with a key, given as Key gives it.
func (in *Inspector) HasRecord(key []string) bool {
	spelled := func(whole []byte) bool { return in.spellsKey(in.recordFrom(whole), key) }
	return slices.ContainsFunc(in.storedKeys(key), spelled)
}

// storedKeys returns the keys of records that some texts may stand for. A text does
// not always tell what its cell meant, so every meaning is followed up.
func (in *Inspector) storedKeys(key []string) [][]byte {
	prefixes := [][]byte{nil}
	for i, column := range in.result.Key {
		var longer [][]byte
		for _, meaning := range in.meanings(column, key[i]) {
			for _, prefix := range prefixes {
				prefix = slices.Concat(prefix, meaning)
				if record := in.recordFrom(prefix); record != nil && bytes.HasPrefix(record.key(), prefix) {
					longer = append(longer, prefix)
				}
			}
		}
		prefixes = longer
	}
	return prefixes
}

// Near returns the position at which the differences of a key are, or would be.
func (in *Inspector) Near(key []string) int {
	var whole []byte
	for i, column := range in.result.Key {
		whole = append(whole, in.meanings(column, key[i])[0]...)
	}
	return in.seek(whole)
}

// meanings returns what a part of a key may stand for, each in the form that
// records are ordered by. An empty part may be null or empty text, and 1e16 a
// code or a number that its source typed as one.
func (in *Inspector) meanings(column int, text string) [][]byte {
	types := []table.Type{table.Untyped, table.TypeText, table.TypeNumber}
	if strings.HasPrefix(text, "[") && json.Valid([]byte(text)) {
		types = append(types, table.TypeList)
	}
	reading := in.result.readings[0][column].Plain()
	reading.EmptyText = true
	var parser table.Parser
	var meanings [][]byte
	for _, stored := range types {
		meaning := parser.Value(&reading, table.Cell{Bytes: []byte(text), Type: stored}).AppendOrdered(nil)
		if !slices.ContainsFunc(meanings, func(other []byte) bool { return bytes.Equal(other, meaning) }) {
			meanings = append(meanings, meaning)
		}
	}
	return meanings
}

// spellsKey reports whether texts stand for a record's key, so that the code 30E2 does not find the number 3000.
func (in *Inspector) spellsKey(record *Record, key []string) bool {
	for i, column := range in.result.Key {
		if !in.Holds(record, record.In.First(), column, key[i]) {
			return false
		}
	}
	return true
}

// seek returns the position of the first difference whose key is not before the given one.
func (in *Inspector) seek(key []byte) int {
	at, _ := slices.BinarySearchFunc(in.result.Differences, key, func(d Difference, key []byte) int {
		if d.Record == nil {
			return -1
		}
		return bytes.Compare(d.Record.key(), key)
	})
	return at
}

// recordFrom returns the first record whose key is not before the given one, or nil.
func (in *Inspector) recordFrom(key []byte) *Record {
	records := in.result.Records
	at, _ := slices.BinarySearchFunc(records, key, func(r *Record, key []byte) int { return bytes.Compare(r.key(), key) })
	if at == len(records) {
		return nil
	}
	return records[at]
}
