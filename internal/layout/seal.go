package layout

import (
	"encoding/hex"
	"fmt"
	"hash"
	"hash/crc32"
)

var castagnoli = crc32.MakeTable(crc32.Castagnoli)

// Seal ties an image's file to what its record says of the pixels, so that a
// reader can tell that neither has changed without decoding the file.
type Seal struct{ hash.Hash32 }

// NewSeal begins the seal of pixels with this hash and size. The file is then written to it.
func NewSeal(sha256 string, width, height int) Seal {
	s := Seal{crc32.New(castagnoli)}
	_, _ = fmt.Fprintf(s, "%s %d %d\n", sha256, width, height) // a hash never fails
	return s
}

// String returns the seal as a record has it.
func (s Seal) String() string { return hex.EncodeToString(s.Sum(nil)) }
