/* A correct adapter that does nothing. A test defines a hook, such as RENDER, as the
 * statements that end that function. */
#include "rendercap_adapter.h"

#include <math.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define FAIL(cause) return strcpy(report->error, cause), RC_FAILED
#define SAY(level, name) report->messages[report->message_count++] = (rc_message){level, name, "text"}
#define ACT(name, value) input->actions[input->action_count++] = (rc_action){name, value}
#define CHECK_THREAD if (!pthread_equal(((state *)engine)->thread, pthread_self())) FAIL("another thread")

typedef struct {
    pthread_t thread;
    const rc_texture *kept;
} state;

static int engines; /* started and not stopped */

static void describe(rc_info *info) {
    strcpy(info->name, "hooked");
    strcpy(info->version, "1.2");
    info->capabilities = RC_CAP_PLAYER_INPUT;
    info->buffers = RC_BUFFER_BIT(RC_BUFFER_COLOR) | RC_BUFFER_BIT(RC_BUFFER_ID);
    DESCRIBE;
}

static rc_status start(const rc_config *config, void **engine, rc_device *device, rc_report *report) {
    START;
    state *s = *engine = calloc(1, sizeof *s);
    s->thread = pthread_self();
    __atomic_add_fetch(&engines, 1, __ATOMIC_SEQ_CST);
    return RC_OK;
}

static rc_status commit(void *engine, const rc_commit *commit, rc_report *report) {
    state *s = engine;
    CHECK_THREAD;
    COMMIT;
    return RC_OK;
}

static rc_status render(void *engine, const rc_plan *plan, const rc_frame *frame, rc_report *report) {
    state *s = engine;
    uint32_t *ids = frame->pixels[RC_BUFFER_ID];
    CHECK_THREAD;
    RENDER;
    return RC_OK;
}

static rc_status poll_input(void *engine, int64_t frame, rc_input *input, rc_report *report) {
    CHECK_THREAD;
    POLL;
    return RC_OK;
}

static rc_status stop(void *engine, rc_report *report) {
    CHECK_THREAD;
    free(engine);
    __atomic_sub_fetch(&engines, 1, __ATOMIC_SEQ_CST);
    STOP;
    return RC_OK;
}

const rc_adapter *rendercap_adapter_entry(uint32_t host_version) {
    static rc_adapter table = {sizeof table, RC_INTERFACE_VERSION, describe, start, commit, render, stop, poll_input};
    ENTRY;
    return &table;
}
