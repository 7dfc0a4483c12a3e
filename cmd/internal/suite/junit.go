package suite

import (
	"encoding/xml"
	"fmt"
	"io"
	"strings"
)

// wholeRun names the pseudo-case that carries a report's problems. No case can
// have this name.
const wholeRun = "(run)"

type junitTotals struct {
	Name     string `xml:"name,attr"`
	Tests    int    `xml:"tests,attr"`
	Failures int    `xml:"failures,attr"`
	Errors   int    `xml:"errors,attr"`
	Time     string `xml:"time,attr"`
}

type junitFile struct {
	XMLName xml.Name `xml:"testsuites"`
	junitTotals
	Suite junitSuite `xml:"testsuite"`
}

type junitSuite struct {
	junitTotals
	Cases []junitCase `xml:"testcase"`
}

type junitCase struct {
	Name     string      `xml:"name,attr"`
	Class    string      `xml:"classname,attr"`
	Time     string      `xml:"time,attr"`
	Failure  *junitFault `xml:"failure"`
	Error    *junitFault `xml:"error"`
	Warnings string      `xml:"system-out,omitempty"`
}

type junitFault struct {
	Message string `xml:"message,attr"`
	Text    string `xml:",chardata"`
}

// results returns the cases, led by one that stands for the problems, if there
// are any: a reader that knows only cases must not see a failed run as passed.
func (r *Report) results() []Result {
	if len(r.Problems) == 0 {
		return r.Cases
	}
	return append([]Result{{Name: wholeRun, Status: Errored, Message: strings.Join(r.Problems, "; ")}}, r.Cases...)
}

func (r *Report) writeJUnit(w io.Writer) error {
	suite, seconds := junitSuite{junitTotals: junitTotals{Name: r.title()}}, 0.0
	for _, c := range r.results() {
		var text strings.Builder
		if c.Diff == nil {
			text.WriteString(c.Message)
		} else if err := c.Diff.WriteText(&text); err != nil {
			return err
		}
		entry := junitCase{Name: c.Name, Class: r.Suite, Time: fmt.Sprintf("%.3f", c.Seconds)}
		for _, warning := range c.Warnings {
			entry.Warnings += "warning: " + warning + "\n"
		}
		switch detail := (&junitFault{c.Message, text.String()}); {
		case c.Status == Failed:
			entry.Failure = detail
			suite.Failures++
		case !c.good():
			entry.Error = detail
			suite.Errors++
		}
		suite.Cases, seconds = append(suite.Cases, entry), seconds+c.Seconds
	}
	suite.Tests, suite.Time = len(suite.Cases), fmt.Sprintf("%.3f", seconds)
	text, err := xml.MarshalIndent(junitFile{junitTotals: suite.junitTotals, Suite: suite}, "", "  ")
	if err != nil {
		return err
	}
	_, err = fmt.Fprintf(w, "%s%s\n", xml.Header, text)
	return err
}
