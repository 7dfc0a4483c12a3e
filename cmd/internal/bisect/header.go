package bisect

import (
	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-json-experiment/json"

	"rendercap/adapter"
	"rendercap/cmd/internal/job"
	"rendercap/scene/scenario"
)

// setting is a key of the header.
type setting struct {
	key  string
	text func(job.Settings) string
	// take, if the setting can change a frame's pixels, copies it.
	take func(to *job.Settings, from job.Settings)
}

var settings = []setting{
	visible("size", func(s *job.Settings) **job.Size { return &s.Size }),
	visible("fps", func(s *job.Settings) **float64 { return &s.FPS }),
	visible("time", func(s *job.Settings) **float64 { return &s.Time }),
	visible("background", func(s *job.Settings) **mgl32.Vec4 { return &s.Background }),
	visible("tonemap", func(s *job.Settings) **adapter.Tonemap { return &s.Tonemap }),
	visible("exposure", func(s *job.Settings) **float32 { return &s.Exposure }),
	visible("aa", func(s *job.Settings) **adapter.AA { return &s.AA }),
	visible("glyph_slots", func(s *job.Settings) **int { return &s.GlyphSlots }),
	{key: "frames", text: func(s job.Settings) string { return jsonText(s.Frames) }},
	{key: "buffers", text: func(s job.Settings) string { return s.Buffers.String() }},
}

func visible[T any](key string, field func(*job.Settings) **T) setting {
	return setting{
		key:  key,
		text: func(s job.Settings) string { return jsonText(*field(&s)) },
		take: func(to *job.Settings, from job.Settings) { *field(to) = *field(&from) },
	}
}

func jsonText[T any](v *T) string {
	text, _ := json.Marshal(v) // settings are finite numbers and known words
	return string(text)
}

// header returns the header that asks for s, and ends with frame last.
func header(s job.Settings, last int) scenario.Header {
	return scenario.Header{
		Version: scenario.Version, Size: (*[2]int)(s.Size), Frames: new(last + 1), FPS: s.FPS, Time: s.Time,
		Background: s.Background, Tonemap: (*string)(s.Tonemap), Exposure: s.Exposure, AA: (*string)(s.AA),
		Buffers: s.Buffers.Names(), GamePart: s.GamePart, Mission: s.Mission, GlyphSlots: s.GlyphSlots,
	}
}
