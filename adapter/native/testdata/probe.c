/* Writes all that it is given to the file that rc_config.device names, as lines of
 * a name and values, and fills each image with a byte of its own. */
#include "rendercap_adapter.h"

#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#define EACH(i, n) for (uint32_t i = 0; i < (n); i++)
#define ARRAY(p, n) EACH(k, (p) ? (n) : 0) fprintf(out, " %.17g", (double)(p)[k])
#define FIXED(a) EACH(k, sizeof(a) / sizeof((a)[0])) fprintf(out, " %.17g", (double)(a)[k])
#define VALUES(...) do { double v[] = {__VA_ARGS__}; FIXED(v); } while (0)
#define LINE(...) (fputc('\n', out), fprintf(out, __VA_ARGS__))

static void put_mesh(FILE *out, const rc_mesh *m) {
    uint32_t n = m->vertex_count;
    VALUES(m->topology, m->joint_count);
    ARRAY(m->positions, 3 * n); ARRAY(m->normals, 3 * n); ARRAY(m->tangents, 4 * n);
    ARRAY(m->uv[0], 2 * n); ARRAY(m->uv[1], 2 * n); ARRAY(m->colors, 4 * n); ARRAY(m->indices, m->index_count);
    EACH(i, m->influence_count) { ARRAY(m->influences[i].joints, 4 * n); ARRAY(m->influences[i].weights, 4 * n); }
    EACH(i, m->target_count) {
        ARRAY(m->targets[i].positions, 3 * n); ARRAY(m->targets[i].normals, 3 * n); ARRAY(m->targets[i].tangents, 3 * n);
    }
}

static void put_material(FILE *out, const rc_material *m) {
    FIXED(m->color); FIXED(m->emissive);
    VALUES(m->metallic, m->roughness, m->normal_scale, m->occlusion_strength, m->cutoff, m->unlit, m->double_sided, m->alpha);
    EACH(i, RC_MAP_COUNT) {
        const rc_map *u = &m->maps[i];
        if (u->texture == RC_NO_ASSET) continue;
        VALUES(i, u->texture, u->uv, u->mag, u->min, u->mip, u->wrap_u, u->wrap_v, u->rotation);
        FIXED(u->scale); FIXED(u->offset);
    }
}

static void put_resources(FILE *out, const rc_plan *p) {
    EACH(i, p->resource_count) {
        int32_t id = p->resources[i].id;
        const rc_mesh *mesh = rc_resource(p, id, RC_ASSET_MESH);
        const rc_material *material = rc_resource(p, id, RC_ASSET_MATERIAL);
        const rc_texture *t = rc_resource(p, id, RC_ASSET_TEXTURE);
        const rc_glyph_bank *b = rc_resource(p, id, RC_ASSET_GLYPH_BANK);
        LINE("resource%d", id);
        if (mesh) put_mesh(out, mesh);
        if (material) put_material(out, material);
        if (t) { VALUES(t->width, t->height); ARRAY(t->pixels, 4 * t->width * t->height); }
        if (b) { VALUES(b->width, b->height, b->tile_width, b->tile_height); ARRAY(b->pixels, 4 * b->width * b->height); }
    }
    LINE("default_material"); put_material(out, p->default_material);
    LINE("environment"); VALUES(p->environment_intensity, p->environment_rotation);
    const rc_environment_map *e = p->environment;
    if (e) { VALUES(e->width, e->height); ARRAY(e->pixels, 3 * e->width * e->height); }
}

