package scenario_test

import (
	"math/rand/v2"
	"reflect"
	"strings"
	"testing"

	"rendercap/scene/scenario"
)

// An escape in the op's name sends the same move to the general decoder.
func TestMovesDecodeAsOtherUpdatesDo(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	pick := func(good, bad []string) string {
		if rng.IntN(25) == 0 {
			good = bad
		}
		return good[rng.IntN(len(good))]
	}
	list := func(n int) string {
		numbers := make([]string, n+rng.IntN(30)/29-rng.IntN(30)/29)
		for i := range numbers {
			numbers[i] = pick([]string{"0", "-0", " 1 ", "0.1", "-2.5E+3", "1e-50", "16777217", "1.00000005960464477539062500001"},
				[]string{"+1", "01", ".5", "1.", "1e39", "", "null", `"1"`, "NaN", "1_0", "\x011"})
		}
		return "[" + strings.Join(numbers, ",") + "]"
	}
	decoded := 0
	for range 3000 {
		keys := []string{
			`"id":` + pick([]string{"1", "\n4294967295"}, []string{"0", "-1", "1.0", "1e1", "01", "4294967296"}),
			`"position":` + list(3), `"rotation" : ` + list(4), `"scale":` + list(3),
			pick([]string{`"visible":true`}, []string{`"id":2`, `"scale":[1,1,1]`, `"ids":1`, ""}),
		}
		rng.Shuffle(len(keys), func(i, j int) { keys[i], keys[j] = keys[j], keys[i] })
		rest := `",` + strings.Join(keys[:1+rng.IntN(len(keys))], ",") + `},{"op":"update","id":3}]}`
		_, got, err := scenario.NewDecoder(scenario.Options{}).Delta([]byte(`{"ops":[{"op":     "update` + rest))
		_, want, wantErr := scenario.NewDecoder(scenario.Options{}).Delta([]byte(`{"ops":[{"op":"\u0075pdate` + rest))
		if !reflect.DeepEqual(got, want) || (err == nil) != (wantErr == nil) || err != nil && err.Error() != wantErr.Error() {
			t.Fatalf("%s gave %+v and %v; want %+v and %v", rest, got, err, want, wantErr)
		}
		if err == nil {
			decoded++
		}
	}
	if decoded < 500 {
		t.Errorf("only %d were valid", decoded)
	}
}
