/* A rendercap adapter that draws flat-shaded triangles and glyph layers on the CPU.
 * From the repository's root:
 *
 *     cc -std=c99 -O2 -shared -fPIC -I adapter/native -o flat.so examples/adapter/flat.c -lm
 *     rendercap check flat.so
 *     rendercap capture --adapter ./flat.so --buffers color,depth,id -o out/flat
 *
 * It leaves out lights, tone curves, lines, points and particles. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "rendercap_adapter.h"

typedef struct { double x, y, z; } vec3;

typedef struct {
    float light[4]; /* linear, premultiplied */
    float depth;    /* metres; 0 where there is no surface */
    uint32_t id;
} pixel;

typedef struct {
    pixel *pixels;
    size_t capacity;
    float linear[256]; /* of each sRGB byte */
} engine;

/* What the triangles of one draw share. */
typedef struct {
    const rc_draw *draw;
    const rc_mesh *mesh;
    const rc_material *material;
    const rc_texture *texture; /* NULL without a colour map */
} surface;

static vec3 add_scaled(vec3 a, vec3 b, double k) { return (vec3){a.x + k * b.x, a.y + k * b.y, a.z + k * b.z}; }
static vec3 cross(vec3 a, vec3 b) { return (vec3){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x}; }
static double dot(vec3 a, vec3 b) { return a.x * b.x + a.y * b.y + a.z * b.z; }
static vec3 load(const float *array, size_t i) { return (vec3){array[3 * i], array[3 * i + 1], array[3 * i + 2]}; }
static float clamp(float v, float low, float high) { return fminf(fmaxf(v, low), high); }

/* row is one coordinate of the point p under the matrix m. */
static double row(const float *m, int r, vec3 p) { return m[r] * p.x + m[4 + r] * p.y + m[8 + r] * p.z + m[12 + r]; }
static vec3 transform(const float *m, vec3 p) { return (vec3){row(m, 0, p), row(m, 1, p), row(m, 2, p)}; }

/* over paints a linear colour with straight alpha. */
static void over(pixel *p, const float color[4]) {
    for (int c = 0; c < 4; c++) p->light[c] += ((c < 3 ? color[c] : 1) - p->light[c]) * color[3];
}

/* tint multiplies a colour by an sRGB texel. */
static void tint(const engine *e, float color[4], const uint8_t *texel) {
    for (int c = 0; c < 4; c++) color[c] *= c < 3 ? e->linear[texel[c]] : texel[c] / 255.0f;
}

/* pose returns vertex v in view space: morphed, skinned and placed. */
static vec3 pose(const rc_plan *plan, const surface *s, size_t v) {
    const rc_mesh *mesh = s->mesh;
    vec3 p = load(mesh->positions, v);
    for (uint32_t t = 0; s->draw->key & RC_KEY_MORPHED && t < mesh->target_count; t++)
        if (mesh->targets[t].positions)
            p = add_scaled(p, load(mesh->targets[t].positions, v), plan->weights[s->draw->first_weight + t]);

    vec3 sum = {0, 0, 0};
    float total = 0;
    for (uint32_t i = 0; s->draw->key & RC_KEY_SKINNED && i < 4 * mesh->influence_count; i++) {
        const rc_influences *set = &mesh->influences[i / 4];
        float weight = set->weights[4 * v + i % 4];
        if (weight == 0) continue; /* its joint need not exist */
        size_t joint = s->draw->first_joint + set->joints[4 * v + i % 4];
        sum = add_scaled(sum, transform(&plan->joints[16 * joint], p), weight);
        total += weight;
    }
    if (total > 0) p = (vec3){sum.x / total, sum.y / total, sum.z / total};
    return transform(plan->camera.view, transform(s->draw->transform, p));
}

/* base_color gives the colour where the vertices v have the weights w. It reads
 * the nearest texel, and repeats the texture. */
static void base_color(const engine *e, const surface *s, const size_t v[3], const float w[3], float color[4]) {
    const float *colors = s->mesh->colors, *uv = s->mesh->uv[s->material->maps[RC_MAP_COLOR].uv];
    for (int c = 0; c < 4; c++) {
        color[c] = s->material->color[c];
        if (colors) color[c] *= w[0] * colors[4 * v[0] + c] + w[1] * colors[4 * v[1] + c] + w[2] * colors[4 * v[2] + c];
    }
    if (!s->texture || !uv) return;
    size_t at[2];
    for (int c = 0; c < 2; c++) {
        float t = w[0] * uv[2 * v[0] + c] + w[1] * uv[2 * v[1] + c] + w[2] * uv[2 * v[2] + c];
        float side = (float)(c ? s->texture->height : s->texture->width);
        at[c] = (size_t)clamp((t - floorf(t)) * side, 0, side - 1);
    }
    tint(e, color, &s->texture->pixels[4 * (at[1] * s->texture->width + at[0])]);
}

/* inside gives a point that lies on an edge to just one of the triangles that share it. */
static int inside(vec3 edge, double value) { return (value != 0 ? value : edge.x != 0 ? edge.x : edge.y) > 0; }

