package sandbox

import (
	"strings"

	"cmp"
	"slices"

	"rendercap/adapter"
	"rendercap/adapter/screen"
	"rendercap/cmd/internal/hud"
)

// binding is a line of the help, and what its keys do. Index is the key's place in keys.
type binding struct {
	help    hud.Key
	keys    []screen.Key
	do      func(s *sandbox, index int)
	repeats bool
}

func bind(key screen.Key, name, does string, do func(*sandbox)) binding {
	return binding{help: hud.Key{Keys: name, Does: does}, keys: []screen.Key{key}, do: func(s *sandbox, _ int) { do(s) }}
}

var bindings = []binding{
	{help: hud.Key{Keys: "drag", Does: "orbit; right button: pan"}},
	{help: hud.Key{Keys: "wheel", Does: "zoom"}},
	{help: hud.Key{Keys: "click", Does: "the object, and each buffer's value"}},
	{help: hud.Key{Keys: "WASD QE", Does: "fly; Shift: faster"}},
	bind("f", "F", "frame everything", (*sandbox).frameAll),
	bind("space", "Space", "pause", (*sandbox).togglePause),
	{help: hud.Key{Keys: ".", Does: "step"}, keys: []screen.Key{"period"}, repeats: true, do: func(s *sandbox, _ int) { s.step() }},
	{help: hud.Key{Keys: ",", Does: "step back"}, keys: []screen.Key{"comma"}, repeats: true, do: func(s *sandbox, _ int) { s.stepBack() }},
	bind("r", "R", "restart", (*sandbox).restart),
	bind("home", "Home", "restart, with its own camera", func(s *sandbox) { s.pilot.camera = nil; s.restart() }),
	viewKeys(),
	bind("m", "M", "magnifier", (*sandbox).toggleMagnifier),
	bind("i", "I", "isolate the clicked object", (*sandbox).toggleIsolation),
	bind("n", "N", "mark what is not finite", (*sandbox).toggleMark),
	bind("x", "X", "forget the click", (*sandbox).forgetPick),
	bind("t", "T", "anti-aliasing", (*sandbox).cycleAA),
	bind("v", "V", "material variant", (*sandbox).cycleVariant),
	bind("c", "C", "capture this frame", func(s *sandbox) { s.shots = append(s.shots, (*sandbox).captureUnaltered) }),
	bind("p", "P", "screenshot", func(s *sandbox) { s.shots = append(s.shots, (*sandbox).screenshot) }),
	bind("h", "H", "this help", func(s *sandbox) { s.display.help, s.display.stale = !s.display.help, true }),
	bind("tab", "Tab", "the whole display", func(s *sandbox) { s.display.quiet, s.display.stale = !s.display.quiet, true }),
	bind("escape", "Esc", "quit", func(s *sandbox) { s.quit = true }),
}

// viewKeys binds the digits to the views, in order.
func viewKeys() binding {
	b := binding{do: func(s *sandbox, i int) { s.show(screen.View(i)) }}
	var names []string
	for view := range screen.ViewCount {
		b.keys, names = append(b.keys, screen.Key('1'+rune(view))), append(names, view.String())
	}
	b.help = hud.Key{Keys: "1-" + string(b.keys[len(b.keys)-1]), Does: strings.Join(names, " ")}
	return b
}

func keyHelp() []hud.Key {
	help := make([]hud.Key, len(bindings))
	for i, b := range bindings {
		help[i] = b.help
	}
	return help
}

// handle follows one event. It changes the sandbox alone: the scene stays as it was drawn.
func (s *sandbox) handle(e screen.Event) {
	if s.display.magnifier.Follow(e) {
		s.display.stale = true
	}
	switch {
	case s.scrub(e):
	case e.Kind == screen.Move || e.Key == screen.MouseLeft || e.Key == screen.MouseRight || e.Key == screen.MouseMiddle:
		s.pointer(e)
	case e.Kind == screen.Scroll:
		s.scroll(e.Notches)
	case e.Kind == screen.Drop && len(e.Paths) > 0:
		s.load(e.Paths[0])
	case e.Kind == screen.Damage:
		s.display.stale = true
	case e.Kind == screen.Press:
		s.tap(e.Key)
		s.press(e.Key, false)
	case e.Kind == screen.Repeat && s.playback.steps == 0 && s.playback.goal == nil: // or a slow scene would run on after the key is up
		s.press(e.Key, true)
	}
}

func (s *sandbox) press(key screen.Key, repeated bool) {
	for _, b := range bindings {
		if i := slices.Index(b.keys, key); i >= 0 && (b.repeats || !repeated) {
			b.do(s, i)
		}
	}
}

// cycleAA goes to the next way to smooth edges that the engine has.
func (s *sandbox) cycleAA() {
	r := s.live.Renderer
	modes := []adapter.AA{adapter.AANone}
	if r.Info().Has(adapter.CapMSAA) {
		modes = append(modes, adapter.AAMSAA)
	}
	if r.Info().Has(adapter.CapTAA) {
		modes = append(modes, adapter.AATAA)
	}
	now := cmp.Or(s.aa, new(r.Options().AA))
	s.aa, s.pace.dirty = &modes[(slices.Index(modes, *now)+1)%len(modes)], true
}
