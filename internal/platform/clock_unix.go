//go:build unix

package platform

import "time"

// Now is [time.Now] for measuring, with steps of a microsecond or less. Compare
// it only with its own results.
func Now() time.Time { return time.Now() }
