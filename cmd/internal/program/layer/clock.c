// The fixed clock. These functions replace the C library's only when the layer is also preloaded.
#include "layer.h"

#include <dlfcn.h>
#include <sys/time.h>

#define SECOND 1000000000u

static int (*real_clock)(clockid_t, struct timespec *);
static uint64_t step_ns;

static void prepare(void) {
	real_clock = dlsym(RTLD_NEXT, "clock_gettime");
	const char *step = getenv("RENDERCAP_STEP_NS");
	step_ns = step ? strtoull(step, NULL, 10) : 0;
}

static int read_real(clockid_t clock, struct timespec *t) {
	static pthread_once_t once = PTHREAD_ONCE_INIT;
	pthread_once(&once, prepare);
	return real_clock(clock, t);
}

uint64_t real_ns(clockid_t clock) {
	struct timespec t;
	read_real(clock, &t);
	return (uint64_t)t.tv_sec * SECOND + t.tv_nsec;
}

// Drivers keep the real clock, from which they make the deadlines of their waits.
static bool is_driver(void *caller) {
	static const char *const parts[] = {"libvulkan", "libVkLayer", "_dri.so", "libgallium", "libnvidia", "libGLX", "amdvlk", "swiftshader", "libLLVM"};
	static _Thread_local struct { void *caller; bool driver; } known[61];
	size_t slot = (uintptr_t)caller % COUNT(known);
	if (known[slot].caller != caller) {
		Dl_info info;
		const char *file = dladdr(caller, &info) && info.dli_fname ? strrchr(info.dli_fname, '/') : NULL;
		known[slot].caller = caller;
		known[slot].driver = false;
		for (size_t i = 0; file && i < COUNT(parts); i++) known[slot].driver |= strstr(file, parts[i]) != NULL;
	}
	return known[slot].driver;
}

// A thread that reads the clock very often in one frame is waiting for it to move, so for that thread it creeps.
static uint64_t elapsed_ns(void) {
	static _Thread_local uint64_t frame, reads, last;
	uint64_t now = presents;
	if (frame != now) frame = now, reads = 0;
	if (last < now * step_ns) last = now * step_ns;
	if (++reads > 1000) last += 50000;
	return last;
}

static int read_clock(clockid_t clock, struct timespec *t, void *caller) {
	int result = read_real(clock, t);
	bool calendar = clock == CLOCK_REALTIME || clock == CLOCK_REALTIME_COARSE;
	bool steady = clock == CLOCK_MONOTONIC || clock == CLOCK_MONOTONIC_RAW || clock == CLOCK_MONOTONIC_COARSE || clock == CLOCK_BOOTTIME;
	if (result != 0 || step_ns == 0 || !(calendar || steady) || is_driver(caller)) return result;
	uint64_t ns = elapsed_ns();
	// Both begin in the real clock's past, so that no deadline made from them lies far ahead.
	*t = (struct timespec){(calendar ? 1577836800 : 1) + ns / SECOND, ns % SECOND};
	return 0;
}

EXPORT int clock_gettime(clockid_t clock, struct timespec *t) { return read_clock(clock, t, __builtin_return_address(0)); }

EXPORT int gettimeofday(struct timeval *restrict out, void *restrict zone) {
	struct timespec t;
	struct timeval *volatile wanted = out; // the header rules out the null that the kernel allows
	read_clock(CLOCK_REALTIME, &t, __builtin_return_address(0));
	if (wanted) *wanted = (struct timeval){t.tv_sec, t.tv_nsec / 1000};
	if (zone) memset(zone, 0, sizeof(struct timezone));
	return 0;
}

EXPORT time_t time(time_t *out) {
	struct timespec t;
	read_clock(CLOCK_REALTIME, &t, __builtin_return_address(0));
	if (out) *out = t.tv_sec;
	return t.tv_sec;
}

// C++'s clocks are replaced too. Otherwise its library would be the caller, for a driver as for the program.
#define CHRONO(symbol, clock) \
	EXPORT int64_t symbol(void) { \
		struct timespec t; \
		read_clock(clock, &t, __builtin_return_address(0)); \
		return (int64_t)t.tv_sec * SECOND + t.tv_nsec; \
	}
CHRONO(_ZNSt6chrono3_V212steady_clock3nowEv, CLOCK_MONOTONIC)
CHRONO(_ZNSt6chrono3_V212system_clock3nowEv, CLOCK_REALTIME)