static void put_plan(FILE *out, const rc_plan *p) {
    LINE("output");
    VALUES(p->frame, p->time, p->width, p->height, p->buffers, p->exposure, p->keep_temporal, p->history_length, p->still);
    FIXED(p->background);
    LINE("modes"); VALUES(p->tonemap == RC_TONEMAP_NEUTRAL, p->aa == RC_AA_TAA, p->reset == RC_RESET_START, p->reset == RC_RESET_NONE);
    const rc_camera *c = &p->camera;
    LINE("camera");
    FIXED(c->view); FIXED(c->projection); FIXED(c->previous_view); FIXED(c->previous_projection);
    FIXED(c->jitter); FIXED(c->previous_jitter); VALUES(c->z_near, c->z_far);
    LINE("draws");
    EACH(i, p->draw_count) {
        const rc_draw *d = &p->draws[i];
        VALUES(d->id, d->order, d->phase, d->key, d->object, d->mesh, d->material, d->count);
        FIXED(d->transform); FIXED(d->previous);
        VALUES(d->first_joint, d->first_weight, d->layer, d->first_particle, d->particle_count);
    }
    LINE("batches"); EACH(i, p->batch_count) VALUES(p->batches[i].first, p->batches[i].count);
    LINE("lights");
    EACH(i, p->light_count) {
        const rc_light *l = &p->lights[i];
        VALUES(l->type == RC_LIGHT_SPOT); FIXED(l->color); VALUES(l->intensity); FIXED(l->direction);
        VALUES(l->range, l->inner_angle, l->outer_angle); FIXED(l->position);
    }
#if RC_INTERFACE_VERSION > 1
    LINE("shadows");
    EACH(i, RC_HAS(p, shadow_views) ? p->shadow_view_count : 0) {
        const rc_shadow_view *s = &p->shadow_views[i];
        VALUES(p->shadow_size, s->light, s->until); FIXED(s->camera.view); FIXED(s->camera.projection);
        EACH(j, s->batch_count) VALUES(p->casters[s->batches[j].first].object, s->batches[j].count);
    }
#endif
    LINE("joints"); ARRAY(p->joints, 16 * p->joint_count);
    LINE("weights"); ARRAY(p->weights, p->weight_count);
    LINE("cells"); ARRAY(p->cells, p->cell_count);
    LINE("layers");
    EACH(i, p->layer_count) {
        const rc_layer *l = &p->layers[i];
        VALUES(l->glyphs, l->slot, l->first_cell, l->columns, l->rows, l->wrap);
        FIXED(l->origin); VALUES(l->zoom); FIXED(l->min); FIXED(l->max); FIXED(l->color);
        VALUES(l->motion_scale); FIXED(l->motion_offset);
    }
    LINE("particles");
    EACH(i, p->particle_count) {
        const rc_particle *q = &p->particles[i];
        FIXED(q->position); VALUES(q->diameter); FIXED(q->previous_position); VALUES(q->previous_diameter); FIXED(q->color);
    }
}

static void describe(rc_info *info) {
    strcpy(info->name, "probe");
    strcpy(info->version, "0.1");
    info->capabilities = RC_CAP_TAA;
#if RC_INTERFACE_VERSION > 1
    info->capabilities |= RC_CAP_SHADOWS;
#endif
    info->buffers = RC_BUFFER_BIT(RC_BUFFER_COUNT) - 1;
    info->wants_json = 1;
}

static rc_status start(const rc_config *config, void **engine, rc_device *device, rc_report *report) {
    *engine = fopen(config->device, "a");
    return *engine ? RC_OK : RC_FAILED;
}

static rc_status commit(void *engine, const rc_commit *c, rc_report *report) {
    FILE *out = engine;
    LINE("commit"); VALUES(c->version, c->derived, c->time);
    LINE("slots"); ARRAY(c->slots, c->slot_count);
    LINE("assets"); EACH(i, c->asset_count) VALUES(c->assets[i].id, c->assets[i].kind);
    LINE("kinds"); EACH(i, c->op_count) fprintf(out, " %s", c->ops[i].kind);
    LINE("json"); EACH(i, c->op_count) fprintf(out, " %s", c->ops[i].json);
    return fflush(out) ? RC_FAILED : RC_OK;
}

static rc_status render(void *engine, const rc_plan *p, const rc_frame *frame, rc_report *report) {
    static const size_t pixel[] = {4, 8, 4, 8, 8, 4}, temporal[] = {8, 8, 8, 8, 16};
    if (!RC_HAS(p, particles) || !RC_HAS(frame, temporal)) return RC_FAILED;
#if RC_INTERFACE_VERSION > 1
    EACH(i, RC_BUFFER_COUNT) if (frame->buffers[i] != rc_frame_pixels(frame, i)) return RC_FAILED;
    if (rc_frame_pixels(frame, frame->buffer_count)) return RC_FAILED;
#endif
    put_plan(engine, p);
    put_resources(engine, p);
    EACH(i, RC_BUFFER_COUNT) if (frame->pixels[i]) memset(frame->pixels[i], 1 + i, pixel[i] * p->width * p->height);
    EACH(i, RC_TEMPORAL_COUNT) if (frame->temporal[i]) memset(frame->temporal[i], 11 + i, temporal[i] * p->width * p->height);
    return fflush(engine) ? RC_FAILED : RC_OK;
}

static rc_status stop(void *engine, rc_report *report) { return fclose(engine) ? RC_FAILED : RC_OK; }

/* The table ends where readable memory does, so a host that reads past it crashes. */
const rc_adapter *rendercap_adapter_entry(uint32_t host_version) {
    size_t page = sysconf(_SC_PAGESIZE);
    char *memory = mmap(NULL, 2 * page, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (memory == MAP_FAILED || mprotect(memory + page, page, PROT_NONE)) return NULL;
    rc_adapter *table = (rc_adapter *)(memory + page) - 1;
    *table = (rc_adapter){sizeof *table, RC_INTERFACE_VERSION, describe, start, commit, render, stop};
    return table;
}
