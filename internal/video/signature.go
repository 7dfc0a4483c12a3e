package video

import (
	"bytes"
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
	if f.ending == gifComment {
		end -= int64(len(gifTrailer))
	}
	_, err = file.WriteAt([]byte(f.ending), end)
	return err
}