/* draw_triangle works in homogeneous pixel coordinates (x w, y w, w). Edge functions
 * there give perspective-correct weights, and hold behind the camera too, so a
 * test of each pixel's depth is all the clipping that is needed. */
static void draw_triangle(engine *e, const rc_plan *plan, const surface *s, const size_t v[3]) {
    const float *projection = plan->camera.projection;
    const double width = plan->width, height = plan->height;
    const uint32_t key = s->draw->key;
    vec3 view[3], h[3], edge[3];
    double left = width, right = 0, top = height, bottom = 0;
    for (int i = 0; i < 3; i++) {
        view[i] = pose(plan, s, v[i]);
        double w = row(projection, 3, view[i]);
        h[i] = (vec3){(w + row(projection, 0, view[i])) * width / 2, (w - row(projection, 1, view[i])) * height / 2, w};
        left = fmin(left, w > 0 ? h[i].x / w : 0), right = fmax(right, w > 0 ? h[i].x / w : width);
        top = fmin(top, w > 0 ? h[i].y / w : 0), bottom = fmax(bottom, w > 0 ? h[i].y / w : height);
    }
    const double area = dot(cross(h[1], h[2]), h[0]); /* negative if anticlockwise, as y points down */
    const int front = (area < 0) != !!(key & RC_KEY_MIRRORED);
    if (area == 0 || key & (front ? RC_KEY_CULL_FRONT : RC_KEY_CULL_BACK)) return;
    for (int i = 0; i < 3; i++) {
        vec3 a = h[(i + 1) % 3], b = h[(i + 2) % 3];
        edge[i] = area > 0 ? cross(a, b) : cross(b, a);
    }

    const vec3 normal = cross(add_scaled(view[1], view[0], -1), add_scaled(view[2], view[0], -1));
    const float facing = clamp((float)(fabs(normal.z) / sqrt(dot(normal, normal))), 0, 1);
    const float shade = key & RC_KEY_UNLIT ? 1 : 0.15f + 0.85f * facing;

    const int x0 = (int)fmax(left, 0), x1 = (int)ceil(fmin(right, width));
    const int y0 = (int)fmax(top, 0), y1 = (int)ceil(fmin(bottom, height));
    for (int y = y0; y < y1; y++)
        for (int x = x0; x < x1; x++) {
            const vec3 centre = {x + 0.5, y + 0.5, 1};
            const double at[3] = {dot(edge[0], centre), dot(edge[1], centre), dot(edge[2], centre)};
            if (!inside(edge[0], at[0]) || !inside(edge[1], at[1]) || !inside(edge[2], at[2])) continue;
            float w[3], color[4], depth = 0;
            for (int i = 0; i < 3; i++) {
                w[i] = (float)(at[i] / (at[0] + at[1] + at[2]));
                depth -= w[i] * (float)view[i].z;
            }

            pixel *p = &e->pixels[(size_t)y * plan->width + (size_t)x];
            if (!(depth >= plan->camera.z_near && depth <= plan->camera.z_far)) continue;
            if (key & (RC_KEY_DEPTH_WRITE | RC_KEY_DEPTH_READ) && p->depth > 0 && depth > p->depth) continue;
            base_color(e, s, v, w, color);
            if (key & RC_KEY_ALPHA_TEST && color[3] < s->material->cutoff) continue;
            for (int c = 0; c < 3; c++) color[c] *= shade;
            if (!(key & RC_KEY_BLEND)) color[3] = 1, p->id = s->draw->object;
            if (key & RC_KEY_DEPTH_WRITE) p->depth = depth;
            over(p, color);
        }
}

static void draw_mesh(engine *e, const rc_plan *plan, const rc_draw *draw) {
    surface s = {draw, rc_resource(plan, draw->mesh, RC_ASSET_MESH), rc_resource(plan, draw->material, RC_ASSET_MATERIAL), NULL};
    if (!s.material) s.material = plan->default_material;
    s.texture = rc_resource(plan, s.material->maps[RC_MAP_COLOR].texture, RC_ASSET_TEXTURE);
    for (size_t first = 0; first + 3 <= draw->count; first += 3) {
        size_t v[3];
        for (size_t i = 0; i < 3; i++) v[i] = s.mesh->indices ? s.mesh->indices[first + i] : first + i;
        draw_triangle(e, plan, &s, v);
    }
}

