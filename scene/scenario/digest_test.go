package scenario_test

import (
	"errors"
	"io"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"rendercap/internal/testkit"
	"rendercap/scene"
	"rendercap/scene/scenario"
)

func throughTheLog(t *testing.T, op scene.Op) scene.Op {
	t.Helper()
	text, err := scenario.AppendByDigest(nil, op)
	testkit.Must(t, err)
	var logged struct {
		Op     string         `json:"op"`
		SHA256 string         `json:"sha256"`
		Keys   jsontext.Value `json:",embed"`
	}
	testkit.Must(t, json.Unmarshal(text, &logged))
	op, err = scenario.DecodeByDigest(logged.Op, logged.SHA256, logged.Keys)
	testkit.Must(t, err)
	return op
}

type fieldOf struct {
	part scene.Part
	name string
}

// allFields reads every field that the ids of testkit.EveryOp can have.
func allFields(s *scene.Scene) map[fieldOf]string {
	out := map[fieldOf]string{}
	for class := range scene.ClassLayer + 1 {
		for id := range int64(10) {
			for index := range 2 {
				p := scene.Part{Class: class, ID: id, Index: index}
				if class < scene.ClassObject && id > 0 || class != scene.ClassLayer && index > 0 {
					continue
				}
				for _, name := range append(s.FieldNames(p), scene.Existence, scene.CellPrefix+"1") {
					out[fieldOf{p, name}] = s.Field(p, name)
				}
			}
		}
	}
	return out
}

// Each op is applied whole to one scene, and by digest to another.
func TestAssetsByDigestBuildTheSameSceneAndEveryChangeIsInTheJournal(t *testing.T) {
	source, err := scenario.NewReader(strings.NewReader(`{"scenario":1}`+testkit.EveryOp+`{"ops":[{"op":"clear"}]}`), "test", scenario.Options{})
	testkit.Must(t, err)
	whole, outlined := scene.NewWithJournal(0), scene.NewWithJournal(0)
	for {
		_, d, err := source.Read()
		if errors.Is(err, io.EOF) {
			break
		}
		testkit.Must(t, err)
		if d.Expect != "" {
			continue
		}
		before, logged := allFields(whole), new(scene.Delta)
		for _, op := range d.Ops {
			logged.Ops = append(logged.Ops, throughTheLog(t, op))
		}
		commit, err := whole.Apply(d)
		testkit.Must(t, err)
		again, err := outlined.Apply(logged)
		testkit.Must(t, err)
		after := allFields(whole)
		if !maps.Equal(after, allFields(outlined)) || len(commit.Writes) != len(again.Writes) {
			t.Errorf("delta %d: the scenes differ", d.Index)
		}
		if whole.Asset(6) == nil && whole.Hash() != outlined.Hash() { // 6 is a clip that has played
			t.Errorf("delta %d: the hashes differ", d.Index)
		}
		for _, f := range slices.AppendSeq(slices.Collect(maps.Keys(before)), maps.Keys(after)) {
			if before[f] != after[f] && !slices.ContainsFunc(commit.Writes, func(w scene.Write) bool {
				return w.Part == f.part && (w.Field == f.name || w.Field == scene.Existence)
			}) {
				t.Errorf("delta %d changed %+v from %s to %s, and noted no write", d.Index, f, before[f], after[f])
			}
		}
	}
}
