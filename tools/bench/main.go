// Bench runs rendercap, its floor, pygfx and f3d in turn, and prints their
// figures and ratios as a Markdown table. `make bench` runs it.
//
//	go run ./tools/bench [flags] FOLDER_OR_MODEL...
//
// The exit code is 1 if rendercap failed in some run, and 2 for bad usage.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
)

var errFailed = errors.New("rendercap failed in some runs; the notes under the table say why")

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	err := run(ctx, os.Args[1:], os.Stdout, os.Stderr)
	stop()
	if err == nil || errors.Is(err, flag.ErrHelp) {
		return
	}
	fmt.Fprintln(os.Stderr, "bench:", err)
	if errors.Is(err, errFailed) {
		os.Exit(1)
	}
	os.Exit(2)
}

func run(ctx context.Context, args []string, out, progress io.Writer) error {
	c := contest{progress: progress}
	flags := flag.NewFlagSet("bench", flag.ContinueOnError)
	flags.StringVar(&c.rendercap, "rendercap", "bin/rendercap", "the `program` to measure")
	flags.StringVar(&c.peers, "peers", "../shared/peers", "the `folder` that holds "+pygfxDriver)
	flags.StringVar(&c.python, "python", "python3", "a Python `program` that has pygfx")
	flags.IntVar(&c.rounds, "rounds", 3, "how often each program runs")
	flags.IntVar(&c.frames, "frames", 100, "the frames in a turn round a model")
	only := flags.String("only", "", "the `names` of the models to keep, with commas between")
	if err := flags.Parse(args); err != nil {
		return err
	}
	switch {
	case flags.NArg() == 0:
		return errors.New("name a folder of glTF models: make bench MODELS=DIR")
	case c.rounds < 1 || c.frames < 1:
		return errors.New("rounds and frames must be at least 1")
	}
	models, err := findModels(flags.Args(), *only)
	if err != nil {
		return err
	}
	if _, err := exec.LookPath(c.rendercap); err != nil {
		return fmt.Errorf("%w; make build builds it", err)
	}
	if c.scratch, err = os.MkdirTemp("", "rendercap-bench-"); err != nil {
		return err
	}
	defer os.RemoveAll(c.scratch)

	c.play(ctx, models)
	if ctx.Err() != nil {
		return errors.New("interrupted")
	}
	if _, err := io.WriteString(out, c.markdown()); err != nil || !c.failed {
		return err
	}
	return errFailed
}

type model struct{ name, path string }

// findModels lists the glTF files at or under roots, by name. Of several with one
// name, as the variants of a Khronos sample have, it keeps the first, or the first
// .glb. Only, unless empty, lists the names to keep.
func findModels(roots []string, only string) ([]model, error) {
	paths := map[string]string{}
	for _, given := range roots {
		root, err := filepath.EvalSymlinks(given)
		if err != nil {
			return nil, err
		}
		err = filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
			ext := filepath.Ext(path)
			if err != nil || entry.IsDir() || ext != ".glb" && ext != ".gltf" {
				return err
			}
			name := strings.TrimSuffix(entry.Name(), ext)
			if old := paths[name]; old == "" || ext == ".glb" && filepath.Ext(old) != ext {
				paths[name], err = filepath.EvalSymlinks(path) // its images lie beside the real file
			}
			return err
		})
		if err != nil {
			return nil, err
		}
	}
	if len(paths) == 0 {
		return nil, fmt.Errorf("%s: no .glb or .gltf file is there", strings.Join(roots, ", "))
	}
	names := slices.Sorted(maps.Keys(paths))
	if only != "" {
		names = strings.Split(only, ",")
	}
	var models []model
	for _, name := range names {
		if paths[name] == "" {
			return nil, fmt.Errorf("%s: no model there is called %q", strings.Join(roots, ", "), name)
		}
		models = append(models, model{name, paths[name]})
	}
	return models, nil
}