static void draw_layer(engine *e, const rc_plan *plan, const rc_draw *draw) {
    const rc_layer *layer = &plan->layers[draw->layer];
    const rc_glyph_bank *bank = rc_resource(plan, layer->glyphs, RC_ASSET_GLYPH_BANK);
    const size_t w = bank->tile_width, h = bank->tile_height, across = bank->width / w;
    for (int y = layer->min[1]; y < layer->max[1]; y++)
        for (int x = layer->min[0]; x < layer->max[0]; x++) {
            size_t u = (size_t)fmaxf(((float)x + 0.5f - layer->origin[0]) / layer->zoom, 0);
            size_t v = (size_t)fmaxf(((float)y + 0.5f - layer->origin[1]) / layer->zoom, 0);
            uint32_t cell = plan->cells[layer->first_cell + v / h % layer->rows * layer->columns + u / w % layer->columns];
            if (RC_CELL_TILE(cell) < 0) continue;
            u = cell & RC_CELL_FLIP_X ? w - 1 - u % w : u % w;
            v = cell & RC_CELL_FLIP_Y ? h - 1 - v % h : v % h;
            if (cell & RC_CELL_FLIP_DIAGONAL) {
                size_t swapped = u * h / w;
                u = v * w / h, v = swapped;
            }
            size_t tile = (size_t)RC_CELL_TILE(cell);
            float color[4];
            memcpy(color, layer->color, sizeof color);
            tint(e, color, &bank->pixels[4 * ((tile / across * h + v) * bank->width + tile % across * w + u)]);
            if (color[3] == 0) continue;
            pixel *p = &e->pixels[(size_t)y * plan->width + (size_t)x];
            over(p, color);
            p->id = draw->object;
        }
}

static uint8_t to_byte(float v) { return (uint8_t)(255 * clamp(v, 0, 1) + 0.5f); }
static float to_srgb(float v) { return v <= 0.0031308f ? 12.92f * v : 1.055f * powf(v, 1 / 2.4f) - 0.055f; }

/* resolve fills the buffers that the host asked for; the others are NULL. */
static void resolve(const pixel *pixels, size_t count, const rc_frame *frame) {
    uint8_t *color = frame->pixels[RC_BUFFER_COLOR];
    float *depth = frame->pixels[RC_BUFFER_DEPTH];
    uint32_t *id = frame->pixels[RC_BUFFER_ID];
    for (size_t i = 0; i < count; i++) {
        const float *light = pixels[i].light;
        for (size_t c = 0; color && light[3] > 0 && c < 4; c++)
            color[4 * i + c] = to_byte(c < 3 ? to_srgb(light[c] / light[3]) : light[3]);
        if (depth) depth[i] = pixels[i].depth;
        if (id) id[i] = pixels[i].id;
    }
}

/* ---- The interface ---- */

static rc_status fail(rc_report *report, const char *cause) {
    snprintf(report->error, sizeof report->error, "%s", cause);
    return RC_FAILED;
}

static void describe(rc_info *info) {
    strcpy(info->name, "flat");
    strcpy(info->version, "1.0");
    info->capabilities = RC_CAP_PLAYER_INPUT;
    info->buffers = RC_BUFFER_BIT(RC_BUFFER_COLOR) | RC_BUFFER_BIT(RC_BUFFER_DEPTH) | RC_BUFFER_BIT(RC_BUFFER_ID);
}

static rc_status start(const rc_config *config, void **out, rc_device *device, rc_report *report) {
    (void)config;
    engine *e = calloc(1, sizeof *e);
    if (!e) return fail(report, "out of memory");
    for (int i = 0; i < 256; i++) {
        float v = (float)i / 255;
        e->linear[i] = v <= 0.04045f ? v / 12.92f : powf((v + 0.055f) / 1.055f, 2.4f);
    }
    device->type = RC_DEVICE_CPU;
    strcpy(device->name, "flat rasteriser");
    *out = e;
    return RC_OK;
}

/* An engine on a GPU would upload delta->assets here. This one reads them from each plan. */
static rc_status commit(void *self, const rc_commit *delta, rc_report *report) {
    (void)self, (void)delta, (void)report;
    return RC_OK;
}

static rc_status render(void *self, const rc_plan *plan, const rc_frame *frame, rc_report *report) {
    engine *e = self;
    const size_t count = (size_t)plan->width * plan->height;
    if (count > e->capacity) {
        pixel *grown = realloc(e->pixels, count * sizeof *grown);
        if (!grown) return fail(report, "out of memory");
        e->pixels = grown, e->capacity = count;
    }
    pixel background = {{0, 0, 0, 0}, 0, 0};
    over(&background, plan->background);
    for (size_t i = 0; i < count; i++) e->pixels[i] = background;

    for (uint32_t i = 0; i < plan->draw_count; i++) {
        const rc_draw *draw = &plan->draws[i];
        if (draw->key & RC_KEY_LAYER) draw_layer(e, plan, draw);
        else if (!(draw->key & (RC_KEY_LINES | RC_KEY_POINTS | RC_KEY_PARTICLES))) draw_mesh(e, plan, draw);
    }
    resolve(e->pixels, count, frame);
    return RC_OK;
}

static rc_status stop(void *self, rc_report *report) {
    (void)report;
    free(((engine *)self)->pixels);
    free(self);
    return RC_OK;
}

/* With no window to read keys from, its player walks right for 60 frames, then left. */
static rc_status poll_input(void *self, int64_t frame, rc_input *input, rc_report *report) {
    (void)self, (void)report;
    input->actions[0] = (rc_action){"move_x", frame / 60 % 2 ? -1.0f : 1.0f};
    input->action_count = 1;
    return RC_OK;
}

const rc_adapter *rendercap_adapter_entry(uint32_t host_version) {
    /* The version is the one that this code implements, whatever header it is built with. */
    static const rc_adapter table = {sizeof table, 2, describe, start, commit, render, stop, poll_input};
    (void)host_version;
    return &table;
}
