/* The interface between rendercap (the host) and an engine in a shared library
 * (the adapter). It needs C99 or C++11, and nothing to link against.
 *
 *     cc -shared -fPIC -O2 -o engine.so engine.c
 *     rendercap check engine.so
 *     rendercap capture model.glb --adapter ./engine.so -o out
 *
 * Calls. The host calls rendercap_adapter_entry, then describe; then start, any
 * mix of commit, render and poll_input, and stop. From start to stop, an engine's
 * calls come one at a time on one thread, not always the main thread. Several
 * engines may run at once, each on its own thread, so keep state in the engine.
 * No exception or longjmp may leave a call. The library is never unloaded.
 *
 * Ownership. Neither side frees the other's memory.
 *   - The adapter owns its rc_adapter table and its engine.
 *   - The host owns all else, results included: the adapter fills in zeroed
 *     structs and buffers, and never changes their sizes or pointers.
 *   - Arguments, and all that they point to, are valid during the call.
 *   - The one exception: an rc_mesh, rc_texture, rc_material, rc_glyph_bank or
 *     rc_environment_map, with its arrays, stays valid and unchanged until the
 *     commit that replaces or releases it returns, or stop returns.
 *
 * Growth. A struct that starts with `size` holds its sizeof as its maker compiled
 * it, and grows only at its end; RC_HAS tells whether a field is there. A struct
 * without `size` lies in an array or another struct, and never changes. Ignore
 * asset kinds and key bits that you do not know.
 *
 * Conventions. Space is right-handed, y up, in metres. Matrices are column-major.
 * Pixel coordinates have x right and y down from the top left corner. Images are
 * tightly packed, top row first. Colours are linear unless marked sRGB. Strings
 * are UTF-8 and end with a zero byte. An absent or empty array is NULL.
 */
#ifndef RENDERCAP_ADAPTER_H
#define RENDERCAP_ADAPTER_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* The newest version. Version 2 adds poll_input and RC_CAP_PLAYER_INPUT. */
#define RC_INTERFACE_VERSION 2

/* RC_HAS is true if the struct at p, which has a size, includes field. */
#define RC_HAS(p, field) ((size_t)((const char *)(&(p)->field + 1) - (const char *)(p)) <= (p)->size)

/* ---- Results ---- */

typedef int32_t rc_status;
enum { RC_OK = 0, RC_FAILED = 1 };

enum { RC_SEVERITY_WARNING = 1, RC_SEVERITY_ERROR = 2 };

/* One message from the engine's validation of its use of a graphics API. */
typedef struct rc_message {
    uint32_t severity;
    char id[124]; /* the rule's name */
    char text[896];
} rc_message;

/* What a call has to say besides its status. */
typedef struct rc_report {
    uint32_t size;
    uint32_t message_capacity; /* set by the host */
    rc_message *messages;      /* set by the host */
    uint32_t message_count;    /* how many the adapter wrote */
    char error[1024];          /* the cause of RC_FAILED */
} rc_report;

/* ---- describe and start ---- */

enum {
    RC_CAP_VALIDATION = 1 << 0,
    RC_CAP_MSAA = 1 << 1,
    RC_CAP_TAA = 1 << 2,          /* RC_AA_TAA and rc_frame.temporal */
    RC_CAP_PLAYER_INPUT = 1 << 3, /* version 2 */
    RC_CAP_SHADOWS = 1 << 4       /* rc_plan.shadow_views; a host that lacks those refuses it */
};

