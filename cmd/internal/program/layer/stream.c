#include "layer.h"

#include <errno.h>
#include <stdio.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

Settings settings;
_Atomic uint64_t presents;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static Log outgoing;
static int peer = -1;

void *need(void *allocated) {
	if (!allocated) {
		fputs("rendercap: the layer is out of memory\n", stderr);
		abort();
	}
	return allocated;
}

void append(Log *log, const void *data, size_t size) {
	if (size == 0) return;
	if (log->size + size > log->room) {
		log->room = 2 * (log->size + size);
		log->data = need(realloc(log->data, log->room));
	}
	memcpy(log->data + log->size, data, size);
	log->size += size;
}

void put(Log *log, const char *name, const void *head, size_t head_size, const void *tail, size_t tail_size) {
	size_t name_size = strlen(name) + 1;
	append(log, WORDS(name_size + head_size + tail_size));
	append(log, name, name_size);
	append(log, head, head_size);
	append(log, tail, tail_size);
}

void put_text(Log *log, const char *name, uint64_t id, const char *text) {
	put(log, name, &id, sizeof id, text, text ? strlen(text) : 0);
}

// The program ends with rendercap, even if it has left its process group.
static void transmit(const char *data, size_t size) {
	while (size > 0 && settings.connected) {
		ssize_t sent = send(peer, data, size, MSG_NOSIGNAL);
		if (sent < 0 && errno == EINTR) continue;
		if (sent < 0) _exit(1);
		data += sent;
		size -= sent;
	}
}

void await_end(void) {
	char byte;
	while (read(peer, &byte, 1) < 0 && errno == EINTR) {}
	_exit(0);
}

static void dial(void) {
	struct sockaddr_un address = {.sun_family = AF_UNIX};
	const char *path = getenv("RENDERCAP_SOCKET");
	if (!path || strlen(path) >= sizeof address.sun_path) return;
	strcpy(address.sun_path, path);
	peer = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0);
	setsockopt(peer, SOL_SOCKET, SO_SNDBUF, &(int){8 << 20}, sizeof(int));
	uint64_t told[4];
	if (connect(peer, (struct sockaddr *)&address, sizeof address) != 0) return;
	ssize_t got;
	do got = recv(peer, told, sizeof told, MSG_WAITALL);
	while (got < 0 && errno == EINTR);
	if (got != sizeof told) return;
	settings.skip = told[0];
	settings.frames = told[1];
	settings.times_only = told[2];
	settings.validation = told[3];
	settings.connected = true;
}

void connect_once(void) {
	static pthread_once_t once = PTHREAD_ONCE_INIT;
	pthread_once(&once, dial);
}

bool taking(void) { return settings.connected && !settings.times_only && presents >= settings.skip; }

Log *begin_send(void) {
	pthread_mutex_lock(&lock);
	return &outgoing;
}

static void flush_outgoing(void) {
	transmit(outgoing.data, outgoing.size);
	outgoing.size = 0;
}

void end_send(bool flush) {
	if (flush || outgoing.size > 1 << 18) flush_outgoing();
	pthread_mutex_unlock(&lock);
}

// send_pixels adds a record with no copy. It stands between begin_send and end_send.
void send_pixels(const void *pixels, size_t size) {
	append(&outgoing, WORDS(sizeof "pixels" + size));
	append(&outgoing, "pixels", sizeof "pixels");
	flush_outgoing();
	transmit(pixels, size);
}
