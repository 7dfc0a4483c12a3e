package store

import (
	"os"
	"time"
)

// timedFile adds the time of its writes to a total.
type timedFile struct {
	file *os.File
	took *time.Duration
}

func (f timedFile) Write(p []byte) (int, error) {
	defer addSince(f.took, time.Now())
	return f.file.Write(p)
}

func (f timedFile) WriteAt(p []byte, offset int64) (int, error) {
	defer addSince(f.took, time.Now())
	return f.file.WriteAt(p, offset)
}

func addSince(total *time.Duration, began time.Time) { *total += time.Since(began) }

// put is [folder.put] that adds the time spent in the file system to e.writing.
func (e *encoder) put(dir folder, name string, encode func(timedFile) error) error {
	defer addSince(&e.writing, time.Now())
	return dir.put(name, func(file *os.File) error {
		began := time.Now()
		err := encode(timedFile{file, &e.writing})
		e.writing -= time.Since(began)
		return err
	})
}
