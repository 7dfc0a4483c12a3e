package job

import (
	"errors"
	"fmt"
	"path"
	"path/filepath"
	"reflect"
	"slices"
	"strings"

	"rendercap/adapter"
	"rendercap/capture/layout"
	"rendercap/capture/store"
	"rendercap/internal/assetfs"
)

// openBundle returns the input that the capture in dir has stored. The bundle may come from anyone.
func openBundle(dir string) *Input {
	index, files, err := layout.OpenBundle(dir)
	var stored Settings
	if err == nil {
		if stored, err = bundleSettings(index, files); err != nil {
			err = fmt.Errorf("%s: %w", filepath.Join(dir, layout.BundlePath), err)
		}
	}
	if err != nil {
		return &Input{
			Name: filepath.Base(dir), Path: dir, Files: new(assetfs.Reads),
			Header: func(Settings) (Settings, error) { return Settings{}, err },
			Load:   func(Settings) (Content, error) { return Content{}, err },
		}
	}
	in := Demo()
	if index.Input != "" {
		in = openFile(filepath.Join(dir, index.Input), assetfs.Entry{Name: index.Input, Store: files, Reads: new(assetfs.Reads)})
	}
	in.Path, in.isDemo, in.isBundle = dir, false, true
	in.Header = func(given Settings) (Settings, error) {
		if root := orZero(given.AssetRoot); root != "" && assetfs.Escapes(dir, root) {
			return Settings{}, fmt.Errorf("%s: the bundle is outside the asset root", dir)
		}
		return stored.yieldTo(given), nil
	}
	return in
}

// yieldTo returns a bundle's settings without those that cannot go with the given ones.
func (s Settings) yieldTo(given Settings) Settings {
	if given.AA != nil && *given.AA != adapter.AATAA {
		s.Resolve = nil
	}
	aimed := given.Eye != nil || given.Target != nil
	if aimed || given.Camera != nil {
		s.Orbit = nil
	}
	if aimed || orZero(given.Orbit) {
		s.Camera = nil
	}
	if given.Camera != nil || orZero(given.Orbit) {
		s.Eye, s.Target = nil, nil
	}
	return s
}

// storable reports whether a bundle may hold this value of the setting. None chooses
// a device, loads code, lifts a confinement, or names a file that the input does not read.
func (row *Setting) storable(value string) bool {
	if row.Flag == "adapter" {
		return engines[value] != nil
	}
	return row.Traits&(Machine|Trusted) == 0 && (row.Traits&File == 0 || row.Traits&Pixels != 0)
}

func (row *Setting) isFile(value string) bool {
	return row.Traits&File != 0 && !slices.Contains(row.syntax.words, value)
}

// flagFile returns the name in a bundle of a file that a flag gives. No model or scenario can spell it.
func flagFile(flag, file string) string { return flagFolder(flag) + filepath.Base(file) }

func flagFolder(flag string) string { return "flag:" + flag + "/" }

// nth tells the uses of a repeatable flag apart, from 0, since their files may have one name.
func nth(flag string, n int) string {
	if n == 0 {
		return flag
	}
	return fmt.Sprint(flag, n+1)
}

// inBundle returns the flag's nth value, with its file named as in a bundle.
func (row *Setting) inBundle(n int, value string) string {
	return row.withPath(value, func(file string) string { return flagFile(nth(row.Flag, n), file) })
}

// entry returns the way to read a file that a flag of s names, which notes it in reads.
func (s Settings) entry(flag, file string, reads *assetfs.Reads) assetfs.Entry {
	e := assetfs.Entry{Name: flagFile(flag, file), Reads: reads}
	if file == e.Name {
		e.Store = s.stored
	}
	return e
}

// bundleSettings returns the settings in a bundle's index.
func bundleSettings(index *layout.Bundle, files *assetfs.Store) (Settings, error) {
	if name := index.Input; name != "" && (name != path.Base(name) || files.Hashes[name] == "") {
		return Settings{}, fmt.Errorf("input: %.100q is not among the files", name)
	}
	s := Settings{stored: files, fixed: []string{}}
	for _, text := range index.Flags {
		flag, value, _ := strings.Cut(text, "=")
		var err error
		switch i := slices.IndexFunc(table, func(row Setting) bool { return row.Flag == flag }); {
		case i < 0:
			err = errors.New("this version does not know the flag")
		case !table[i].storable(value):
			err = errors.New("a bundle may not give that; only the command line can")
		case table[i].isFile(value) && value != table[i].inBundle(len(table[i].values(s)), value):
			err = errors.New("a bundle may name only the files that it holds")
		default:
			err = table[i].reader().set(field(&table[i], &s), value)
		}
		if err != nil {
			return Settings{}, fmt.Errorf("flags: %.100q: %w", text, err)
		}
	}
	for _, flag := range fixedBy(Defaults()) {
		if slices.Contains(index.Fixed, flag) {
			s.fixed = append(s.fixed, flag)
		}
	}
	return s, nil
}

// bundleIndex returns the index of a bundle that draws input under complete settings s.
func (s Settings) bundleIndex(input string) layout.Bundle {
	index := layout.Bundle{Input: input, Fixed: s.fixed}
	s.Mission = new(layout.WithoutPaths(*s.Mission))
	for _, row := range table {
		for n, value := range row.values(s) {
			if !row.storable(value) {
				continue
			}
			if row.isFile(value) {
				value = row.inBundle(n, value)
			}
			index.Flags = append(index.Flags, row.Flag+"="+value)
		}
	}
	return index
}

// values returns what to give the flag, once for each, so that it has the value in s.
func (row *Setting) values(s Settings) []string {
	v := field(row, &s)
	if v.IsNil() {
		return nil
	}
	switch value := reflect.Indirect(v).Interface().(type) {
	case bool:
		return []string{fmt.Sprint(value)}
	case []string:
		if row.Traits&File != 0 || len(value) == 0 {
			return value
		}
		return []string{strings.Join(value, ",")}
	}
	return slices.DeleteFunc([]string{flagValue{field: v}.String()}, func(text string) bool { return text == "" })
}

// putBundle stores the input before the first frame, so that a run that dies can be
// replayed. A capture that is resumed keeps its bundle up to date.
func (r *Run) putBundle() error {
	if !r.options.Bundle && (!r.options.Resume || bundleFiles(r.options.Dir) == nil) {
		return nil
	}
	_ = r.proofread() // reads the files of later frames; the run will report a fault at its frame
	return r.capture.PutBundle(store.Bundle{Index: r.Settings.bundleIndex(r.Input.entry.Name), Each: r.Input.Files.Each})
}

// bundleFiles lists the files of the bundle in dir; none if it has none.
func bundleFiles(dir string) []string {
	index, _, err := layout.OpenBundle(dir)
	if err != nil {
		return nil
	}
	files := []string{dir + "/" + layout.BundlePath}
	for _, hash := range index.Files {
		if assetfs.IsHash(hash) {
			files = append(files, dir+"/"+layout.StoredPath(hash))
		}
	}
	return files
}
