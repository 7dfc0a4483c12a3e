package layout

import (
	"bytes"
	"errors"
	"fmt"
	"hash"
	"hash/crc32"
	"io"
	"path"

	"rendercap/internal/jsonx"
)

// Checksum is a running CRC-32C. It tells damage, not forgery, and unlike a
// SHA-256 costs next to nothing beside encoding the file.
type Checksum struct{ hash.Hash32 }

// NewChecksum returns the checksum of no bytes.
func NewChecksum() Checksum { return Checksum{crc32.New(crc32.MakeTable(crc32.Castagnoli))} }

// String returns 8 hex digits.
func (c Checksum) String() string { return fmt.Sprintf("%08x", c.Sum32()) }

// End adds the last bytes, and returns the checksum.
func (c Checksum) End(data []byte) string {
	_, _ = c.Write(data) // never fails
	return c.String()
}

// ChecksumOf returns the checksum of some bytes.
func ChecksumOf(data []byte) string { return NewChecksum().End(data) }

// NewSeal begins the seal of pixels with this hash and size. The file is then written
// to it. A seal ties an image's file to what its record says of the pixels, so that a
// reader can tell that neither has changed without decoding the file.
func NewSeal(sha256 string, width, height int) Checksum {
	c := NewChecksum()
	_, _ = fmt.Fprintf(c, "%s %d %d\n", sha256, width, height) // never fails
	return c
}

// FileChecksum returns the checksum of the content of the file of that name. JSON
// counts as compact values, one to a line, so that a checkout with other line
// ends, or an editor's byte order mark, is no damage.
func FileChecksum(name string, content io.Reader) (string, error) {
	c := NewChecksum()
	if ext := path.Ext(name); ext != ".json" && ext != ".jsonl" {
		_, err := io.Copy(c, content)
		return c.String(), err
	}
	for dec := jsonx.NewDecoder(content); ; {
		value, err := dec.ReadValue()
		if errors.Is(err, io.EOF) {
			return c.String(), nil
		} else if err != nil {
			return "", err
		}
		value = value.Clone()
		if err := value.Compact(); err != nil {
			return "", err
		}
		_, _ = c.Write(append(value, '\n')) // never fails
	}
}

// Intact reports whether a file is there, and has this checksum.
func (f Folder) Intact(name, checksum string) bool {
	file, err := f.OpenRegular(name)
	if err != nil {
		return false
	}
	defer file.Close()
	got, err := FileChecksum(name, file)
	return err == nil && got == checksum
}

// RecordChecksum returns the checksum of a record's text up to its diagnostics,
// which come last and hold that checksum.
func RecordChecksum(record []byte) string { return NewChecksum().EndRecord(record) }

// EndRecord is [RecordChecksum] for a record whose start has been written to c.
// The diagnostics must be in rest.
func (c Checksum) EndRecord(rest []byte) string {
	return c.End(rest[:max(0, bytes.LastIndex(rest, []byte(`,"diagnostics":`)))])
}
