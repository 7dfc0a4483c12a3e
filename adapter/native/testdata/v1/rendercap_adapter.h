/* Interface version 1, frozen. Libraries built on it must keep working: never edit it. */
#ifndef RENDERCAP_ADAPTER_H
#define RENDERCAP_ADAPTER_H
#include <stddef.h>
#include <stdint.h>
#ifdef __cplusplus
extern "C" {
#endif
#define RC_INTERFACE_VERSION 1
#define RC_HAS(p, field) ((size_t)((const char *)(&(p)->field + 1) - (const char *)(p)) <= (p)->size)
typedef int32_t rc_status;
enum { RC_OK = 0, RC_FAILED = 1 };
enum { RC_SEVERITY_WARNING = 1, RC_SEVERITY_ERROR = 2 };
typedef struct rc_message {
    uint32_t severity;
    char id[124];
    char text[896];
} rc_message;
typedef struct rc_report {
    uint32_t size;
    uint32_t message_capacity;
    rc_message *messages;
    uint32_t message_count;
    char error[1024];
} rc_report;
enum {
    RC_CAP_VALIDATION = 1 << 0,
    RC_CAP_MSAA = 1 << 1,
    RC_CAP_TAA = 1 << 2
};
enum {
    RC_BUFFER_COLOR,
    RC_BUFFER_HDR,
    RC_BUFFER_DEPTH,
    RC_BUFFER_NORMAL,
    RC_BUFFER_MOTION,
    RC_BUFFER_ID,
    RC_BUFFER_COUNT
};
#define RC_BUFFER_BIT(buffer) (1u << (buffer))
typedef struct rc_info {
    uint32_t size;
    uint32_t capabilities;
    uint32_t buffers;
    uint32_t wants_json;
    char name[64];
    char version[64];
} rc_info;
enum { RC_VALIDATION_AUTO, RC_VALIDATION_ON, RC_VALIDATION_OFF };
typedef struct rc_config {
    uint32_t size;
    uint32_t validation;
    const char *device;
} rc_config;
enum { RC_DEVICE_OTHER, RC_DEVICE_DISCRETE, RC_DEVICE_INTEGRATED, RC_DEVICE_VIRTUAL, RC_DEVICE_CPU };
typedef struct rc_device {
    uint32_t size;
    uint32_t type;
    uint32_t validating;
    char name[256], driver[256], api[64];
} rc_device;
#define RC_NO_ASSET INT32_MIN
enum { RC_TRIANGLES, RC_LINES, RC_POINTS };
typedef struct rc_influences {
    const uint16_t *joints;
    const float *weights;
} rc_influences;
typedef struct rc_target {
    const float *positions, *normals, *tangents;
} rc_target;
typedef struct rc_mesh {
    uint32_t size;
    uint32_t topology;
    uint32_t vertex_count, index_count;
    uint32_t influence_count, target_count;
    uint32_t joint_count;
    const float *positions;
    const float *normals;
    const float *tangents;
    const float *uv[2];
    const float *colors;
    const uint32_t *indices;
    const rc_influences *influences;
    const rc_target *targets;
} rc_mesh;
typedef struct rc_texture {
    uint32_t size;
    uint32_t width, height;
    const uint8_t *pixels;
} rc_texture;
enum { RC_FILTER_LINEAR, RC_FILTER_NEAREST, RC_FILTER_NONE  };
enum { RC_WRAP_REPEAT, RC_WRAP_CLAMP, RC_WRAP_MIRROR };
typedef struct rc_map {
    int32_t texture;
    uint32_t uv;
    uint32_t mag, min, mip, wrap_u, wrap_v;
    float scale[2], rotation, offset[2];
} rc_map;
enum { RC_MAP_COLOR, RC_MAP_METALLIC_ROUGHNESS, RC_MAP_NORMAL, RC_MAP_OCCLUSION, RC_MAP_EMISSIVE, RC_MAP_COUNT };
enum { RC_ALPHA_OPAQUE, RC_ALPHA_MASK, RC_ALPHA_BLEND };
typedef struct rc_material {
    uint32_t size;
    uint32_t alpha, unlit, double_sided;
    float color[4], emissive[3];
    float metallic, roughness, normal_scale, occlusion_strength, cutoff;
    rc_map maps[RC_MAP_COUNT];
} rc_material;
typedef struct rc_glyph_bank {
    uint32_t size;
    uint32_t width, height, tile_width, tile_height;
    const uint8_t *pixels;
} rc_glyph_bank;
typedef struct rc_environment_map {
    uint32_t size;
    uint32_t width, height;
    const float *pixels;
} rc_environment_map;
enum {
    RC_ASSET_RELEASED,
    RC_ASSET_OTHER,
    RC_ASSET_MESH,
    RC_ASSET_TEXTURE,
    RC_ASSET_MATERIAL,
    RC_ASSET_GLYPH_BANK,
    RC_ASSET_ENVIRONMENT_MAP
};
typedef struct rc_asset {
    int32_t id;
    uint32_t kind;
    const void *data;
} rc_asset;
typedef struct rc_op {
    const char *kind;
    const char *json;
} rc_op;
typedef struct rc_commit {
    uint32_t size;
    uint32_t derived;
    uint64_t version;
    double time;
    uint32_t op_count, asset_count, slot_count;
    const rc_op *ops;
    const rc_asset *assets;
    const int32_t *slots;
} rc_commit;
enum {
    RC_KEY_BLEND = 1 << 0,
    RC_KEY_DEPTH_WRITE = 1 << 1,
    RC_KEY_DEPTH_READ = 1 << 2,
    RC_KEY_CULL_BACK = 1 << 3,
    RC_KEY_CULL_FRONT = 1 << 4,
    RC_KEY_ALPHA_TEST = 1 << 5,
    RC_KEY_LINES = 1 << 6,
    RC_KEY_POINTS = 1 << 7,
    RC_KEY_MIRRORED = 1 << 8,
    RC_KEY_UNLIT = 1 << 9,
    RC_KEY_FLAT = 1 << 10,
    RC_KEY_TANGENTS = 1 << 11,
    RC_KEY_VERTEX_COLOR = 1 << 12,
    RC_KEY_COLOR_MAP = 1 << 13,
    RC_KEY_METALLIC_ROUGHNESS_MAP = 1 << 14,
    RC_KEY_NORMAL_MAP = 1 << 15,
    RC_KEY_OCCLUSION_MAP = 1 << 16,
    RC_KEY_EMISSIVE_MAP = 1 << 17,
    RC_KEY_SKINNED = 1 << 18,
    RC_KEY_MORPHED = 1 << 19,
    RC_KEY_PARTICLES = 1 << 20,
    RC_KEY_LAYER = 1 << 21
};
enum {
    RC_PHASE_TERRAIN,
    RC_PHASE_OPAQUE,
    RC_PHASE_ALPHA_TEST,
    RC_PHASE_TRANSPARENT,
    RC_PHASE_EFFECTS,
    RC_PHASE_DEBUG,
    RC_PHASE_UI
};
typedef struct rc_draw {
    uint64_t id, order;
    uint32_t phase, key;
    uint32_t object;
    int32_t mesh, material;
    uint32_t count;
    float transform[16], previous[16];
    uint32_t first_joint, first_weight;
    uint32_t layer;
    uint32_t first_particle, particle_count;
} rc_draw;
typedef struct rc_batch {
    uint32_t first, count;
} rc_batch;
typedef struct rc_camera {
    float view[16], projection[16], previous_view[16], previous_projection[16];
    float jitter[2], previous_jitter[2];
    float z_near, z_far;
} rc_camera;
enum { RC_LIGHT_DIRECTIONAL, RC_LIGHT_POINT, RC_LIGHT_SPOT };
typedef struct rc_light {
    uint32_t type;
    float color[3], intensity;
    float position[3], direction[3];
    float range;
    float inner_angle, outer_angle;
} rc_light;
#define RC_CELL_TILE(cell) ((int32_t)((cell) & 0x1FFFFFFFu) - 1)
#define RC_CELL_FLIP_X 0x20000000u
#define RC_CELL_FLIP_Y 0x40000000u
#define RC_CELL_FLIP_DIAGONAL 0x80000000u
typedef struct rc_layer {
    int32_t glyphs;
    uint32_t slot;
    uint32_t first_cell, columns, rows;
    uint32_t wrap;
    float origin[2], zoom;
    int32_t min[2], max[2];
    float color[4];
    float motion_scale, motion_offset[2];
} rc_layer;
typedef struct rc_particle {
    float position[3], diameter;
    float previous_position[3], previous_diameter;
    float color[4];
} rc_particle;
enum { RC_TONEMAP_NONE, RC_TONEMAP_NEUTRAL  };
enum { RC_AA_NONE, RC_AA_MSAA, RC_AA_TAA };
enum { RC_RESET_NONE, RC_RESET_START, RC_RESET_RESIZE, RC_RESET_CUT, RC_RESET_RESYNC, RC_RESET_MODE };
typedef struct rc_plan {
    uint32_t size;
    uint32_t width, height;
    uint32_t buffers;
    int64_t frame;
    double time;
    float background[4];
    float exposure;
    uint32_t tonemap, aa;
    uint32_t keep_temporal;
    uint32_t reset;
    uint32_t history_length;
    uint32_t still;
    rc_camera camera;
    float environment_intensity, environment_rotation;
    const rc_environment_map *environment;
    const rc_material *default_material;
    uint32_t draw_count, batch_count, resource_count, light_count;
    uint32_t joint_count, weight_count, layer_count, cell_count, particle_count;
    const rc_draw *draws;
    const rc_batch *batches;
    const rc_asset *resources;
    const rc_light *lights;
    const float *joints;
    const float *weights;
    const rc_layer *layers;
    const uint32_t *cells;
    const rc_particle *particles;
} rc_plan;
static inline const void *rc_resource(const rc_plan *plan, int32_t id, uint32_t kind) {
    uint32_t low = 0, high = plan->resource_count;
    while (low < high) {
        uint32_t middle = low + (high - low) / 2;
        const rc_asset *asset = &plan->resources[middle];
        if (asset->id == id) return asset->kind == kind ? asset->data : NULL;
        if (asset->id < id) low = middle + 1;
        else high = middle;
    }
    return NULL;
}
enum {
    RC_TEMPORAL_COLOR,
    RC_TEMPORAL_HISTORY_COLOR,
    RC_TEMPORAL_NORMAL,
    RC_TEMPORAL_HISTORY_NORMAL,
    RC_TEMPORAL_GEOMETRY,
    RC_TEMPORAL_COUNT
};
typedef struct rc_frame {
    uint32_t size;
    void *pixels[RC_BUFFER_COUNT];
    void *temporal[RC_TEMPORAL_COUNT];
} rc_frame;
typedef struct rc_adapter {
    uint32_t size;
    uint32_t interface_version;
    void (*describe)(rc_info *info);
    rc_status (*start)(const rc_config *config, void **engine, rc_device *device, rc_report *report);
    rc_status (*commit)(void *engine, const rc_commit *commit, rc_report *report);
    rc_status (*render)(void *engine, const rc_plan *plan, const rc_frame *frame, rc_report *report);
    rc_status (*stop)(void *engine, rc_report *report);
} rc_adapter;
#if defined(__GNUC__)
__attribute__((visibility("default")))
#endif
const rc_adapter *rendercap_adapter_entry(uint32_t host_version);
#ifdef __cplusplus
}
#endif
#endif
