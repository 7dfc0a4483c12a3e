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
	"slices"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// Case is one comparison of a suite.
type Case struct {
	Name string
	// Report is nil if the case could not run, and Error then says why.
	Report *Report
	Error  string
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
	Error    string   `json:"error"`
	Warnings []string `json:"warnings"`
	Report   *Report  `json:"report"`
	// Shots and Omitted are by frame number. Omitted counts the objects and findings cut from Report.
	Shots   map[int]*shot `json:"shots"`
	Omitted map[int]int   `json:"omitted"`
}

func writePage(w io.Writer, data pageData, cases []Case, budget imageBudget) error {
	style, styleErr := joinPageFiles("style.css")
	script, scriptErr := joinPageFiles("dom.js", "pixels.js", "paint.js", "viewer.js", "timeline.js", "details.js", "main.js")
	body, bodyErr := joinPageFiles("body.html")
	if err := cmp.Or(styleErr, scriptErr, bodyErr); err != nil {
		return err
	}
	shots := takeShots(cases, budget)
	for i, c := range cases {
		report, omitted := abridge(c.Report, shots[i])
		data.Cases = append(data.Cases, pageCase{c.Name, c.Error, c.Warnings, report, shots[i], omitted})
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
	for i, c := range cases {
		if c.Report == nil {
			continue
		}
		for _, f := range c.Report.Frames {
			// Outside the JSON, pixels are not parsed until their frame is shown.
			if s := shots[i][f.Frame]; s != nil && s.packed != nil {
				fmt.Fprintf(out, "<script type=\"text/plain\" id=\"pixels-%d-%d\">%s</script>\n",
					i, f.Frame, base64.StdEncoding.EncodeToString(s.packed))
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
func abridge(r *Report, shots map[int]*shot) (*Report, map[int]int) {
	if r == nil {
		return nil, nil
	}
	short, omitted := *r, map[int]int{}
	short.Objects = nil // the frame has them too
	short.Frames = slices.Clone(r.Frames)
	for i := range short.Frames {
		f, rows := &short.Frames[i], rowsWithoutImages
		if shots[f.Frame] != nil {
			rows = rowsWithImages
		}
		if n := max(len(f.Objects)-rows, 0) + max(len(f.Findings)-rows, 0); n > 0 {
			omitted[f.Frame] = n
			f.Objects, f.Findings = f.Objects[:min(len(f.Objects), rows)], f.Findings[:min(len(f.Findings), rows)]
		}
	}
	return &short, omitted
}
