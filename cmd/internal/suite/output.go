package suite

import (
	"bytes"
	"cmp"
	"encoding/xml"
	"errors"
	"fmt"
	"html"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"rendercap/adapter"
	"rendercap/capture/diff"
	"rendercap/capture/layout"
	"rendercap/internal/assetfs"
	"rendercap/internal/jsonx"
	"rendercap/internal/outfile"
	"rendercap/internal/platform"
)

// HTMLFile names the page in a folder of results.
const HTMLFile = "report.html"

// The other names in a folder of results.
const (
	jsonFile  = "report.json"
	junitName = "junit.xml"
	casesDir  = "cases"
	// The two captures in a case's folder.
	baselineDir = "baseline"
	actualDir   = "actual"
	// asideDir is where a capture is made while actualDir holds the user's files.
	asideDir = actualDir + layout.Partial
)

// output is a locked folder of results.
type output struct {
	dir   string
	close func() // unlocks it
	// allowOutside lets the page show images that lie outside their captures.
	allowOutside bool
	accept       func(Result) string
}

// claim takes a folder and deletes the results that it holds, and nothing else.
// Until save is called, its report says that the run did not finish.
func (s *Suite) claim(dir string, report Report, inputs ...string) (*output, error) {
	for _, input := range append([]string{s.baselines}, inputs...) {
		inside, err := assetfs.Within(input, filepath.Join(dir, casesDir))
		same, sameErr := assetfs.Within(dir, input)
		if err := cmp.Or(err, sameErr); err != nil {
			return nil, err
		}
		if inside || same {
			return nil, fmt.Errorf("the results in %s would overlap %s; choose another folder with -o", dir, input)
		}
	}
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return nil, cannotWrite(err)
	}
	unlock, err := platform.Lock(dir) // a file system without locks is no reason to stop
	o := &output{dir: dir, close: unlock, allowOutside: s.AllowOutside, accept: s.AcceptCommand}
	report.problem("the run did not finish")
	report.conclude()
	if errors.Is(err, platform.ErrLocked) {
		err = fmt.Errorf("%s: %w", dir, err)
	} else if err = o.clear(s.cases); err == nil {
		err = o.put(jsonFile, report.WriteJSON)
	}
	if err != nil {
		o.close()
		return nil, err
	}
	return o, nil
}

// casePath returns a case's folder, or one of the captures in it.
func casePath(dir, name, side string) string { return filepath.Join(dir, casesDir, name, side) }

// save writes the reports. JSON goes last, so a finished one vouches for the rest.
func (o *output) save(r *Report) error {
	r.conclude()
	if err := cmp.Or(o.put(junitName, r.writeJUnit), o.put(HTMLFile, func(w io.Writer) error { return o.writeHTML(w, r) })); err != nil {
		return err
	}
	return o.put(jsonFile, r.WriteJSON)
}

func (o *output) writeHTML(w io.Writer, r *Report) error {
	var cases []diff.Case
	for _, c := range r.results() {
		page := diff.Case{Name: c.Name, Status: string(c.Status), Message: c.Message, Warnings: c.Warnings, Accept: o.accept(c)}
		switch {
		case c.Diff != nil && c.Diff.Verdict == diff.Identical: // its captures are not kept
			page.Report = new(*c.Diff)
			page.Report.A, page.Report.B = "", ""
		case c.Diff != nil:
			page.Report = new(*c.Diff)
			page.Report.AllowOutside = o.allowOutside // a shard's report cannot grant it
			page.Report.A, page.Report.B = casePath(o.dir, c.Name, baselineDir), casePath(o.dir, c.Name, actualDir)
		case c.Status == Errored:
			page.Message, page.Error = "", c.Message
		default:
			page.Capture = casePath(o.dir, c.Name, actualDir)
		}
		cases = append(cases, page)
	}
	return diff.WriteSuiteHTML(w, r.title(), cases)
}

// put makes a file appear whole, or not at all.
func (o *output) put(name string, write func(io.Writer) error) error {
	return cannotWrite(outfile.Write(filepath.Join(o.dir, name), write))
}

// cannotWrite marks an error, unless it is nil, as the environment's.
func cannotWrite(err error) error {
	if err == nil {
		return nil
	}
	return adapter.Environmentf("cannot write: %w", err)
}

func readReport(dir string) (*Report, error) {
	path := filepath.Join(dir, jsonFile)
	data, err := assetfs.ReadFile(path, dir)
	if err != nil && assetfs.Escapes(path, dir) {
		return nil, fmt.Errorf("%s: a link leads out of the results", path)
	} else if err != nil {
		return nil, err
	}
	r := new(Report)
	if err := jsonx.Unmarshal(data, r); err != nil {
		return nil, jsonx.In(path, err)
	}
	if r.Version != formatVersion {
		return nil, fmt.Errorf("%s: not a suite's report of version %d", path, formatVersion)
	}
	return r, nil
}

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
	return bytes.Contains(outfile.Head(f, int64(lead+len(mark))), []byte(mark))
}