/* The images of a frame. RC_BUFFER_BIT makes a set of them. */
enum {
    RC_BUFFER_COLOR,  /* 4 uint8: sRGB RGBA, straight alpha */
    RC_BUFFER_HDR,    /* 4 half floats: RGBA, premultiplied, before the tone curve */
    RC_BUFFER_DEPTH,  /* float: metres along the view axis; 0 where there is no surface */
    RC_BUFFER_NORMAL, /* 4 half floats: a unit vector in view space, or 0; the last is unused */
    RC_BUFFER_MOTION, /* 2 floats: pixels from this frame to the previous, free of jitter */
    RC_BUFFER_ID,     /* uint32: the object; 0 where there is none */
    RC_BUFFER_COUNT = 6, /* sizes rc_frame.pixels, so it stays 6; later buffers are 6 and up */
    RC_BUFFER_ALBEDO = 6, /* 4 half floats: the linear base colour, or 0; the last is unused */
    RC_BUFFER_POSITION    /* 4 floats: world space, metres, or 0; the last is unused */
};
#define RC_BUFFER_BIT(buffer) (1u << (buffer))

typedef struct rc_info {
    uint32_t size;
    uint32_t capabilities; /* RC_CAP_ bits */
    uint32_t buffers;      /* the RC_BUFFER_BIT of each buffer that it can draw */
    uint32_t wants_json;   /* not 0: fill in rc_op.json, which takes time */
    char name[64];         /* required */
    char version[64];      /* required; the adapter's own */
} rc_info;

enum { RC_VALIDATION_AUTO, RC_VALIDATION_ON, RC_VALIDATION_OFF };

typedef struct rc_config {
    uint32_t size;
    uint32_t validation;
    const char *device; /* part of a device's name, or its index; "" for the best */
} rc_config;

enum { RC_DEVICE_OTHER, RC_DEVICE_DISCRETE, RC_DEVICE_INTEGRATED, RC_DEVICE_VIRTUAL, RC_DEVICE_CPU };

/* What a started engine runs on. Each field is optional. */
typedef struct rc_device {
    uint32_t size;
    uint32_t type;
    uint32_t validating; /* not 0 only if validation really runs */
    char name[256], driver[256], api[64];
} rc_device;

/* ---- Assets ---- */

#define RC_NO_ASSET INT32_MIN

enum { RC_TRIANGLES, RC_LINES, RC_POINTS };

/* Four joints a vertex. Scale a vertex's weights to sum to 1 over all sets. */
typedef struct rc_influences {
    const uint16_t *joints;
    const float *weights;
} rc_influences;

/* A morph target: offsets of 3 floats a vertex, each array optional. */
typedef struct rc_target {
    const float *positions, *normals, *tangents;
} rc_target;

/* A morph target's offsets to texture coordinates and RGBA colours, each array
 * optional. Clamp a morphed colour from 0 to 1. */
typedef struct rc_surface_target {
    const float *uv[2], *colors;
} rc_surface_target;

/* Geometry in object space. Triangles face the side from which they wind
 * anticlockwise. Values are finite, and indices are in range. */
typedef struct rc_mesh {
    uint32_t size;
    uint32_t topology;
    uint32_t vertex_count, index_count;
    uint32_t influence_count, target_count;
    uint32_t joint_count;    /* one more than the highest joint with any weight */
    const float *positions;  /* 3 a vertex; the arrays below are optional */
    const float *normals;    /* 3 */
    const float *tangents;   /* 4: w is the bitangent's sign */
    const float *uv[2];      /* 2: (0, 0) is a texture's top left */
    const float *colors;     /* 4: RGBA, multiplying the base colour */
    const uint32_t *indices; /* without them, the vertices are drawn in order */
    const rc_influences *influences;
    const rc_target *targets;
    const rc_surface_target *surface_targets; /* target_count of them. Ask RC_HAS first. */
} rc_mesh;

/* 8-bit RGBA, straight alpha: sRGB as a map of colours, else linear. */
typedef struct rc_texture {
    uint32_t size;
    uint32_t width, height;
    const uint8_t *pixels;
} rc_texture;

enum { RC_FILTER_LINEAR, RC_FILTER_NEAREST, RC_FILTER_NONE /* mip only */ };
enum { RC_WRAP_REPEAT, RC_WRAP_CLAMP, RC_WRAP_MIRROR };

/* A material's use of a texture. The coordinates are scaled, rotated (radians,
 * anticlockwise) and then offset, as in KHR_texture_transform. */
