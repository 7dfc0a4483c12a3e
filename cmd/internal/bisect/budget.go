package bisect

import (
	"errors"
	"strconv"
	"time"
)

// Budget bounds a search by replays or by time. The zero value does not.
// It is the value of a flag.
type Budget struct {
	Replays int
	Time    time.Duration
}

var errSpent = errors.New("the budget is spent")

func (b *Budget) spent(replays int, start time.Time) bool {
	return b.Replays > 0 && replays >= b.Replays || b.Time > 0 && time.Since(start) >= b.Time
}

// Set reads a number of replays, or a duration.
func (b *Budget) Set(text string) error {
	if n, err := strconv.Atoi(text); err == nil && n > 0 {
		*b = Budget{Replays: n}
	} else if d, err := time.ParseDuration(text); err == nil && d > 0 {
		*b = Budget{Time: d}
	} else {
		return errors.New("want a number of replays, such as 200, or a time, such as 90s")
	}
	return nil
}

func (b *Budget) String() string {
	switch {
	case b.Replays > 0:
		return strconv.Itoa(b.Replays)
	case b.Time > 0:
		return b.Time.String()
	}
	return ""
}

// Type names the flag's kind of value.
func (*Budget) Type() string { return "budget" }
