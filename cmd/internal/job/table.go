package job

import (
	"cmp"
	"fmt"
	"maps"
	"path/filepath"
	"reflect"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/spf13/pflag"

	"rendercap/adapter"
	"rendercap/capture"
	"rendercap/capture/enginenative"
	"rendercap/scene"
	"rendercap/scene/scenario"
)

// Setting is a row of the table of settings.
type Setting struct {
	// Flag also names the field of [Settings]: glyph-slots is GlyphSlots, and module is
	// Modules. A [scenario.Header], a [capture.Settings] and a [scene.SetOutput] have
	// the setting if they have a field of that name.
	Flag   string
	Traits Trait
	// fallback is the default, as the flag takes it; empty for none.
	fallback string
	// syntax reads and checks the flag. Its zero value follows the schema tag of the header's key.
	syntax syntax
	usage  string
}

// Trait is a set of facts about a setting.
type Trait int

// The traits.
const (
	Pixels    Trait = 1 << iota // it can change a frame's pixels, so bisect tries it
	Extent                      // it says which frames or buffers there are
	File                        // a value that is not one of its words is a path
	OneInput                    // it is about one input, and does not suit the next that a window opens
	PerInput                    // a window applies it to each input, and not to the run
	Exporting                   // only a run that exports has a use for it
	Machine                     // rendercap test takes it for all cases
	Trusted                     // it loads code or lifts a confinement, so no suite may give it
)

// Flags lists the flags of the settings that have one of these traits.
func Flags(traits Trait) (flags []string) {
	for _, row := range table {
		if row.Traits&traits != 0 {
			flags = append(flags, row.Flag)
		}
	}
	return flags
}

// Words returns the words that a setting's flag takes, if any.
func Words(flag string) []string {
	if i := slices.IndexFunc(table, func(row Setting) bool { return row.Flag == flag }); i >= 0 {
		return table[i].reader().words
	}
	return nil
}

// HeaderSettings returns the rows that a scenario's header has, in its order.
func HeaderSettings() (rows []*Setting) {
	for _, field := range reflect.VisibleFields(reflect.TypeFor[scenario.Header]()) {
		if i := slices.IndexFunc(table, func(row Setting) bool { return row.names(field.Name) }); i >= 0 {
			rows = append(rows, &table[i])
		}
	}
	return rows
}

// Key returns the setting's key in a header and in run.json.
func (row *Setting) Key() string { return strings.ReplaceAll(row.Flag, "-", "_") }

// Text returns the setting's value in s, for a report.
func (row *Setting) Text(s Settings) string {
	v := field(row, &s).Interface()
	if buffers, ok := v.(*adapter.BufferSet); ok {
		return buffers.String()
	}
	text, _ := json.Marshal(v) // settings are finite numbers and known words
	return string(text)
}

// Copy gives to the value that from has.
func (row *Setting) Copy(to *Settings, from Settings) { field(row, to).Set(field(row, &from)) }

func (row *Setting) names(field string) bool {
	name := strings.ReplaceAll(row.Flag, "-", "")
	return strings.EqualFold(field, name) || strings.EqualFold(field, name+"s")
}

// field returns the setting's field in a struct. It is not valid if there is none.
func field[T any](row *Setting, in *T) reflect.Value {
	return reflect.ValueOf(in).Elem().FieldByNameFunc(row.names)
}

func (row *Setting) reader() syntax {
	if row.syntax.set != nil {
		return row.syntax
	}
	key, _ := reflect.TypeFor[scenario.Header]().FieldByNameFunc(row.names)
	return tagged(key)
}

// Defaults returns the settings of a run that is told nothing. Those without a default are nil.
func Defaults() (s Settings) {
	for _, row := range table {
		if row.fallback == "" {
			continue
		}
		if err := row.reader().set(field(&row, &s), row.fallback); err != nil {
			panic(fmt.Sprintf("job: the default of --%s: %v", row.Flag, err))
		}
	}
	return s
}

// Over returns s with base's value wherever s has none.
func (s Settings) Over(base Settings) Settings {
	for _, row := range table {
		if field(&row, &s).IsNil() {
			row.Copy(&s, base)
		}
	}
	if s.fixed == nil {
		s.fixed = base.fixed
	}
	if s.pinned == nil {
		s.pinned = base.pinned
	}
	s.stored = cmp.Or(s.stored, base.stored)
	return s
}

