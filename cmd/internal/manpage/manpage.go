// Package manpage sets a command's help as a man page. Cobra's own generator
// reads help as Markdown, and drops the names of the flags' values.
package manpage

import (
	"fmt"
	"regexp"
	"strings"
	"time"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
)

// mark is each page's first line. tools/dist.sh knows the pages to remove by it.
const mark = `.\" Made by rendercap from its commands.`

// Section is a part of a page that help does not have.
type Section struct {
	Title string
	Items []Item
}

// Item is a term and its meaning, both in plain text.
type Item struct{ Term, Meaning string }

// Name returns the name of a command's page, such as rendercap-capture.
func Name(cmd *cobra.Command) string { return strings.ReplaceAll(cmd.CommandPath(), " ", "-") }

// Commands returns cmd and every command below it that help lists.
func Commands(cmd *cobra.Command) []*cobra.Command {
	all := []*cobra.Command{cmd}
	for _, child := range children(cmd) {
		all = append(all, Commands(child)...)
	}
	return all
}

func children(cmd *cobra.Command) (listed []*cobra.Command) {
	for _, child := range cmd.Commands() {
		if child.IsAvailableCommand() {
			listed = append(listed, child)
		}
	}
	return listed
}

// Page returns the roff source of a command's page in section 1.
func Page(cmd *cobra.Command, date time.Time, more ...Section) []byte {
	cmd.InitDefaultHelpFlag()
	var p page
	root := cmd.Root()
	p.line("%s", mark)
	p.line(`.TH "%s" 1 %s "%s" "User Commands"`, escape(strings.ToUpper(Name(cmd))), date.UTC().Format(time.DateOnly), root.Name())
	// A flag or a path that is hyphenated cannot be searched for or copied.
	p.line(".nh\n.ad l")
	p.line(".SH NAME\n%s \\- %s", escape(Name(cmd)), escape(cmd.Short))

	usage := strings.TrimPrefix(cmd.UseLine(), cmd.CommandPath())
	if cmd.HasAvailableSubCommands() {
		usage = " COMMAND" + usage
	}
	// Whatever follows a -- is not ours.
	if rest, ok := strings.CutSuffix(usage, " [flags]"); ok && strings.Contains(rest, " -- ") {
		usage = " [flags]" + rest
	}
	p.line(".SH SYNOPSIS\n\\fB%s\\fR%s", escape(cmd.CommandPath()), escape(usage))

	p.line(".SH DESCRIPTION")
	if cmd.Long == "" {
		p.text(cmd.Short + ".")
	} else {
		p.text(cmd.Long)
	}
	commands := Section{Title: "COMMANDS"}
	for _, child := range children(cmd) {
		commands.Items = append(commands.Items, Item{child.Name(), child.Short})
	}
	p.section(commands)
	p.section(options(cmd))
	p.examples(cmd.Example)
	for _, s := range more {
		p.section(s)
	}

	related := children(cmd)
	if cmd.HasParent() {
		related = append([]*cobra.Command{cmd.Parent()}, related...)
	}
	var references []string
	for _, other := range related {
		references = append(references, fmt.Sprintf(`\fB%s\fR(1)`, escape(Name(other))))
	}
	p.line(".SH SEE ALSO\n%s", strings.Join(references, ",\n"))
	return []byte(p.String())
}

// gap parts the two columns of a line of help.
var gap = regexp.MustCompile(` {3,}`)

// options lists each flag as help words it, with its value's name and its default.
func options(cmd *cobra.Command) Section {
	s := Section{Title: "OPTIONS"}
	cmd.Flags().VisitAll(func(flag *pflag.Flag) {
		var alone pflag.FlagSet
		alone.AddFlag(flag)
		if columns := gap.Split(strings.TrimSpace(alone.FlagUsages()), 2); len(columns) == 2 {
			s.Items = append(s.Items, Item{columns[0], columns[1]})
		}
	})
	return s
}

type page struct{ strings.Builder }

func (p *page) line(format string, args ...any) { fmt.Fprintf(p, format+"\n", args...) }

func (p *page) section(s Section) {
	if len(s.Items) == 0 {
		return
	}
	p.line(".SH %s", s.Title)
	for _, item := range s.Items {
		p.line(".TP\n\\fB%s\\fR\n%s", escape(item.Term), escape(item.Meaning))
	}
}

// text sets paragraphs. Cobra's own help has indented commands and Markdown's headings.
func (p *page) text(text string) {
	for i, paragraph := range strings.Split(strings.Trim(text, "\n"), "\n\n") {
		if strings.HasPrefix(paragraph, "\t") {
			p.line(".IP\n%s", strings.ReplaceAll(escape(strings.ReplaceAll(paragraph, "\t", "")), "\n", "\n.br\n"))
			continue
		}
		if i > 0 {
			p.line(".PP")
		}
		p.line("%s", escape(strings.TrimLeft(paragraph, "# ")))
	}
}

// examples sets one command for each line, with its comment below it. A long one wraps.
func (p *page) examples(text string) {
	if text == "" {
		return
	}
	p.line(".SH EXAMPLES")
	for line := range strings.Lines(text) {
		columns := gap.Split(strings.TrimSpace(line), 2)
		p.line(".TP\n\\fB%s\\fR", escape(columns[0]))
		if len(columns) == 2 {
			p.line("%s", escape(columns[1]))
		}
	}
}

// escaper keeps the characters that roff would obey, or turn into typographic ones.
var escaper = strings.NewReplacer(`\`, `\e`, "-", `\-`, "'", `\(aq`, "`", `\(ga`, `"`, `\(dq`, "^", `\(ha`, "~", `\(ti`)

// request matches a full stop that roff would take for the start of a request.
var request = regexp.MustCompile(`(?m)^\.`)

func escape(text string) string { return request.ReplaceAllLiteralString(escaper.Replace(text), `\&.`) }
