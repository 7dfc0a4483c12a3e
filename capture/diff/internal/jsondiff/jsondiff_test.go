package jsondiff

import "testing"

func TestCompare(t *testing.T) {
	loose, lenient := Rules{Numeric: 0.01}, Rules{Needed: func(key string) bool { return key == "needed" }}
	for _, c := range []struct {
		rules      Rules
		a, b, want string
		within     bool
	}{
		{Rules{}, `{"x":1,"y":"A"}`, `{"y":"\u0041", "x":1.0}`, "", false},
		{Rules{}, `9007199254740992`, `9007199254740993`, "v from 9007199254740992 to 9007199254740993", false},
		{Rules{}, `[1,2]`, `[1,2,3]`, "v from [1,2] to [1,2,3]", false},
		{Rules{Float32: true}, `0.1`, `0.10000000149011612`, "", false},
		{loose, `100.0`, `100.5`, "v from 100.0 to 100.5", true},
		{loose, `1000`, `1001`, "v from 1000 to 1001", false},
		{loose, `{"x":1.0,"y":1.0}`, `{"x":1.001,"y":2.0}`, "v.y from 1.0 to 2.0", false},
		{Rules{}, `0`, `0.016666666666666666`, "v from 0 to 0.016667", false},
		{Rules{}, `[0.3333333333333333, 1.6094757]`, `[-6.666666666666667e-9,1.6094757]`, "v from [0.33333,1.6094757] to [-6.6667e-09,1.6094757]", false},
		{Rules{}, `3600.016666666667`, `3600.0333333333333`, "v from 3600.02 to 3600.03", false},
		{Rules{}, `100.0`, `100.00000012345678`, "v from 100.0 to 100.0000001", false},
		{Rules{}, `0.3`, `0.30000000000000004`, "v from 0.3 to 0.30000000000000004", false},
		{Rules{}, `"0.016666666666666666"`, `"0"`, `v from "0.016666666666666666" to "0"`, false},
		{lenient, `{"extra":1}`, `{}`, "", false},
		{lenient, `{"needed":1}`, `{}`, "v.needed from 1 to none", false},
	} {
		got, within := "", false
		if d := c.rules.Compare("v", []byte(c.a), []byte(c.b)); d != nil {
			got, within = d.String(), d.Within
		}
		if got != c.want || within != c.within {
			t.Errorf("%s and %s: got %q, within %v; want %q, within %v", c.a, c.b, got, within, c.want, c.within)
		}
	}
}

func TestAsTakesAnySpellingOfAWholeNumber(t *testing.T) {
	for text, want := range map[string][2]int{`[7,20]`: {7, 20}, `[7.0,2e1]`: {7, 20}, `[7.0,0.5]`: {}, `"7"`: {}} {
		if got := As[[2]int]([]byte(text)); got != want {
			t.Errorf("%s: got %v, want %v", text, got, want)
		}
	}
}
