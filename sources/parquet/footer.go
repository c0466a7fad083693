package parquet

import (
	"encoding/binary"
	"errors"
	"io"
	"runtime"

	"github.com/parquet-go/parquet-go/encoding/thrift"

	"github.com/tieout-dev/tieout/internal/table"
)

const (
	magic          = "PAR1"
	encryptedMagic = "PARE"
)

var errEncrypted = errors.New("the file is encrypted; export it again without encryption")

// readFooter reads the description at the end of a file, which is followed by its length and the magic.
func readFooter(r io.ReaderAt, size int64) (*metadata, error) {
	var head [4]byte
	var tail [8]byte
	if size >= int64(len(head)+len(tail)) {
		if err := errors.Join(readAt(r, head[:], 0), readAt(r, tail[:], size-int64(len(tail)))); err != nil {
			return nil, err
		}
	}
	length := int64(binary.LittleEndian.Uint32(tail[:]))
	start := size - int64(len(tail)) - length
	switch {
	case string(head[:]) == encryptedMagic:
		return nil, errEncrypted
	case string(head[:]) != magic:
		return nil, errors.New("this is not a Parquet file, or it was cut short; check its name, or fetch it again")
	case string(tail[4:]) != magic:
		return nil, errors.New("the file was cut short; wait until it is complete, or fetch it again")
	case start < int64(len(head)):
		return nil, damaged("its footer is longer than the file")
	}
	data := make([]byte, length)
	footer := new(metadata)
	if err := readAt(r, data, start); err != nil {
		return nil, err
	}
	if _, err := unmarshal(data, footer); err != nil {
		return nil, damaged("its footer cannot be read")
	}
	if footer.Encryption.Value != nil {
		return nil, errEncrypted
	}
	return footer, nil
}

func readAt(r io.ReaderAt, data []byte, offset int64) error {
	n, err := r.ReadAt(data, offset)
	switch {
	case n == len(data):
		return nil
	case errors.Is(err, io.EOF):
		return errors.New("the file was cut short while it was being read; run again once it is complete")
	}
	return err
}

// unmarshal decodes the structure at the start of data, and returns what follows it.
func unmarshal(data []byte, into any) (rest []byte, err error) {
	defer func() {
		if recover() != nil {
			err = io.ErrUnexpectedEOF // the library trusts some of the lengths in its input
		}
	}()
	r := &boundedReader{source: new(thrift.CompactProtocol).NewReaderFromBytes(data), size: len(data)}
	if err := thrift.NewDecoder(r).Decode(into); err != nil {
		return nil, err
	}
	return data[r.BytesRead():], nil
}

// source renames the interface, which has a method of its own name.
type source = thrift.Reader

// boundedReader keeps the decoder from allocating a list longer than its input,
// and from following nested structures until the stack overflows.
type boundedReader struct {
	source
	size, reads int
}

func (r *boundedReader) ReadList() (thrift.List, error) {
	list, err := r.source.ReadList()
	if int(list.Size) > r.size-r.BytesRead() {
		return list, io.ErrUnexpectedEOF
	}
	return list, r.checkDepth(err)
}

// Discard is how the decoder passes a field that it does not know. Without it, it would lose its place.
func (r *boundedReader) Discard(n int) (int, error) {
	return r.source.(interface{ Discard(int) (int, error) }).Discard(n)
}

func (r *boundedReader) ReadSet() (thrift.Set, error) { return thrift.Set{}, errors.ErrUnsupported }
func (r *boundedReader) ReadMap() (thrift.Map, error) { return thrift.Map{}, errors.ErrUnsupported }

func (r *boundedReader) ReadField() (thrift.Field, error) {
	field, err := r.source.ReadField()
	return field, r.checkDepth(err)
}

func (r *boundedReader) checkDepth(err error) error {
	const interval, maxFrames = 1024, 10 * table.MaxNesting
	r.reads++
	if r.reads%interval == 0 && runtime.Callers(maxFrames, make([]uintptr, 1)) > 0 {
		return table.ErrTooDeep
	}
	return err
}