typedef struct rc_map {
    int32_t texture; /* RC_NO_ASSET if the material has no such map */
    uint32_t uv;     /* 0 or 1 */
    uint32_t mag, min, mip, wrap_u, wrap_v;
    float scale[2], rotation, offset[2];
} rc_map;

/* The maps that have a place in rc_material.maps. The count never changes. */
enum { RC_MAP_COLOR, RC_MAP_METALLIC_ROUGHNESS, RC_MAP_NORMAL, RC_MAP_OCCLUSION, RC_MAP_EMISSIVE, RC_MAP_COUNT };
enum { RC_ALPHA_OPAQUE, RC_ALPHA_MASK, RC_ALPHA_BLEND };

/* A factor or a map under its key in a scenario's material op, such as "roughness". */
typedef struct rc_factor {
    const char *name;
    uint32_t count; /* of values */
    float values[4];
} rc_factor;

typedef struct rc_named_map {
    const char *name;
    uint32_t srgb; /* not 0: the texture holds sRGB colours */
    rc_map use;
} rc_named_map;

/* glTF's metallic-roughness model. */
typedef struct rc_material {
    uint32_t size;
    uint32_t alpha, unlit, double_sided;
    float color[4], emissive[3];
    float metallic, roughness, normal_scale, occlusion_strength, cutoff;
    rc_map maps[RC_MAP_COUNT];
    /* Every factor, and every map that the material has, those above too. Ask RC_HAS first. */
    uint32_t factor_count, named_map_count;
    const rc_factor *factors;
    const rc_named_map *named_maps;
} rc_material;

/* An atlas of equal tiles, which count across and then down. */
typedef struct rc_glyph_bank {
    uint32_t size;
    uint32_t width, height, tile_width, tile_height; /* texels */
    const uint8_t *pixels;                           /* sRGB RGBA, straight alpha */
} rc_glyph_bank;

/* Radiance. The direction (x, y, z) is at u = 0.5 + atan2(x, -z)/2pi, v = acos(y)/pi. */
typedef struct rc_environment_map {
    uint32_t size;
    uint32_t width, height;
    const float *pixels; /* RGB */
} rc_environment_map;

enum {
    RC_ASSET_RELEASED,
    RC_ASSET_OTHER, /* a skin, clip or the like, which reaches the engine through the plan */
    RC_ASSET_MESH,
    RC_ASSET_TEXTURE,
    RC_ASSET_MATERIAL,
    RC_ASSET_GLYPH_BANK,
    RC_ASSET_ENVIRONMENT_MAP
};

typedef struct rc_asset {
    int32_t id;
    uint32_t kind;
    const void *data; /* the struct that kind names; NULL for the first two kinds */
} rc_asset;

/* ---- commit ---- */

typedef struct rc_op {
    const char *kind; /* its name in a scenario, such as "spawn" */
    const char *json; /* as in a scenario, assets inline; NULL without rc_info.wants_json */
} rc_op;

/* A delta that the scene has accepted. A rejected one never arrives. */
typedef struct rc_commit {
    uint32_t size;
    uint32_t derived; /* not 0: it follows from time, as a pose does, and keeps the version */
    uint64_t version; /* the scene's, afterwards */
    double time;      /* seconds */
    uint32_t op_count, asset_count, slot_count;
    const rc_op *ops;
    const rc_asset *assets; /* each one added, replaced or released, once, in no set order */
    const int32_t *slots;   /* the bank in each glyph slot, or RC_NO_ASSET; NULL if unchanged */
} rc_commit;

/* ---- render ---- */

/* The state that a draw needs. No bit set is opaque triangles without depth or culling.
 * `make shaders` writes this list. */
