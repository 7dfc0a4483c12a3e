package importer

import (
	"cmp"
	"context"
	"encoding/binary"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"rendercap/adapter"
	"rendercap/capture/store"
	"rendercap/scene"
)

// Patterns name numbered files, as in f/%04d.png. All but Color may be empty, and Names is one file.
type Patterns struct{ Color, ID, Depth, Names string }

// Sequence reads the files of p. Each frame keeps the number of its files. Inputs is
// given their paths before any is read, and may refuse them.
func Sequence(ctx context.Context, p Patterns, inputs func([]string) error) (*Source, error) {
	var files [3]map[int]string
	var paths []string
	flags, patterns := [3]string{"--color", "--id", "--depth"}, [3]string{p.Color, p.ID, p.Depth}
	for i, pattern := range patterns {
		if i > 0 && pattern == "" {
			continue
		}
		var err error
		if files[i], err = expand(pattern); err != nil {
			return nil, fmt.Errorf("%s %s: %w", flags[i], pattern, err)
		}
		for _, pair := range [][2]int{{0, i}, {i, 0}} {
			for _, n := range slices.Sorted(maps.Keys(files[pair[0]])) {
				if files[pair[1]][n] == "" {
					return nil, fmt.Errorf("%s: %s %s has no file for frame %d", files[pair[0]][n], flags[pair[1]], patterns[pair[1]], n)
				}
			}
		}
		paths = slices.AppendSeq(paths, maps.Values(files[i]))
	}
	if p.Names != "" {
		paths = append(paths, p.Names)
	}
	if err := inputs(paths); err != nil {
		return nil, err
	}
	s, numbers := &Source{name: filepath.Base(p.Color)}, slices.Sorted(maps.Keys(files[0]))
	for _, n := range numbers {
		s.frames = append(s.frames, frame{n, files[0][n], files[1][n], files[2][n]})
	}
	if missing := gaps(numbers); missing != "" {
		s.Warnings = append(s.Warnings, "the sequence has no frame "+missing)
	}
	if p.Names != "" {
		var err error
		if s.about.Names, err = readNames(p.Names); err != nil {
			return nil, err
		}
	}
	return s, s.proofread(ctx)
}

// proofread holds every frame to the size of the first.
func (s *Source) proofread(ctx context.Context) error {
	var named, deep bool
	err := s.each(ctx, func(f frame, p *picture) error {
		named = named || s.namesAny(p.pixels[adapter.ID])
		deep = deep || p.rounded && p.pixels[adapter.HDR] == nil
		return s.first.fits(f.color, p.width, p.height, s.frames[0].color)
	})
	if deep {
		s.Warnings = append(s.Warnings, "colour of 16 bits a sample is rounded to 8")
	}
	if len(s.about.Names) > 0 && !named {
		s.Warnings = append(s.Warnings, "no pixel has an id that the names file lists; in an RGB image, an id is 65536 R + 256 G + B")
	}
	return err
}

func (s *Source) namesAny(ids []byte) bool {
	var last uint32
	for p := range slices.Chunk(ids, 4) {
		if id := binary.LittleEndian.Uint32(p); id != last {
			if last = id; s.about.Name(scene.ObjectID(id)) != "" {
				return true
			}
		}
	}
	return false
}

var placeholder = regexp.MustCompile(`%%|%\d{0,2}d`)

// expand finds the files of a pattern, by number. One with no placeholder names frame 0.
func expand(pattern string) (map[int]string, error) {
	places := slices.DeleteFunc(placeholder.FindAllStringIndex(pattern, -1), func(at []int) bool { return pattern[at[0]+1] == '%' })
	literal := strings.NewReplacer("%%", "%").Replace
	if len(places) > 1 {
		return nil, fmt.Errorf("it has %d places for the frame's number; want one", len(places))
	} else if len(places) == 0 {
		if _, err := os.Stat(literal(pattern)); err != nil {
			return nil, fmt.Errorf("%w; a sequence has %%d or %%04d in place of the frame's number", err)
		}
		return map[int]string{0: literal(pattern)}, nil
	}
	before, verb, after := literal(pattern[:places[0][0]]), pattern[places[0][0]:places[0][1]], literal(pattern[places[0][1]:])
	if verb[1] != '0' && verb[1] != 'd' { // as in ffmpeg, %4d pads with zeros
		verb = "%0" + verb[1:]
	}
	dir, prefix := filepath.Split(before)
	suffix, _, _ := strings.Cut(filepath.ToSlash(after), "/") // the number may be in a folder's name
	entries, err := os.ReadDir(cmp.Or(dir, "."))
	if err != nil {
		return nil, err
	}
	files, numbered := map[int]string{}, regexp.MustCompile(`^\d+$`)
	for _, entry := range entries {
		rest, starts := strings.CutPrefix(entry.Name(), prefix)
		digits, ends := strings.CutSuffix(rest, suffix)
		if !starts || !ends || !numbered.MatchString(digits) {
			continue
		}
		path := before + digits + after
		switch n, err := strconv.Atoi(digits); {
		case err != nil || n >= store.MaxFrames:
			return nil, fmt.Errorf("%s: a frame's number must be below %d", path, store.MaxFrames)
		case verb != "%d" && fmt.Sprintf(verb, n) != digits:
			return nil, fmt.Errorf("%s: its number is not padded as %s; %%d takes any padding", path, verb)
		case files[n] != "":
			return nil, fmt.Errorf("%s and %s are both frame %d", files[n], path, n)
		default:
			files[n] = path
		}
	}
	if len(files) == 0 {
		return nil, fmt.Errorf("no file matches it in %s", cmp.Or(dir, "this folder"))
	}
	return files, nil
}

// gaps words the numbers that an ascending list skips, as in "3, 7 to 9".
func gaps(numbers []int) string {
	var parts []string
	for i := 1; i < len(numbers); i++ {
		if from, to := numbers[i-1]+1, numbers[i]-1; from == to {
			parts = append(parts, strconv.Itoa(from))
		} else if from < to {
			parts = append(parts, fmt.Sprintf("%d to %d", from, to))
		}
	}
	const most = 20
	if len(parts) > most {
		return fmt.Sprintf("%s, and has %d more gaps", strings.Join(parts[:most], ", "), len(parts)-most)
	}
	return strings.Join(parts, ", ")
}
