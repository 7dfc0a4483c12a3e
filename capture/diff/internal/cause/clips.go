package cause

import (
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json"

	"rendercap/scene"
)

// channelPrefix begins the name of a clip's field for each channel, which goes
// on with the object's id, a dot and the path.
const channelPrefix = "channel."

// posePrefix begins the value of a field that a clip has set.
const posePrefix = "pose "

// clip is what the log says of one.
type clip struct {
	Name     string          `json:"name"`
	Duration float64         `json:"duration"`
	Playback *scene.Playback `json:"playback"`
	Channels []struct {
		Object int64  `json:"object"`
		Path   string `json:"path"`
		SHA256 string `json:"sha256"`
	} `json:"channels"`
}

func (w *world) setClip(k key, op *step) error {
	c := new(clip)
	if err := json.Unmarshal(op.Fields, c); err != nil {
		return err
	}
	w.reset(k, op.Kind, op).clip = c
	w.set(k, "name", string(op.fields["name"]), op)
	w.set(k, "duration", string(op.fields["duration"]), op)
	for _, ch := range c.Channels {
		w.set(k, fmt.Sprint(channelPrefix, ch.Object, ".", ch.Path), ch.SHA256, op)
	}
	w.play(k.id, c.Playback, op)
	return nil
}

// play sets a clip's playback, which is nil to stop it.
func (w *world) play(id int64, p *scene.Playback, by *step) {
	w.entities[assetKey(id)].clip.Playback = p
	value := ""
	if delete(w.playing, id); p != nil {
		w.playing[id] = true
		value = fmt.Sprintf("start %.6g, speed %.6g, loop %t", p.Start, p.Speed, p.Loop)
	}
	w.set(assetKey(id), "playback", value, by)
}

// control applies play or stop_clip.
func (s *side) control(op *step) error {
	ids := []int64{op.number("asset")}
	if op.fields["asset"] == nil {
		ids = s.entities[objectKey(op.number("id"))].refs("owns")
	}
	ids = slices.DeleteFunc(ids, func(id int64) bool { return s.entities[assetKey(id)].get(existence) != "clip" })
	for _, id := range ids {
		if s.playing[id] {
			s.play(id, nil, op)
		}
	}
	if op.Kind != "play" || len(ids) == 0 {
		return nil
	}
	want := struct {
		Clip     string         `json:"clip"`
		Playback scene.Playback `json:",embed"`
	}{Playback: scene.Playback{Start: s.clock.At(op.origin.Frame), Speed: 1, Loop: true}}
	if err := json.Unmarshal(op.Fields, &want); err != nil {
		return err
	}
	i := slices.IndexFunc(ids, func(id int64) bool { return s.entities[assetKey(id)].clip.Name == want.Clip })
	if i < 0 || want.Clip == "" {
		i, _ = strconv.Atoi(want.Clip) // no clip is the first
	}
	if i >= 0 && i < len(ids) {
		s.play(ids[i], &want.Playback, op)
	}
	return nil
}

// pose sets each field that a clip drives to the channel and the time sampled.
// These stand for the values, which the log leaves out of a large pose.
func (s *side) pose(frame int) {
	for _, id := range slices.Sorted(maps.Keys(s.playing)) {
		e := s.entities[assetKey(id)]
		c, by := e.clip, e.field("playback").by
		t := (s.clock.At(frame) - c.Playback.Start) * c.Playback.Speed
		if c.Playback.Loop && c.Duration > 0 {
			t -= c.Duration * math.Floor(t/c.Duration)
		}
		prefix := fmt.Sprintf("%s%d %.6f ", posePrefix, id, min(max(t, 0), c.Duration))
		for _, ch := range c.Channels {
			s.setProp(objectKey(ch.Object), strings.Replace(ch.Path, "translation", "position", 1), prefix+ch.SHA256, by)
		}
	}
}

// posedBy returns the clip that a value comes from, if it comes from one.
func posedBy(value string) (id int64, ok bool) {
	rest, ok := strings.CutPrefix(value, posePrefix)
	number, _, _ := strings.Cut(rest, " ")
	id, err := strconv.ParseInt(number, 10, 64)
	return id, ok && err == nil
}

// drivers lists the fields of a clip that bear on an object that it drives, sorted.
func drivers(id int64) []string {
	channel := fmt.Sprint(channelPrefix, id, ".")
	return []string{
		channel + "rotation", channel + "scale", channel + "translation", channel + "weights", "duration", existence, "playback",
	}
}
