package store

import (
	"os"
	"testing"
	"time"

	"rendercap/capture/layout"
	"rendercap/internal/testkit"
)

func TestEncodingIsNotCountedAsWriting(t *testing.T) {
	root, err := os.OpenRoot(t.TempDir())
	testkit.Must(t, err)
	defer root.Close()
	const encoding = 2 * time.Millisecond
	var e encoder
	began := time.Now()
	_, err = e.put(folder{layout.Folder{Root: root}}, "file", func(f timedFile) (layout.Checksum, error) {
		time.Sleep(encoding)
		_, err := f.Write([]byte("pixels"))
		return layout.NewChecksum(), err
	})
	testkit.Must(t, err)
	if all := time.Since(began); e.writing <= 0 || e.writing > all-encoding {
		t.Errorf("writing took %v of %v, of which %v was encoding", e.writing, all, encoding)
	}
}
