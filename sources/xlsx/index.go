package xlsx

import (
	"bytes"
	"strconv"
)

// index reads a small whole number, or returns -1.
func index(digits []byte) int {
	if len(digits) == 0 || len(digits) > 9 {
		return paddedIndex(digits)
	}
	n := 0
	for _, c := range digits {
		if c-'0' > 9 {
			return paddedIndex(digits)
		}
		n = n*10 + int(c-'0')
	}
	return n
}

func paddedIndex(digits []byte) int {
	n, err := strconv.ParseInt(string(bytes.TrimSpace(digits)), 10, 32)
	if err != nil || n < 0 {
		return -1
	}
	return int(n)
}
