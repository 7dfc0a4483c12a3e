package diff

import (
	"bufio"
	"cmp"
	"crypto/sha256"
	"embed"
	"encoding/base64"
	"fmt"
	"html"
	"io"
	"maps"
	"slices"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// Case is one comparison of a suite.
type Case struct {
	Name string
	// Status is passed, updated, failed or error. Without one, the page shows the report's verdict.
	Status string
	// Report is nil if nothing was compared, and Message or Error then says why.
	Report         *Report
	Message, Error string
	// Capture is a folder whose images are shown if there is no Report, as for a new case.
	Capture string
	// Accept is the shell command that makes this result the baseline, if one would.
	Accept string
	// Warnings are those of the run, whatever the verdict.
	Warnings []string
}

// WriteHTML writes the report as one page that needs no other file. It reads
// the images of some frames from A and B; the page says which it lacks, and why.
func (r *Report) WriteHTML(w io.Writer) error {
	return writePage(w, pageData{Title: r.A + " and " + r.B}, []Case{{Report: r}}, defaultImageBudget)
}

// WriteSuiteHTML is [Report.WriteHTML] for many cases, which share one budget for images.
func WriteSuiteHTML(w io.Writer, title string, cases []Case) error {
	return writePage(w, pageData{Title: title, Suite: true}, cases, defaultImageBudget)
}

//go:embed page
var pageFiles embed.FS

// pageData is what the page's script reads.
type pageData struct {
	Title string     `json:"title"`
	Suite bool       `json:"suite"`
	Cases []pageCase `json:"cases"`
}

type pageCase struct {
	Name     string   `json:"name"`
	Status   string   `json:"status"`
	Message  string   `json:"message"`
	Accept   string   `json:"accept"`
	Error    string   `json:"error"`
	Warnings []string `json:"warnings"`
	Report   *Report  `json:"report"`
	// Same lists the frames that Report does not.
	Same []int `json:"same"`
	// Shots and Omitted are by frame number.
	Shots   map[int]*shot    `json:"shots"`
	Omitted map[int]omission `json:"omitted"`
}

// omission counts what was cut from a frame's lists.
type omission struct {
	Objects  int `json:"objects"`
	Findings int `json:"findings"`
}

func writePage(w io.Writer, data pageData, cases []Case, budget imageBudget) error {
	style, styleErr := joinPageFiles("style.css")
	script, scriptErr := joinPageFiles("dom.js", "pixels.js", "pictures.js", "paint.js", "readout.js", "viewer.js", "timeline.js", "details.js", "main.js")
	body, bodyErr := joinPageFiles("body.html")
	if err := cmp.Or(styleErr, scriptErr, bodyErr); err != nil {
		return err
	}
	albums := make([]*album, len(cases))
	for i, c := range cases {
		albums[i] = newAlbum(c)
	}
	takeShots(albums, budget)
	for i, c := range cases {
		report, omitted := abridge(c.Report, albums[i].shots)
		data.Cases = append(data.Cases, pageCase{
			Name: c.Name, Status: c.Status, Message: c.Message, Accept: c.Accept, Error: c.Error, Warnings: c.Warnings,
			Report: report, Same: albums[i].same, Shots: albums[i].shots, Omitted: omitted,
		})
	}
	text, err := json.Marshal(data, json.Deterministic(true), jsontext.EscapeForHTML(true), jsontext.AllowInvalidUTF8(true))
	if err != nil {
		return err
	}

	// The policy lets the page run its own script and style, and fetch nothing.
	out := bufio.NewWriter(w)
	fmt.Fprintf(out, `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src %s; script-src %s">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>rendercap: %s</title>
<style>%s</style>
%s<script type="application/json" id="data">%s</script>
`, policyHash(style), policyHash(script), html.EscapeString(data.Title), style, body, text)
	for i, a := range albums {
		for _, frame := range slices.Sorted(maps.Keys(a.shots)) {
			// Outside the JSON, pixels are not parsed until their frame is shown.
			if s := a.shots[frame]; s.packed != nil {
				fmt.Fprintf(out, "<script type=\"text/plain\" id=\"pixels-%d-%d\">%s</script>\n",
					i, frame, base64.StdEncoding.EncodeToString(s.packed))
			}
		}
	}
	fmt.Fprintf(out, "<script type=\"module\">%s</script>\n</html>\n", script)
	return out.Flush()
}

func joinPageFiles(names ...string) ([]byte, error) {
	var all []byte
	for _, name := range names {
		data, err := pageFiles.ReadFile("page/" + name)
		if err != nil {
			return nil, err
		}
		all = append(all, data...)
	}
	return all, nil
}

func policyHash(data []byte) string {
	sum := sha256.Sum256(data)
	return "'sha256-" + base64.StdEncoding.EncodeToString(sum[:]) + "'"
}

// The most objects, and the most findings, that the page lists for a frame.
const (
	rowsWithImages    = 200
	rowsWithoutImages = 20
)

// abridge copies a report, less the tails of long lists, and counts by frame what it left out.
func abridge(r *Report, shots map[int]*shot) (*Report, map[int]omission) {
	if r == nil {
		return nil, nil
	}
	short, omitted := *r, map[int]omission{}
	short.Objects = nil // the frame has them too
	short.Frames = slices.Clone(r.Frames)
	for i := range short.Frames {
		f, rows := &short.Frames[i], rowsWithoutImages
		if shots[f.Frame] != nil {
			rows = rowsWithImages
		}
		if cut := (omission{max(len(f.Objects)-rows, 0) + f.MoreObjects, max(len(f.Findings)-rows, 0)}); cut != (omission{}) {
			omitted[f.Frame] = cut
			f.Objects, f.Findings = f.Objects[:min(len(f.Objects), rows)], f.Findings[:min(len(f.Findings), rows)]
		}
	}
	return &short, omitted
}
