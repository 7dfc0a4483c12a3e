package main

import (
	"strings"
	"testing"

	"github.com/spf13/cobra"

	"rendercap/capture/diff"
	"rendercap/cmd/internal/bench/workload"
	"rendercap/internal/testkit"
)

// The last line of an answer is cobra's directive to the shell.
func TestShellsAreOfferedFlagValues(t *testing.T) {
	for line, want := range map[string]string{
		"capture --aa ":                  "none msaa taa :4",
		"view --aa=m":                    "msaa :4",
		"capture --buffers color,id,":    "color,id,hdr color,id,depth color,id,normal color,id,motion color,id,albedo color,id,position :6",
		"capture --frames ":              ":4",
		"capture -o ":                    ":16",
		"bisect -o ":                     ":0",
		"capture --environment s":        "studio :0",
		"check --adapter ./":             ":0",
		"capture --orbit --overwrite Du": ":0",
	} {
		out := rendercap(t, strings.Split(cobra.ShellCompRequestCmd+" "+line, " ")...).exits(0).stdout.String()
		if got := strings.Join(strings.Fields(out), " "); got != want {
			t.Errorf("%q: got %q, want %q", line, got, want)
		}
	}
}

func TestEveryOfferedWordIsAccepted(t *testing.T) {
	for name, words := range flagWords {
		for _, word := range words {
			var err error
			switch name {
			case "preset":
				_, err = diff.Preset(word)
			case "workload":
				_, err = workload.Find(word, nil)
			default:
				err = captureCommand().Flags().Set(name, word)
			}
			testkit.Must(t, err)
		}
	}
}
