package parquet

import (
	"encoding/base64"
	"encoding/binary"
	"fmt"
	"slices"

	"github.com/tieout-dev/tieout/internal/table"
)

// Parquet has no type for a duration. Arrow writes a plain integer, and keeps the
// unit in its own schema: a flatbuffer among the file's properties.
const arrowSchemaKey = "ARROW:schema"

// The numbers of fields, and of one type, in Arrow's Message.fbs and Schema.fbs.
const (
	messageHeader = 2
	schemaFields  = 1
	fieldTypeKind = 2
	fieldType     = 3
	fieldChildren = 5
	durationUnit  = 0
	durationKind  = 18
)

var errArrowSchema = damaged("its Arrow schema cannot be read")

// markDurations gives the leaves that Arrow wrote as durations their spelling.
func markDurations(leaves []leaf, properties []property) error {
	at := slices.IndexFunc(properties, func(p property) bool { return p.Key == arrowSchemaKey && p.Value != "" })
	if at < 0 || !slices.ContainsFunc(leaves, func(l leaf) bool { return l.maybeDuration }) {
		return nil
	}
	message, err := base64.StdEncoding.DecodeString(properties[at].Value)
	if err != nil {
		return errArrowSchema
	}
	// Its length comes first, and in all but the oldest files a marker before that.
	if string(take(&message, 4)) == "\xff\xff\xff\xff" {
		take(&message, 4)
	}
	root := flatTable{data: message}.follow(0)
	var units []int64
	if err := arrowUnits(&units, root.follow(root.field(messageHeader)), schemaFields, 0); err != nil {
		return err
	}
	if !slices.ContainsFunc(units, func(unit int64) bool { return unit > 0 }) {
		return nil
	}
	if len(units) != len(leaves) {
		return damaged("its Arrow schema does not fit its columns")
	}
	for i, unit := range units {
		if unit > 0 && leaves[i].maybeDuration {
			leaves[i].spell = durationSpelling(unit)
			leaves[i].declared.Name += fmt.Sprintf(" (a duration, %d to the second)", unit)
			leaves[i].declared.Family = ""
		}
	}
	return nil
}

// arrowUnits adds, for each leaf below a schema or a field, its ticks in a second, or 0 if it is no duration.
func arrowUnits(units *[]int64, parent flatTable, children, depth int) error {
	fields := parent.tables(children)
	if depth > table.MaxNesting || len(*units)+len(fields) > 5*table.MaxColumns {
		return errArrowSchema
	}
	if len(fields) == 0 && depth > 0 {
		*units = append(*units, ticksPerSecond(parent))
	}
	for _, field := range fields {
		if err := arrowUnits(units, field, fieldChildren, depth+1); err != nil {
			return err
		}
	}
	return nil
}

func ticksPerSecond(field flatTable) int64 {
	kind := field.field(fieldTypeKind)
	if kind == 0 || field.bytes(kind, 1)[0] != durationKind {
		return 0
	}
	duration := field.follow(field.field(fieldType))
	at := duration.field(durationUnit)
	if at == 0 {
		return 1e3 // the default is left out
	}
	return [...]int64{1, 1e3, 1e6, 1e9}[duration.bytes(at, 1)[0]&3]
}

// flatTable is a table in a flatbuffer.
type flatTable struct {
	data []byte
	at   int
}

func (t flatTable) bytes(at, n int) []byte {
	rest := t.data
	take(&rest, at)
	return take(&rest, n)
}

func (t flatTable) int16At(at int) int { return int(binary.LittleEndian.Uint16(t.bytes(at, 2))) }
func (t flatTable) int32At(at int) int { return int(int32(binary.LittleEndian.Uint32(t.bytes(at, 4)))) }

// follow returns what the offset at a place points to.
func (t flatTable) follow(at int) flatTable { return flatTable{t.data, at + t.int32At(at)} }

// field returns where a field is, or 0 if it is left out.
func (t flatTable) field(number int) int {
	layout := t.at - t.int32At(t.at)
	entry := 4 + 2*number
	if entry >= t.int16At(layout) || t.int16At(layout+entry) == 0 {
		return 0
	}
	return t.at + t.int16At(layout+entry)
}

// tables returns the items of a field that is a vector of tables.
func (t flatTable) tables(number int) []flatTable {
	at := t.field(number)
	if at == 0 {
		return nil
	}
	vector := t.follow(at).at
	var items []flatTable
	for i := range t.int32At(vector) {
		items = append(items, t.follow(vector+4+4*i))
	}
	return items
}
