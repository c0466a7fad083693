package signature

import (
	"crypto/sha256"
	"encoding/hex"
	"io"
)

// Digest names some contents by their SHA-256, as approvals, the log and evidence packs write it.
func Digest(contents []byte) string {
	sum := sha256.Sum256(contents)
	return hex.EncodeToString(sum[:])
}

// DigestFrom is Digest for contents that need not be in memory.
func DigestFrom(contents io.Reader) (string, error) {
	hash := sha256.New()
	_, err := io.Copy(hash, contents)
	return hex.EncodeToString(hash.Sum(nil)), err
}
