package parquet

import (
	"github.com/parquet-go/parquet-go/encoding/thrift"
	"github.com/parquet-go/parquet-go/format"
)

// metadata is the part of a footer that is used. The library's own structures
// require what the format does not, such as a value for each key.
type metadata struct {
	Schema     thrift.Slice[format.SchemaElement] `thrift:"2,required"`
	NumRows    int64                              `thrift:"3,required"`
	RowGroups  thrift.Slice[rowGroup]             `thrift:"4,required"`
	Properties thrift.Slice[property]             `thrift:"5,optional"`
	CreatedBy  string                             `thrift:"6,optional"`
	Encryption format.EncryptionAlgorithm         `thrift:"8,optional"`
}

type property struct {
	Key   string `thrift:"1,required"`
	Value string `thrift:"2,optional"`
}

type rowGroup struct {
	Columns thrift.Slice[chunk] `thrift:"1,required"`
	NumRows int64               `thrift:"3,required"`
}

// chunk is one column of a row group.
type chunk struct {
	FilePath string `thrift:"1,optional"`
	Pages    pages  `thrift:"3,optional"`
}

type pages struct {
	Type             format.Type             `thrift:"1,required"`
	Codec            format.CompressionCodec `thrift:"4,required"`
	NumValues        int64                   `thrift:"5,required"`
	UnpackedSize     int64                   `thrift:"6,optional"`
	PackedSize       int64                   `thrift:"7,required"`
	DataOffset       int64                   `thrift:"9,required"`
	DictionaryOffset int64                   `thrift:"11,optional"`
}
