package job

/*
#include <malloc.h>
#include <sys/resource.h>

// glibc reserves 64 MiB of address space for each thread that allocates, which
// under a cap leaves little for the scene. This runs before there are threads.
__attribute__((constructor)) static void spare_address_space(void) {
#ifdef M_ARENA_MAX
	struct rlimit space;
	if (getrlimit(RLIMIT_AS, &space) == 0 && space.rlim_cur != RLIM_INFINITY) {
		mallopt(M_ARENA_MAX, 1);
	}
#endif
}
*/
import "C"
