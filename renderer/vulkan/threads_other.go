//go:build !linux

package vulkan

import "time"

func markDriverThreads(start func()) { start() }

// driverTime is nil, since the driver's threads cannot be told apart. A software driver then has a GPU's timeout.
var driverTime func() time.Duration
