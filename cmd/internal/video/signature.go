package video

import (
	"bytes"
	"encoding/binary"
	"errors"
	"io"
	"os"

	"rendercap/internal/outfile"
)

// signature ends each video, in a part that players skip. Metadata would not
// do: ffmpeg copies that into a user's edit of the video.
const signature = "made by rendercap"

// The signature as each container carries it, after its length.
const (
	freeBox     = "\x00\x00\x00\x19free" + signature
	voidElement = "\xec\x91" + signature
	gifComment  = "\x21\xfe\x11" + signature + "\x00" + gifTrailer
	gifTrailer  = ";"
)

// Kind is that of the files that [Encode] makes.
var Kind = outfile.Kind{Name: "a video signed by rendercap", Is: func(r *io.SectionReader) bool {
	n := int64(len(freeBox)) // the longest
	return r.Size() > n && bytes.Contains(outfile.Head(io.NewSectionReader(r, r.Size()-n, n), n), []byte(signature))
}}

// sign ends the file that ffmpeg has written.
func (f format) sign(file *os.File) error {
	info, err := file.Stat()
	if err != nil {
		return err
	}
	end := info.Size()
	switch f.ending {
	case gifComment:
		end -= int64(len(gifTrailer))
	case voidElement:
		if err := growSegment(file, len(voidElement)); err != nil {
			return err
		}
	}
	_, err = file.WriteAt([]byte(f.ending), end)
	return err
}

// growSegment adds n bytes to the size of the element that holds all of a Matroska file but its header.
func growSegment(file *os.File, n int) error {
	const start = "\x18\x53\x80\x67\x01" // its id, and the first byte of a size that takes eight
	head := outfile.Head(io.NewSectionReader(file, 0, 256), 256)
	at := bytes.Index(head, []byte(start)) + len(start) - 1
	if at < len(start)-1 || at+8 > len(head) {
		return errors.New("ffmpeg wrote no Matroska segment")
	}
	_, err := file.WriteAt(binary.BigEndian.AppendUint64(nil, binary.BigEndian.Uint64(head[at:])+uint64(n)), int64(at))
	return err
}
