package diff

import (
	"strings"
	"testing"

	"rendercap/internal/testkit"
)

func TestAnObjectInheritsTheToleranceButNotFLIP(t *testing.T) {
	var o Options
	testkit.Must(t, o.Tolerance.Set("color=2, ratio=0.5,flip=0.1"))
	testkit.Must(t, o.SetObject("13:color=40"))
	if got, want := o.Objects[13], (Tolerance{Color: 40, Ratio: 0.5}); got != want {
		t.Errorf("got %+v, want %+v", got, want)
	}
}

func TestBadTolerancesAreRefused(t *testing.T) {
	for text, want := range map[string]string{
		"1:colour=2": "no tolerance", "1:color=1.5": "no value", "1:color=256": "0 to 255", "1:ratio=NaN": "0 to 1",
		"1:float=-1": "0 to 2", "1:flip=0.1": "whole image", "wheel:color=1": "object's id", "13": "object's id",
	} {
		if err := new(Options).SetObject(text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", text, err, want)
		}
	}
}
