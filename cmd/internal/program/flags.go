package program

import (
	"fmt"

	"github.com/spf13/pflag"

	"rendercap/adapter"
)

// Bind adds the flags that run and a suite's command share, and gives o their defaults.
func (o *Options) Bind(flags *pflag.FlagSet) {
	flags.IntVar(&o.Frames, "frames", 0, fmt.Sprintf("end the program after `N` frames (default: all until it exits, at most %d)", DefaultFrames))
	flags.IntVar(&o.Skip, "skip", 0, "let `N` frames pass before the first one taken")
	flags.BoolVar(&o.FixedClock, "fixed-clock", false, "step the program's clock by 1/fps at each present")
	flags.Float64Var(&o.FPS, "fps", 60, "the fixed clock's `RATE`")
	flags.StringVar((*string)(&o.Validation), "validation", string(adapter.ValidationAuto), "Khronos validation's `MODE`: auto, on or off")
	flags.DurationVar(&o.Timeout, "timeout", DefaultTimeout, "end a program that presents nothing for this `TIME`")
}
