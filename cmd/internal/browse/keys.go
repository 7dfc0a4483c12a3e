package browse

import (
	"fmt"
	"image"
	"slices"
	"strings"

	"github.com/go-gl/mathgl/mgl32"

	"rendercap/adapter/screen"
	"rendercap/cmd/internal/hud"
	"rendercap/cmd/internal/probe"
)

// views are on the digits, as in the sandbox. A capture holds no history, so HDR has that key.
var views, viewKeys, viewNames = func() (views []screen.View, keys []screen.Key, names []string) {
	for v := range screen.ViewCount {
		keys = append(keys, screen.Key('1'+rune(v)))
		if v == screen.History {
			v = screen.HDR
		}
		views, names = append(views, v), append(names, v.String())
	}
	return views, keys, names
}()

// binding is a line of the help, and what its keys do. Index is the key's place in keys.
type binding struct {
	name, does string
	keys       []screen.Key
	do         func(b *browser, index int)
	repeats    bool
}

var bindings = []binding{
	{name: "click", does: "every buffer's value"},
	{"Left Right", "frame", []screen.Key{"left", "right", "comma", "period"}, func(b *browser, i int) { b.seek(b.index + i%2*2 - 1) }, true},
	{"PgUp PgDn", "ten frames", []screen.Key{"page_up", "page_down"}, func(b *browser, i int) { b.seek(b.index + i*20 - 10) }, true},
	{"Home End", "first, last", []screen.Key{"home", "end"}, func(b *browser, i int) { b.seek(i * len(b.frames)) }, false},
	{"Space", "flip between A and B", []screen.Key{"space"}, func(b *browser, _ int) { b.side = (b.side + 1) % len(b.sides) }, false},
	{fmt.Sprint("1-", len(views)), strings.Join(viewNames, " "), viewKeys, func(b *browser, i int) { b.view = views[i] }, false},
	toggle("m", "M", "magnifier", func(b *browser) *bool { return &b.magnifier.On }),
	toggle("n", "N", "mark what is not finite", func(b *browser) *bool { return &b.mark }),
	{"X", "forget the click", []screen.Key{"x"}, func(b *browser, _ int) { b.pixel = nil }, false},
	toggle("h", "H", "this help", func(b *browser) *bool { return &b.help }),
	toggle("tab", "Tab", "the whole display", func(b *browser) *bool { return &b.HUD }),
	toggle("escape", "Esc", "quit", func(b *browser) *bool { return &b.quit }),
}

func toggle(key screen.Key, name, does string, field func(*browser) *bool) binding {
	return binding{name: name, does: does, keys: []screen.Key{key}, do: func(b *browser, _ int) { *field(b) = !*field(b) }}
}

func (b *browser) keyHelp() (help []hud.Key) {
	for _, k := range bindings {
		if k.name != "Space" || len(b.sides) > 1 {
			help = append(help, hud.Key{Keys: k.name, Does: k.does})
		}
	}
	return help
}

func (b *browser) handle(e screen.Event) {
	switch {
	case b.magnifier.Follow(e) || e.Kind == screen.Damage:
		b.stale = true
	case e.Kind == screen.Press && e.Key == screen.MouseLeft:
		if state := b.window.State(); b.HUD && len(b.frames) > 1 && b.hud.OnTimeline(e.At[1], state) {
			b.seek(int(e.At[0]) * len(b.frames) / max(state.Width, 1))
			b.stale = true
		} else {
			b.click(e.At)
		}
	case e.Kind == screen.Press || e.Kind == screen.Repeat:
		for _, k := range bindings {
			if i := slices.Index(k.keys, e.Key); i >= 0 && (k.repeats || e.Kind == screen.Press) {
				k.do(b, i)
				b.stale = true
			}
		}
	}
}

func (b *browser) seek(index int) { b.index = min(max(index, 0), len(b.frames)-1) }

// click picks the pixel at a point of the window, and prints its values in each capture.
func (b *browser) click(point mgl32.Vec2) {
	b.pixel, b.stale = nil, true
	m, err := b.image()
	if err != nil {
		return // the window shows that, and no pixels
	}
	if at, ok := probe.Pixel(point, image.Pt(m.Width, m.Height), b.window.State()); ok {
		b.pixel = &at
		for side := range b.sides {
			fmt.Fprintln(b.Out, probe.Line(b.values(side)))
		}
	}
}
