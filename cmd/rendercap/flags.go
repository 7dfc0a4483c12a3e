package main

import (
	"slices"

	"github.com/spf13/pflag"

	"rendercap/cmd/internal/job"
)

// bindRendering adds the rendering flags to fs, but for those of an export and the others named.
func bindRendering(fs *pflag.FlagSet, s *job.Settings, defaults job.Settings, but ...string) {
	all, unused := &pflag.FlagSet{}, append(job.Flags(job.Exporting), but...)
	s.Bind(all, defaults)
	all.VisitAll(func(f *pflag.Flag) {
		if !slices.Contains(unused, f.Name) {
			fs.AddFlag(f)
		}
	})
}