enum {
    /* A blended mesh should write id, depth, normal and motion where its alpha is at least a
     * half, and may instead write them nowhere. A transmissive one writes them everywhere. */
    RC_KEY_BLEND = 1 << 0,
    RC_KEY_DEPTH_WRITE = 1 << 1, /* test and write */
    RC_KEY_DEPTH_READ = 1 << 2, /* test only */
    RC_KEY_CULL_BACK = 1 << 3,
    RC_KEY_CULL_FRONT = 1 << 4,
    RC_KEY_ALPHA_TEST = 1 << 5,
    RC_KEY_LINES = 1 << 6,
    RC_KEY_POINTS = 1 << 7,
    RC_KEY_MIRRORED = 1 << 8, /* the transform turns front faces clockwise */
    RC_KEY_UNLIT = 1 << 9,
    RC_KEY_FLAT = 1 << 10, /* the mesh has no normals */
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
    RC_KEY_LAYER = 1 << 21,
    RC_KEY_UNSHADOWED = 1 << 22, /* no shadow falls on it */
    RC_KEY_SHADER = 1 << 23, /* its material has a user's shader */
    RC_KEY_DISPLACED = 1 << 24, /* which moves its vertices */
};

enum {
    RC_PHASE_TERRAIN, /* the glyph layers behind the 3D scene */
    RC_PHASE_OPAQUE,
    RC_PHASE_ALPHA_TEST,
    RC_PHASE_TRANSPARENT,
    RC_PHASE_EFFECTS,
    RC_PHASE_DEBUG,
    RC_PHASE_UI /* the glyph layers in front */
};

/* One visible object: a glyph layer with RC_KEY_LAYER, an emitter with
 * RC_KEY_PARTICLES, and otherwise a mesh. */
typedef struct rc_draw {
    uint64_t id, order; /* the same in every frame that draws the same thing */
    uint32_t phase, key;
    uint32_t object;        /* what the id buffer takes */
    int32_t mesh, material; /* a material of RC_NO_ASSET is rc_plan.default_material */
    uint32_t count;         /* indices, or vertices, drawn from the first */
    /* Object to world space, now and one frame ago; the identity for a skinned mesh. */
    float transform[16], previous[16];
    /* RC_KEY_SKINNED: the first of the mesh's joint_count matrices, from object to
     * world space, in rc_plan.joints. RC_KEY_MORPHED: the first of its target_count
     * weights in rc_plan.weights. The previous frame's follow each run. */
    uint32_t first_joint, first_weight;
    uint32_t layer;                          /* in rc_plan.layers */
    uint32_t first_particle, particle_count; /* in rc_plan.particles, far to near */
} rc_draw;

/* A run of draws with one key, mesh and material. */
typedef struct rc_batch {
    uint32_t first, count;
} rc_batch;

/* Matrices are unjittered. View space has x right and y up, and looks along -z.
 * Clip space has x right, y up, and z/w from 1 at the near plane to 0 at the far. */
typedef struct rc_camera {
    float view[16], projection[16], previous_view[16], previous_projection[16];
    float jitter[2], previous_jitter[2]; /* pixels by which to shift the image */
    float z_near, z_far;                 /* metres */
} rc_camera;

enum { RC_LIGHT_DIRECTIONAL, RC_LIGHT_POINT, RC_LIGHT_SPOT };

/* A light in world space, as in KHR_lights_punctual. */
typedef struct rc_light {
    uint32_t type;
    float color[3], intensity;       /* lux if directional, else candela */
    float position[3], direction[3]; /* the way the light travels; unit length */
    float range;                     /* metres; 0 is endless */
    float inner_angle, outer_angle;  /* degrees from the axis */
} rc_light;

/* One square depth map of a light. A directional light has cascades, near to far.
 * Any other has one view, or six that look along +x, -x, +y, -y, +z and -z. A view
 * reaches 16 texels past what it serves, for a filter to read. */
typedef struct rc_shadow_view {
    uint32_t light; /* in rc_plan.lights */
    float until;    /* metres along the frame's view axis up to which a cascade serves; else 0 */
    rc_camera camera;
    uint32_t batch_count;
    const rc_batch *batches; /* the runs of rc_plan.casters that it sees */
} rc_shadow_view;

