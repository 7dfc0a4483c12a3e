package jsonx_test

import (
	"fmt"
	"strings"
	"testing"

	"rendercap/internal/jsonx"
)

func TestWholeNumbersInAnySpelling(t *testing.T) {
	type record struct {
		N    int64
		Text string
		F    float64
	}
	for number, want := range map[string]int64{
		"1.0": 1, "1e2": 100, "-2.50E+1": -25, "1200e-2": 12, "0.0": 0, "-0.0": 0, "0.001e3": 1, "9007199254740993.0": 1<<53 + 1,
	} {
		var got record
		err := jsonx.Strict(fmt.Appendf(nil, `{"Text":"1.0","F":2.5e-1,"N": %s }`, number), &got)
		if err != nil || got != (record{want, "1.0", 0.25}) {
			t.Errorf("%s: got %+v, %v", number, got, err)
		}
	}
	for _, number := range []string{"1.5", "1e-1", "1.0000000000000000001", "1e19", "1e99999"} {
		err := jsonx.Strict(fmt.Appendf(nil, `{"F":1e9,"N":%s}`, number), new(record))
		if !strings.HasPrefix(fmt.Sprint(err), "1:14: /N: want a whole number") {
			t.Errorf("%s: got %v", number, err)
		}
	}
}
