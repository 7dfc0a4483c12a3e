package main

// report is the part of `rendercap bench --json` that the contest reads.
type report struct {
	FPS         float64 `json:"fps"`
	FPSToFiles  float64 `json:"fps_to_files"`
	Allocations float64 `json:"allocations_per_frame"`
	Latency     times   `json:"latency_ms"`
	Host        times   `json:"host_ms"`
	Setup       setup   `json:"setup"`
}

// setup is what the figures of a report depend on.
type setup struct {
	Scale  int `json:"scale"`
	Device struct {
		Name string `json:"name"`
	} `json:"device"`
	Software bool `json:"software"`
	CPUs     int  `json:"cpus"`
}

// times are in milliseconds.
type times struct {
	P50 float64 `json:"p50"`
	P99 float64 `json:"p99"`
}