/* A cell is 0 if empty, else a tile plus one, with flips. Mirror a texel's place
 * in its cell first, then swap its x and y. */
#define RC_CELL_TILE(cell) ((int32_t)((cell) & 0x1FFFFFFFu) - 1)
#define RC_CELL_FLIP_X 0x20000000u
#define RC_CELL_FLIP_Y 0x40000000u
#define RC_CELL_FLIP_DIAGONAL 0x80000000u

/* The window of cells that a glyph layer shows. The pixel with centre p takes the
 * window's texel floor((p - origin) / zoom), and is left alone where alpha is 0. */
typedef struct rc_layer {
    int32_t glyphs; /* the bank */
    uint32_t slot;
    uint32_t first_cell, columns, rows; /* in rc_plan.cells: across, then down */
    uint32_t wrap;                      /* not 0: the window repeats right and down */
    float origin[2], zoom;
    int32_t min[2], max[2];               /* the pixels covered; max is outside */
    float color[4];                       /* multiplies the texels; straight alpha */
    float motion_scale, motion_offset[2]; /* p moves by p * scale + offset */
} rc_layer;

/* An unlit disc that faces the camera, with coverage 1 - (r / radius)^2. */
typedef struct rc_particle {
    float position[3], diameter; /* world space */
    float previous_position[3], previous_diameter;
    float color[4]; /* premultiplied; an alpha of 0 adds light */
} rc_particle;

enum { RC_TONEMAP_NONE, RC_TONEMAP_NEUTRAL /* Khronos PBR Neutral */ };
enum { RC_AA_NONE, RC_AA_MSAA, RC_AA_TAA };

/* Why a frame has no history, and so shows no motion. */
enum { RC_RESET_NONE, RC_RESET_START, RC_RESET_RESIZE, RC_RESET_CUT, RC_RESET_RESYNC, RC_RESET_MODE };

/* All that is needed to draw a frame. The host has culled, sorted and posed. */
typedef struct rc_plan {
    uint32_t size;
    uint32_t width, height; /* pixels; they may change from frame to frame */
    uint32_t buffers;       /* the RC_BUFFER_BIT of each buffer to draw */
    int64_t frame;
    double time;         /* seconds */
    float background[4]; /* straight alpha; it skips the tone curve */
    float exposure;      /* light is scaled by 2^exposure before the curve */
    uint32_t tonemap, aa;
    uint32_t keep_temporal;  /* not 0: a later frame may ask for rc_frame.temporal */
    uint32_t reset;          /* RC_RESET_ */
    uint32_t history_length; /* frames since the last reset */
    uint32_t still;          /* not 0: it shows what the frame before did, jitter aside */
    rc_camera camera;

    float environment_intensity, environment_rotation; /* a factor; degrees about +y */
    const rc_environment_map *environment;             /* NULL for a neutral studio */
    const rc_material *default_material;

    uint32_t draw_count, batch_count, resource_count, light_count;
    uint32_t joint_count, weight_count, layer_count, cell_count, particle_count;
    const rc_draw *draws;      /* in the order to run */
    const rc_batch *batches;   /* they cover the draws in order */
    const rc_asset *resources; /* what the draws use, textures too, by ascending id */
    const rc_light *lights;    /* at least one */
    const float *joints;       /* 16 a matrix */
    const float *weights;
    const rc_layer *layers;
    const uint32_t *cells;
    const rc_particle *particles;

    /* Ask RC_HAS first. There are views only for an adapter with RC_CAP_SHADOWS. Both faces
     * of a caster cast: with RC_KEY_ALPHA_TEST where its mask passes, and with RC_KEY_BLEND
     * where its alpha is at least a half. Casters' assets are among the resources. */
    uint32_t shadow_size; /* the side of each map, in texels */
    uint32_t caster_count, shadow_view_count;
    const rc_draw *casters;
    const rc_shadow_view *shadow_views; /* by ascending light */
} rc_plan;

