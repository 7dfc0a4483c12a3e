package assetfs

import (
	"bytes"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"regexp"
	"sync"
)

// Store holds files by the hash of their content. It may come from anyone: a name
// is only ever a key, and content that does not have its hash is refused.
type Store struct {
	// Hashes has the [Hash] of each file, by its name as an [Entry].
	Hashes map[string]string
	// Fetch returns what is stored under a hash.
	Fetch func(hash string) ([]byte, error)
}

// Hash returns the SHA-256 of data, in hex.
func Hash(data []byte) string { return fmt.Sprintf("%x", sha256.Sum256(data)) }

// IsHash reports whether text has the form of a [Hash].
var IsHash = regexp.MustCompile(`^[0-9a-f]{64}$`).MatchString

// Read returns the file of that name. The error does not name it.
func (s *Store) Read(name string) ([]byte, error) {
	hash, ok := s.Hashes[name]
	switch {
	case !ok:
		return nil, fmt.Errorf("it is not among the stored files: %w", fs.ErrNotExist)
	case !IsHash(hash):
		return nil, errors.New("its hash is not a SHA-256")
	}
	data, err := s.Fetch(hash)
	if err != nil || Hash(data) == hash {
		return data, err
	}
	// Git may have changed the line ends of a text file, either way.
	unix := bytes.ReplaceAll(data, []byte("\r\n"), []byte("\n"))
	for _, text := range [][]byte{unix, bytes.ReplaceAll(unix, []byte("\n"), []byte("\r\n"))} {
		if Hash(text) == hash {
			return text, nil
		}
	}
	return nil, fmt.Errorf("its stored copy %s is cut short, damaged or altered", hash)
}

// Origin is the encoded content that assets were made from, so that it can be stored in their place.
type Origin struct {
	// Model is the name of the model among Files; empty if the one file is an image.
	Model string
	// Variant is the one that the model was loaded in.
	Variant string
	// Files has the content of each file, by its name as an [Entry].
	Files map[string][]byte

	mu sync.Mutex
}

// Traced returns e with a new Origin if its Reads ask for those, and else with none.
func (e Entry) Traced() Entry {
	if e.Origin = nil; e.Reads != nil && e.Reads.KeepOrigins {
		e.Origin = &Origin{Files: map[string][]byte{}}
	}
	return e
}

func (o *Origin) keep(name string, data []byte) {
	if o == nil {
		return
	}
	o.mu.Lock()
	defer o.mu.Unlock()
	o.Files[name] = data
}

// ImageOrigin returns the origin of an asset that was decoded from the entry's
// content, or nil unless its Reads ask for those.
func (e Entry) ImageOrigin(data []byte) *Origin {
	o := e.Traced().Origin
	o.keep(e.Name, data)
	return o
}
