package job

import (
	"bufio"
	"io"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"rendercap/capture/enginenative"
	"rendercap/capture/layout"
	"rendercap/cmd/internal/video"
	"rendercap/internal/assetfs"
	"rendercap/internal/jsonx"
	"rendercap/internal/outfile"
)

// CheckOutputs holds the folder, the recording and the video to the rule of [outfile].
// Inputs are the files that the run reads, beside those that the settings name,
// and sources the folders in which a peer may name any.
func (o Options) CheckOutputs(inputs []string, sources ...string) error {
	return outfile.Plan{
		Files: []outfile.File{
			{Flag: "--record", Path: o.Record, Kind: recordingKind},
			{Flag: "--video", Path: o.Video, Kind: video.Kind, MakesFolders: true},
		},
		// A resumed run leaves another's file alone, or checkVideo refuses it.
		Overwrite: o.Overwrite || o.Resume,
		Parts:     CaptureParts(o.Dir), Sources: sources,
		Inputs: func() []string { return o.Settings.Reads(inputs...) },
	}.Check()
}

// CaptureParts returns the files and folders that belong to a capture in dir; none if dir is empty.
func CaptureParts(dir string) (parts []string) {
	if dir == "" {
		return nil
	}
	for _, name := range []string{layout.RunPath, layout.DeltasPath, layout.FramesDir, enginenative.Dir, layout.BundleDir} {
		parts = append(parts, dir+"/"+name) // Join would drop a ".." that follows a link
	}
	return parts
}

// Reads lists the files that a run of these inputs may read under s: the inputs,
// the files that they name, and those that the flags name.
func (s Settings) Reads(inputs ...string) []string {
	var files []string
	_ = s.MapFiles(func(path string) (string, error) {
		files = append(files, path)
		return path, nil
	})
	for _, path := range inputs {
		files = slices.Concat(files, []string{path}, namedBy(path), bundleFiles(path))
	}
	return files
}

func isModel(path string) bool {
	ext := strings.ToLower(filepath.Ext(path))
	return ext == ".gltf" || ext == ".glb"
}

// namedBy lists the files that a model or a scenario names, and those that a
// scenario's models name. It loads none, so a delta that the run would not
// reach or could not decode counts too. What it cannot read, the run will report.
func namedBy(path string) []string {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
		return nil
	}
	file, err := os.Open(path)
	if err != nil {
		return nil
	}
	defer file.Close()
	model, keys := isModel(path), []string{"file", "image"}
	if model {
		keys = []string{"uri"}
	}
	var files []string
	for name := range stringsAt(file, keys) {
		if model {
			name, _ = url.PathUnescape(name) // empty if it cannot be a file's
		}
		named, err := assetfs.New(filepath.Dir(path), "").Path(name)
		if err != nil {
			continue
		}
		if files = append(files, named); !model && isModel(named) {
			files = append(files, namedBy(named)...)
		}
	}
	slices.Sort(files)
	return files
}

// stringsAt returns the strings that have one of those keys, in a stream of JSON
// or in a GLB file, as far as its syntax is sound.
func stringsAt(file io.Reader, keys []string) map[string]bool {
	const glbHeaders = 20 // bytes before the JSON: the file's header and the first chunk's
	r := bufio.NewReader(file)
	head, _ := r.Peek(glbHeaders) // a shorter file gives what it has
	skip := len(head) - len(jsonx.TrimBOM(head))
	if strings.HasPrefix(string(head), "glTF") {
		skip = len(head)
	}
	_, _ = r.Discard(skip) // they are buffered
	dec, found := jsontext.NewDecoder(r, jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true)), map[string]bool{}
	for wanted := false; ; {
		token, err := dec.ReadToken()
		if err != nil {
			return found
		}
		if wanted && token.Kind() == '"' {
			found[token.String()] = true
		}
		within, n := dec.StackIndex(dec.StackDepth())
		wanted = within == '{' && n%2 == 1 && token.Kind() == '"' && slices.Contains(keys, token.String())
	}
}