/* rc_resource returns the data of an asset that the plan uses, or NULL unless it
 * is of that kind. With it, an engine that uploads nothing needs no asset table. */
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

/* What TAA worked from, without front layers. History is reprojected; after a
 * reset it equals the present. Every value is finite. */
enum {
    RC_TEMPORAL_COLOR,          /* as RC_BUFFER_HDR: the jittered frame before the blend */
    RC_TEMPORAL_HISTORY_COLOR,  /* the previous frame's result */
    RC_TEMPORAL_NORMAL,         /* as RC_BUFFER_NORMAL, but (0, 0, 1) for the sky */
    RC_TEMPORAL_HISTORY_NORMAL, /* the previous frame's */
    RC_TEMPORAL_GEOMETRY,       /* 4 floats: motion, then depth and history depth, 0 near to 1 far */
    RC_TEMPORAL_COUNT
};

/* Where to draw: zeroed images of the plan's size, NULL where not asked for. */
typedef struct rc_frame {
    uint32_t size;
    void *pixels[RC_BUFFER_COUNT];
    void *temporal[RC_TEMPORAL_COUNT];
    uint32_t buffer_count; /* every buffer that the host knows: RC_BUFFER_COUNT or more */
    void *const *buffers;  /* the same images as pixels, and then the later ones */
} rc_frame;

/* Returns the image of any RC_BUFFER_, or NULL, whichever release the host is. */
static inline void *rc_frame_pixels(const rc_frame *frame, uint32_t buffer) {
    if (buffer < RC_BUFFER_COUNT) return frame->pixels[buffer];
    return RC_HAS(frame, buffers) && buffer < frame->buffer_count ? frame->buffers[buffer] : NULL;
}

/* ---- poll_input (version 2) ---- */

typedef struct rc_action {
    char name[64]; /* letters, digits, '_', '.' and '-', such as "move_x" */
    float value;   /* -1 to 1; 0 is at rest, the same as leaving the action out */
} rc_action;

/* What the player is doing now. Each name stands once. */
typedef struct rc_input {
    uint32_t size;
    uint32_t action_capacity; /* set by the host */
    rc_action *actions;       /* set by the host */
    uint32_t action_count;    /* how many the adapter wrote */
} rc_input;

/* ---- The entry point ---- */

typedef struct rc_adapter {
    uint32_t size;              /* sizeof(rc_adapter) */
    uint32_t interface_version; /* the version that the adapter implements */

    /* describe needs no device, and may come on any thread. */
    void (*describe)(rc_info *info);
    /* start makes an engine, which may be NULL, with an empty scene. After
     * RC_FAILED it holds nothing, and stop is not called. */
    rc_status (*start)(const rc_config *config, void **engine, rc_device *device, rc_report *report);
    /* After RC_FAILED from commit, render or poll_input, only stop is called. */
    rc_status (*commit)(void *engine, const rc_commit *commit, rc_report *report);
    /* render returns once the pixels are written. */
    rc_status (*render)(void *engine, const rc_plan *plan, const rc_frame *frame, rc_report *report);
    /* stop releases the engine, whatever it returns. */
    rc_status (*stop)(void *engine, rc_report *report);

    /* Version 2; may be NULL without RC_CAP_PLAYER_INPUT. It comes before frame is drawn. */
    rc_status (*poll_input)(void *engine, int64_t frame, rc_input *input, rc_report *report);
} rc_adapter;

/* rendercap_adapter_entry is the one symbol that an adapter exports. It returns a
 * table that lives as long as the process. host_version is the newest version that
 * the host runs; it runs all earlier ones too, and refuses a later one. */
#if defined(_WIN32)
__declspec(dllexport)
#elif defined(__GNUC__)
__attribute__((visibility("default")))
#endif
const rc_adapter *rendercap_adapter_entry(uint32_t host_version);

#ifdef __cplusplus
}
#endif

#endif
