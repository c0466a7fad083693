package store

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"slices"

	"github.com/tieout-dev/tieout/jobs/store/frame"
)

// bodyInParts writes the JSON of a body a part at a time.
type bodyInParts func(write func(part []byte)) error

// LongBody returns a body that is stored as the list itself would be, and never has all its JSON in memory.
// complete is given each part of it first.
func LongBody[T any](list []T, complete func([]T) []T) any {
	const itemsInPart = 2048
	if len(list) <= itemsInPart {
		return complete(list)
	}
	return bodyInParts(func(write func([]byte)) error {
		before := byte('[')
		for items := range slices.Chunk(list, itemsInPart) {
			text, err := json.Marshal(complete(items))
			if err != nil {
				return err
			}
			text[0] = before
			write(text[:len(text)-1])
			before = ','
		}
		write([]byte("]"))
		return nil
	})
}

// packBody returns the digest of a body's JSON, and that compressed. Frames that follow each other unpack as one.
func packBody(body any) (digest string, packed []byte, err error) {
	parts, long := body.(bodyInParts)
	if !long {
		parts = func(write func([]byte)) error {
			text, err := json.Marshal(body)
			write(text)
			return err
		}
	}
	hash := sha256.New()
	err = parts(func(part []byte) {
		hash.Write(part)
		packed = frame.Append(packed, part)
	})
	return hex.EncodeToString(hash.Sum(nil)), packed, err
}
