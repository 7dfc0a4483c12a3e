package difftest

import (
	"fmt"
	"runtime"
	"strings"
	"syscall"
	"testing"
	"time"

	"rendercap/capture/check"
	"rendercap/capture/diff"
	"rendercap/cmd/internal/job"
	"rendercap/internal/testkit"
)

// cpuTime is what the process has used, which other work on the machine hardly changes.
func cpuTime(b *testing.B) time.Duration {
	var usage syscall.Rusage
	testkit.Must(b, syscall.Getrusage(syscall.RUSAGE_SELF, &usage))
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}

// BenchmarkTenfold captures, checks and diffs scenarios of two sizes, and reports
// how many times as much CPU time the one that is ten times larger takes.
func BenchmarkTenfold(b *testing.B) {
	// In a list, # counts from 1, and @ is one less. The two sides differ in $.
	list := func(n int, item string) string {
		items := make([]string, n)
		for i := range items {
			items[i] = strings.NewReplacer("#", fmt.Sprint(i+1), "@", fmt.Sprint(i)).Replace(item)
		}
		return strings.Join(items, ",")
	}
	delta := func(ops ...string) string { return `{"ops":[` + strings.Join(ops, ",") + `]}` }
	const spawn, move = `{"op":"spawn","id":#,"mesh":0,"scale":[1,1,1.$]}`, `{"op":"update","id":1,"position":[0,0,-#.$]}`
	for _, w := range []struct {
		name   string
		n      int
		deltas func(n int) string
	}{
		{"draws", 1000, func(n int) string { return delta(list(n, spawn)) }},
		{"ops", 2000, func(n int) string { return delta(list(1, spawn), list(n, move)) }},
		{"deltas", 1000, func(n int) string {
			return delta(list(1, spawn)) + strings.ReplaceAll(list(n, delta(move)), "]},{", "]}{")
		}},
		{"frames", 30, func(n int) string {
			return delta(list(1, spawn)) + strings.ReplaceAll(list(n, `{"frame":#,"ops":[`+move+`]}`), "]},{", "]}{")
		}},
		{"chain", 100, func(n int) string {
			return delta(list(n, `{"op":"spawn","id":#,"parent":@,"mesh":0,"position":[0,0,0.00$]}`))
		}},
		{"reparenting", 2000, func(n int) string {
			return delta(list(2, spawn), list(n, `{"op":"spawn","id":#0,"parent":1}`),
				list(n, `{"op":"update","id":1,"parent":2},{"op":"update","id":1,"parent":0}`))
		}},
		{"owners", 500, func(n int) string {
			return delta(list(1, spawn), list(n, `{"op":"material","asset":#},{"op":"spawn","id":#0,"material":#,"owns":[#]}`),
				list(n, `{"op":"remove","id":#0}`))
		}},
		{"channels", 500, func(n int) string {
			return delta(list(n, `{"op":"spawn","id":#}`), `{"op":"clip","asset":1,"channels":[`+
				list(n, `{"object":#,"path":"scale","times":[0],"values":[1,1,$]}`)+`]}`, `{"op":"play","asset":1}`)
		}},
	} {
		b.Run(w.name, func(b *testing.B) {
			var spent [3][2]time.Duration
			for b.Loop() {
				for size, n := range []int{w.n, 10 * w.n} {
					text := `{"scenario":1}` + delta(`{"op":"mesh","asset":0,"shape":"quad"}`) + w.deltas(n)
					shoot := func(side string) string {
						return tinyCapture(b, strings.ReplaceAll(text, "$", side), job.Settings{Adapter: new("null")})
					}
					var x, y string
					for i, step := range []func() error{
						func() error { x, y = shoot("1"), shoot("2"); return nil },
						func() error { _, err := check.Path(x, check.Options{}); return err },
						func() error { _, err := diff.Compare(b.Context(), x, y, diff.Options{}); return err },
					} {
						runtime.GC()
						start := cpuTime(b)
						testkit.Must(b, step())
						spent[i][size] += cpuTime(b) - start
					}
				}
			}
			b.ReportMetric(0, "ns/op")
			for i, step := range []string{"capture", "check", "diff"} {
				b.ReportMetric(float64(spent[i][1])/float64(spent[i][0]), step+"-ratio")
			}
		})
	}
}
