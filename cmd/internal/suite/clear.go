package suite

import (
	"bytes"
	"encoding/xml"
	"fmt"
	"html"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"rendercap/capture/layout"
	"rendercap/internal/assetfs"
)

// clear deletes the pages of an earlier run, and the captures of its cases and of
// these. If something else stands in the place of one, it deletes nothing.
func (o *output) clear(cases []testCase) error {
	earlier, err := readReport(o.dir)
	if err != nil {
		for _, name := range []string{HTMLFile, junitName, casesDir, jsonFile} {
			if path := filepath.Join(o.dir, name); exists(path) {
				return notOurs(path)
			}
		}
		return nil
	}
	var names, pages, captures []string
	for _, c := range cases {
		names = append(names, c.name)
	}
	for _, c := range earlier.Cases {
		if caseName.MatchString(c.Name) {
			names = append(names, c.Name)
		}
	}
	slices.Sort(names)
	folders := []string{filepath.Join(o.dir, casesDir)} // each after its parent
	for _, name := range slices.Compact(names) {
		folders = append(folders, casePath(o.dir, name, ""))
		for _, side := range []string{baselineDir, actualDir, asideDir} {
			captures = append(captures, casePath(o.dir, name, side))
		}
	}

	for name, mark := range earlier.marks() {
		if path := filepath.Join(o.dir, name); bears(path, mark) {
			pages = append(pages, path)
		} else if exists(path) {
			return notOurs(path)
		}
	}
	for _, dir := range slices.Concat(folders, captures) {
		if info, err := os.Lstat(dir); err == nil && !info.IsDir() {
			return notOurs(dir)
		}
	}
	if i := slices.IndexFunc(captures, holdsForeign); i >= 0 {
		return notOurs(captures[i])
	}

	for _, path := range pages {
		if err := os.Remove(path); err != nil {
			return cannotWrite(err)
		}
	}
	for _, dir := range captures {
		if err := removeCapture(dir); err != nil {
			return cannotWrite(err)
		}
	}
	for _, dir := range slices.Backward(folders) {
		removeIfEmpty(dir)
	}
	return nil
}

func notOurs(path string) error {
	return fmt.Errorf("%s is not from an earlier run of a suite; move it away, or choose another folder with -o", path)
}

// holdsForeign reports whether dir has files that are named as a capture's, but are not.
func holdsForeign(dir string) bool {
	c, err := listCapture(dir, false)
	finished := func(name string) bool { return !strings.HasSuffix(name, layout.Partial) }
	return err == nil && slices.ContainsFunc(c.files, finished) && !layout.IsCapture(dir)
}

// marks returns, by file name, text that stands near the start of each page of this report.
func (r *Report) marks() map[string]string {
	var title strings.Builder
	_ = xml.EscapeText(&title, []byte(r.title())) // a Builder does not fail
	return map[string]string{
		HTMLFile:  "<title>rendercap: " + html.EscapeString(r.title()) + "</title>",
		junitName: xml.Header + `<testsuites name="` + title.String() + `" tests="`,
	}
}

// bears reports whether a regular file has the mark near its start.
func bears(path, mark string) bool {
	const lead = 1024 // bytes
	f, err := assetfs.Open(path, filepath.Dir(path))
	if err != nil {
		return false
	}
	defer f.Close()
	head, err := io.ReadAll(io.LimitReader(f, int64(lead+len(mark))))
	return err == nil && bytes.Contains(head, []byte(mark))
}