// Without returns s with no value for the settings that have one of these traits.
func (s Settings) Without(traits Trait) Settings {
	for _, row := range table {
		if row.Traits&traits != 0 {
			field(&row, &s).SetZero()
		}
	}
	return s
}

// Bind adds the rendering flags to fs. Parsing sets only the fields whose flags
// are given. Help shows the values of defaults.
func (s *Settings) Bind(fs *pflag.FlagSet, defaults Settings) {
	for _, row := range table {
		flag := fs.VarPF(flagValue{field(&row, s), row.reader()}, row.Flag, "", row.usage)
		flag.DefValue = flagValue{field: field(&row, &defaults)}.String()
		if flag.Value.Type() == "bool" {
			flag.NoOptDefVal = "true"
		}
	}
}

// MapFiles replaces the path of each file that s names. An error names the flag.
func (s Settings) MapFiles(replace func(path string) (string, error)) error {
	for _, row := range table {
		v := field(&row, &s)
		if row.Traits&File == 0 || v.IsNil() {
			continue
		}
		var err error
		one := func(flag, path string) string {
			if err != nil || slices.Contains(row.syntax.words, path) {
				return path
			}
			if path, err = replace(path); err != nil {
				err = fmt.Errorf("--%s: %w", flag, err)
			} else if slices.Contains(row.syntax.words, path) {
				return "./" + path // still a file
			}
			return path
		}
		switch paths := v.Interface().(type) {
		case *string:
			*paths = one(row.Flag, *paths)
		case *[]string:
			for i, path := range *paths {
				(*paths)[i] = row.withPath(path, func(path string) string { return one(row.Flag, path) })
			}
		case map[string]string:
			for _, name := range slices.Sorted(maps.Keys(paths)) {
				paths[name] = one(row.Flag+" "+name, paths[name])
			}
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// Header returns the header of a scenario that runs under complete settings s, for any number of frames.
func (s Settings) Header() scenario.Header {
	s.Frames = nil
	h := describe[scenario.Header](s)
	h.Version = scenario.Version
	return h
}

// OutputOp returns the op that changes a run's output to that of complete settings s.
func (s Settings) OutputOp() *scene.SetOutput { return new(describe[scene.SetOutput](s)) }

// describe returns a T with the values of s that it has a field for. Files
// have their base names, and only an op states a feature that is at its default.
func describe[T scenario.Header | capture.Settings | scene.SetOutput](s Settings) (t T) {
	defaults := Defaults()
	_, isOp := any(t).(scene.SetOutput)
	for _, row := range table {
		from, to := field(&row, &s), field(&row, &t)
		if !to.IsValid() || from.IsNil() || !isOp && field(&row, &s.Features).IsValid() && row.Text(s) == row.Text(defaults) {
			continue
		}
		v := from.Elem()
		switch value := v.Interface().(type) {
		case adapter.BufferSet:
			v = reflect.ValueOf(append([]string{}, value.Names()...))
		case enginenative.FrameSet:
			v = reflect.ValueOf(value.String())
		case string:
			v = reflect.ValueOf(row.portable(value)[0])
		case []string:
			v = reflect.ValueOf(row.portable(value...))
		}
		assign(to, v)
	}
	return t
}

// portable returns values without the folders of files.
func (row *Setting) portable(values ...string) []string {
	values = slices.Clone(values)
	for i := range values {
		if row.Traits&File != 0 {
			values[i] = row.withPath(values[i], filepath.Base)
		}
	}
	return values
}

// headerSettings returns what a scenario's header asks for.
func headerSettings(h scenario.Header) (s Settings, err error) {
	for _, row := range HeaderSettings() {
		switch from, to := field(row, &h), field(row, &s); {
		case from.IsNil():
		case from.Kind() == reflect.Pointer:
			assign(to, from.Elem())
		default: // a list, which the flag has between commas
			if err := row.reader().set(to, cmp.Or(strings.Join(from.Interface().([]string), ","), none)); err != nil {
				return Settings{}, fmt.Errorf("%s: %w", row.Key(), err)
			}
		}
	}
	return s, nil
}

// assign converts v into a field, or into a new value for the field to point at.
func assign(to, v reflect.Value) {
	if to.Kind() == reflect.Pointer {
		to.Set(reflect.New(to.Type().Elem()))
		to = to.Elem()
	}
	to.Set(v.Convert(to.Type()))
}
