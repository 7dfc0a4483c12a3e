package main

import (
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"rendercap/cmd/internal/bench/workload"
	"rendercap/cmd/internal/job"
)

// flagWords holds the words of the flags that are not settings, by the flag's name.
var flagWords = map[string][]string{
	"preset":   {"exact", "cross-driver"},
	"workload": strings.Split(workload.Names(), ", "),
}

// completeFlags tells the shells what each flag of cmd takes, from its words
// and from the placeholder in the flag's help.
func completeFlags(cmd *cobra.Command) {
	cmd.Flags().VisitAll(func(flag *pflag.Flag) {
		placeholder, _ := pflag.UnquoteUsage(flag)
		if placeholder == "" {
			return
		}
		// It fails only for a flag that has its completion already.
		_ = cmd.RegisterFlagCompletionFunc(flag.Name, func(_ *cobra.Command, _ []string, typed string) ([]string, cobra.ShellCompDirective) {
			return completeValue(flag.Name, placeholder, typed)
		})
	})
}

func completeValue(name, placeholder, typed string) ([]string, cobra.ShellCompDirective) {
	var head string
	if placeholder == "LIST" {
		head = typed[:strings.LastIndexByte(typed, ',')+1]
	}
	var words []string
	for _, word := range slices.Concat(job.Words(name), flagWords[name]) {
		spent := head != "" && (word == "none" || word == "all" || slices.Contains(strings.Split(head, ","), word))
		if !spent && strings.HasPrefix(head+word, typed) {
			words = append(words, head+word)
		}
	}
	switch {
	case placeholder == "DIR":
		return nil, cobra.ShellCompDirectiveFilterDirs
	case placeholder == "FILE", name == "adapter":
		// The shell offers files if no word fits.
		return words, cobra.ShellCompDirectiveDefault
	case placeholder == "LIST":
		return words, cobra.ShellCompDirectiveNoFileComp | cobra.ShellCompDirectiveNoSpace
	}
	return words, cobra.ShellCompDirectiveNoFileComp
}
