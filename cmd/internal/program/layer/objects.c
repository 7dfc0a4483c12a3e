#include "layer.h"

typedef struct Entry {
	struct Entry *next;
	Kind kind;
	uint64_t id, parent;
	void *value;
} Entry;

static pthread_rwlock_t lock = PTHREAD_RWLOCK_INITIALIZER;
static Entry *buckets[1 << 12];
// removals tells a thread that the entry it found last may be gone.
static _Atomic uint64_t removals;

static Entry **bucket(uint64_t id) { return &buckets[id * 0x9e3779b97f4a7c15u >> 52]; }

static void unlink_entry(Entry **link) {
	Entry *e = *link;
	*link = e->next;
	removals++;
	if (e->kind == COMMANDS) free(((Commands *)e->value)->log.data);
	free(e->value);
	free(e);
}

static Entry **link_to(Kind kind, uint64_t id) {
	Entry **link = bucket(id);
	while (*link && ((*link)->kind != kind || (*link)->id != id)) link = &(*link)->next;
	return link;
}

void *remember(Kind kind, uint64_t id, uint64_t parent, size_t size) {
	Entry *e = need(malloc(sizeof *e));
	void *value = need(calloc(1, size));
	pthread_rwlock_wrlock(&lock);
	Entry **old = link_to(kind, id);
	if (*old) unlink_entry(old);
	*e = (Entry){*bucket(id), kind, id, parent, value};
	*bucket(id) = e;
	pthread_rwlock_unlock(&lock);
	return value;
}

void *find(Kind kind, uint64_t id) {
	// A thread records many commands in one buffer, and takes no lock for them.
	static _Thread_local Entry last;
	static _Thread_local uint64_t as_of;
	if (last.value && last.id == id && last.kind == kind && as_of == removals) return last.value;
	pthread_rwlock_rdlock(&lock);
	Entry *e = *link_to(kind, id);
	last = e ? *e : (Entry){0};
	as_of = removals;
	pthread_rwlock_unlock(&lock);
	return last.value;
}

void forget(Kind kind, uint64_t id) {
	pthread_rwlock_wrlock(&lock);
	Entry **link = link_to(kind, id);
	if (*link) unlink_entry(link);
	pthread_rwlock_unlock(&lock);
}

void forget_children(Kind kind, uint64_t parent) {
	pthread_rwlock_wrlock(&lock);
	for (size_t i = 0; i < COUNT(buckets); i++) {
		for (Entry **link = &buckets[i]; *link;) {
			if ((*link)->kind == kind && (*link)->parent == parent) unlink_entry(link);
			else link = &(*link)->next;
		}
	}
	pthread_rwlock_unlock(&lock);
}
