package job

/*
#include <malloc.h>
#include <sys/resource.h>

// This runs before there are threads.
__attribute__((constructor)) static void tune_allocator(void) {
#ifdef M_ARENA_MAX
	// A software driver frees its lists of triangles after each frame. Given back to
	// the system, they would be faulted in again for the next.
	mallopt(M_TRIM_THRESHOLD, 64 << 20);
	mallopt(M_MMAP_THRESHOLD, 4 << 20);
	// glibc reserves 64 MiB of address space for each thread that allocates, which
	// under a cap leaves little for the scene.
	struct rlimit space;
	if (getrlimit(RLIMIT_AS, &space) == 0 && space.rlim_cur != RLIM_INFINITY) {
		mallopt(M_ARENA_MAX, 1);
	}
#endif
}
*/
import "C"
