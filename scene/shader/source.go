package shader

import (
	"errors"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"

	"rendercap/internal/limit"
)

var (
	sourceBytes = limit.Limit{Name: "bytes of a shader with its includes", Max: 1 << 20}
	includes    = limit.Limit{Name: "includes in a shader", Max: 256}
)

var (
	lineEnds  = strings.NewReplacer("\r\n", "\n", "\r", "\n", "\ufeff", "")
	comment   = regexp.MustCompile(`//.*|(?s:/\*.*?\*/)`)
	directive = regexp.MustCompile(`#[\s\v]*(include|version)\b`)
	include   = regexp.MustCompile(`^\s*#\s*include\s*"([^"]+)"\s*$`)
	// unquotable would end or break the name in a #line.
	unquotable = regexp.MustCompile(`["\\\x00-\x1f]|/\*|//|#`)
)

// lines splits a text, with its continued lines joined and its comments taken out.
// Each line keeps its number, and no directive is left in disguise.
func lines(text string) []string {
	list := strings.Split(lineEnds.Replace(strings.ToValidUTF8(text, "?")), "\n")
	for i := len(list) - 2; i >= 0; i-- {
		if head, ok := strings.CutSuffix(list[i], `\`); ok {
			list[i], list[i+1] = head+list[i+1], ""
		}
	}
	list = strings.Split(comment.ReplaceAllStringFunc(strings.Join(list, "\n"), func(c string) string {
		return " " + strings.Repeat("\n", strings.Count(c, "\n"))
	}), "\n")
	for i := range list {
		list[i] = strings.TrimRight(list[i], " \t\\")
	}
	return list
}

func lineMark(line int, name string) string {
	return fmt.Sprintf("#line %d \"%s\"\n", line, unquotable.ReplaceAllString(name, "_"))
}

// expander writes a shader out with its includes, so that the compiler reads no file.
type expander struct {
	read func(rel string) ([]byte, error)
	out  strings.Builder
	seen []string // each file is included once
}

// expand adds the text of the file at rel.
func (e *expander) expand(rel, text string) error {
	e.seen = append(e.seen, path.Clean(rel))
	for i, line := range lines(text) {
		var err error
		switch found, named := directive.FindStringSubmatch(line), include.FindStringSubmatch(line); {
		case found == nil:
			e.out.WriteString(line + "\n")
			err = sourceBytes.Check(e.out.Len())
		case found[1] == "version": // an editor wants one; the host has its own
			e.out.WriteString("\n")
		case named == nil:
			err = errors.New(`want #include "FILE", on a line of its own`)
		default:
			err = e.include(rel, strings.ReplaceAll(named[1], `\`, "/"))
			e.out.WriteString(lineMark(i+2, path.Base(rel)))
		}
		if err != nil {
			return fmt.Errorf("%s:%d: %w", rel, i+1, err)
		}
	}
	return nil
}

func (e *expander) include(from, name string) error {
	if !path.IsAbs(name) { // the reader refuses one that is
		name = path.Join(path.Dir(from), name)
	}
	if slices.Contains(e.seen, name) {
		return nil
	}
	if err := includes.Check(len(e.seen)); err != nil {
		return err
	}
	data, err := e.read(name)
	if err != nil {
		return err
	}
	e.out.WriteString(lineMark(1, path.Base(name)))
	return e.expand(name, string(data))
}
