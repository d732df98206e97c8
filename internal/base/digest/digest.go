// Package digest derives ids from content. Stored data depends on its output, so that must never change.
package digest

import (
	"crypto/sha256"
	"encoding/binary"
	"encoding/hex"
)

// Of returns 32 hexadecimal digits that identify the parts and where each ends.
func Of(parts ...string) string {
	var framed []byte
	for _, part := range parts {
		framed = append(binary.AppendUvarint(framed, uint64(len(part))), part...)
	}
	sum := sha256.Sum256(framed)
	return hex.EncodeToString(sum[:16])
}

// Short is the first half of Of, for ids that people read.
func Short(parts ...string) string { return Of(parts...)[:16] }
