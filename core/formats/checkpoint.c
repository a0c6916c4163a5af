// A safetensors file is the length of its header in eight bytes, the header in JSON, and the
// elements. Our last tensor is the CRC-32 of every byte before it, those of the header included.
#include "core/formats/checkpoint.h"

#include "core/base/file.h"
#include "core/formats/json.h"
#include "core/tensor/codec.h"

#include <endian.h>
#include <errno.h>
#include <inttypes.h>
#include <limits.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>
#include <unistd.h>
#include <zlib.h>

static const char format[] = "gradgate-checkpoint", version[] = "1";

const char *gg_slot_name(gg_arena *arena, int slot, const char *parameter) {
    static const char *const folders[GG_STATE_SLOTS] = {"param", "moment1", "moment2"};
    return gg_format(arena, "%s/%s", folders[slot], parameter);
}

static gg_tensor **slot_of(gg_parameter_state *parameter, int slot) {
    return slot ? &parameter->moments[slot - 1] : &parameter->value;
}

static const char *json_text(gg_arena *arena, const json_t *json) {
    char *text = json_dumps(json, JSON_COMPACT);
    gg_arena_defer(arena, free, text);
    return text;
}

typedef struct {
    gg_arena *arena;
    json_t *header;
    gg_tensor **tensors; // views in the types that they are stored in
    int tensor_count;
    json_int_t size;
} draft;

static void add_entry(draft *d, const char *name, const char *type, const gg_shape *shape,
                      json_int_t size) {
    json_t *sizes = json_array();
    for (int axis = 0; axis < shape->rank; axis++)
        json_array_append_new(sizes, json_integer(shape->dim[axis]));
    json_object_set_new(d->header, name,
                        json_pack("{ss so s[II]}", "dtype", type, "shape", sizes, "data_offsets",
                                  d->size, d->size + size));
    d->size += size;
}

// The reference does not round its float32 tensors, and resuming needs every bit of them.
static gg_dtype stored_type(const gg_tensor *tensor) {
    if (tensor->type != GG_FLOAT64 && gg_rounding_changes(GG_FLOAT32, tensor->real, tensor->count))
        return GG_FLOAT64;
    return tensor->type == GG_FLOAT64 ? GG_FLOAT64 : GG_FLOAT32;
}

static gg_status add_parameter(draft *d, gg_parameter_state p, json_t *list) {
    json_t *about = json_pack("{ss ss sb sb sI}", "name", p.name, "dtype",
                              gg_dtype_name(p.value->type), "trainable", p.trainable, "statistic",
                              p.is_statistic, "updates", (json_int_t)p.updates);
    GG_REQUIRE(about, "the name '%s' is not UTF-8, as JSON demands", p.name);
    json_array_append_new(list, about);
    for (int slot = 0; slot < GG_STATE_SLOTS && *slot_of(&p, slot); slot++) {
        gg_tensor *tensor = *slot_of(&p, slot);
        GG_TRY(gg_tensor_view(tensor, stored_type(tensor), &tensor->shape, &tensor));
        GG_PUSH(d->arena, d->tensors, d->tensor_count, gg_tensor_keep(d->arena, tensor));
        add_entry(d, gg_slot_name(d->arena, slot, p.name),
                  tensor->type == GG_FLOAT64 ? "F64" : "F32", &tensor->shape,
                  tensor->count * gg_dtype_bytes(tensor->type));
    }
    return GG_OK;
}

static void put(FILE *file, uLong *checksum, const void *bytes, size_t size) {
    *checksum = crc32_z(*checksum, bytes, size);
    fwrite(bytes, 1, size, file);
}

static gg_status write_draft(FILE *file, const void *context) {
    const draft *d = context;
    const char *text = json_text(d->arena, d->header);
    size_t length = (strlen(text) + 7) / 8 * 8;
    uLong checksum = 0;
    put(file, &checksum, &(uint64_t){htole64(length)}, sizeof(uint64_t));
    put(file, &checksum, gg_format(d->arena, "%-*s", (int)length, text), length);
    for (int i = 0; i < d->tensor_count; i++) {
        size_t size = (size_t)(d->tensors[i]->count * gg_dtype_bytes(d->tensors[i]->type));
        void *bytes = malloc(size + 1);
        if (!bytes)
            return GG_FAIL(GG_SYSTEM, "no memory to write a checkpoint");
        gg_tensor_pack(d->tensors[i], bytes);
        put(file, &checksum, bytes, size);
        free(bytes);
    }
    fwrite(&(uint32_t){htole32((uint32_t)checksum)}, sizeof(uint32_t), 1, file);
    if (fflush(file) == 0 && fsync(fileno(file)) != 0)
        return GG_FAIL(GG_SYSTEM, "a checkpoint cannot be written: %s", strerror(errno));
    return GG_OK;
}

static gg_status write_in(gg_arena *arena, const char *path, const gg_training_state *state) {
    json_t *metadata = json_object(), *list = gg_json_hold(arena, json_array());
    draft d = {arena, gg_json_hold(arena, json_pack("{so}", "__metadata__", metadata))};
    for (int i = 0; i < state->parameter_count; i++)
        GG_TRY_AT(add_parameter(&d, state->parameters[i], list), "%s", path);
    add_entry(&d, "checksum", "U8", &GG_SHAPE(sizeof(uint32_t)), sizeof(uint32_t));
    const char *const fields[][2] = {
        {"format", format},
        {"version", version},
        {"step", gg_format(arena, "%" PRId64, state->step)},
        {"batches", gg_format(arena, "%" PRId64, state->batches)},
        {"loss_scale", gg_format(arena, "%.17g", state->loss_scale)},
        {"clean_steps", gg_format(arena, "%" PRId64, state->clean_steps)},
        {"parameters", json_text(arena, list)},
    };
    for (int i = 0; i < GG_COUNT(fields); i++)
        json_object_set_new(metadata, fields[i][0], json_string(fields[i][1]));
    gg_file_release(path); // the state may have come from there
    return gg_file_stream(path, write_draft, &d);
}

gg_status gg_checkpoint_write(const char *path, const gg_training_state *state) {
    gg_arena arena = {0};
    gg_status status = write_in(&arena, path, state);
    gg_arena_free(&arena);
    return status;
}

typedef struct {
    gg_arena *arena;
    json_t *header;
    gg_bytes elements;
} reader;

static const char *field(const reader *r, const char *key) {
    const char *text =
        json_string_value(json_object_get(json_object_get(r->header, "__metadata__"), key));
    return text ? text : "";
}

static gg_status read_header(reader *r, gg_bytes file) {
    uint64_t length;
    json_error_t error;
    GG_REQUIRE(file.size > sizeof length && file.data[sizeof length] == '{',
               "it is not a checkpoint: its %zu bytes do not begin as a safetensors file does",
               file.size);
    memcpy(&length, file.data, sizeof length);
    length = le64toh(length);
    GG_REQUIRE(length <= file.size - sizeof length,
               "it is cut short: the header alone takes %" PRIu64 " bytes, and the file has %zu",
               length, file.size);
    r->header = gg_json_hold(r->arena, json_loadb((const char *)file.data + sizeof length, length,
                                                  JSON_REJECT_DUPLICATES, &error));
    GG_REQUIRE(r->header, "its header is damaged at byte %d: %s", error.position, error.text);
    GG_REQUIRE(gg_equal(field(r, "format"), format),
               "it is not a checkpoint: its metadata gives the format '%s', not '%s'",
               field(r, "format"), format);
    GG_REQUIRE(gg_equal(field(r, "version"), version),
               "it has version '%s' of the format, and this gradgate reads version %s",
               field(r, "version"), version);
    r->elements =
        (gg_bytes){file.data + sizeof length + length, file.size - sizeof length - length};
    return GG_OK;
}

static gg_status verify(const reader *r, gg_bytes file) {
    json_int_t first, end;
    uint32_t stored;
    GG_REQUIRE(json_unpack(r->header, "{s{s[II]}}", "checksum", "data_offsets", &first, &end) == 0,
               "its header is damaged: it lists no checksum");
    GG_REQUIRE((size_t)end == r->elements.size,
               "it is %s: the header describes %lld bytes of tensors, and %zu follow it",
               (size_t)end > r->elements.size ? "cut short" : "too long", end, r->elements.size);
    memcpy(&stored, file.data + file.size - sizeof stored, sizeof stored);
    uLong actual = crc32_z(0, file.data, file.size - sizeof stored);
    GG_REQUIRE(le32toh(stored) == actual,
               "it is damaged: its checksum is %08" PRIx32 ", but its bytes give %08lx",
               le32toh(stored), actual);
    return GG_OK;
}

static gg_status read_tensor(const reader *r, json_t *entry, gg_dtype type, gg_tensor **tensor) {
    const char *stored;
    json_t *sizes;
    json_int_t first, end;
    gg_shape shape = {0};
    GG_REQUIRE(json_unpack(entry, "{ss so s[II!]}", "dtype", &stored, "shape", &sizes,
                           "data_offsets", &first, &end) == 0 &&
                   json_is_array(sizes),
               "it needs a dtype, a shape and data_offsets");
    bool wide = gg_equal(stored, "F64");
    GG_REQUIRE(wide || gg_equal(stored, "F32"), "its dtype is '%s', not F32 or F64", stored);
    for (size_t axis = 0; axis < json_array_size(sizes); axis++) {
        const json_t *size = json_array_get(sizes, axis);
        GG_TRY(gg_shape_append(&shape, json_is_integer(size) ? json_integer_value(size) : -1));
    }
    GG_TRY(gg_shape_check(&shape));
    GG_REQUIRE(first >= 0 && first <= end && (size_t)end <= r->elements.size &&
                   (double)(end - first) == (double)gg_shape_count(&shape) * (wide ? 8 : 4),
               "bytes %lld to %lld of %zu do not hold %s%s", first, end, r->elements.size, stored,
               GG_SHAPE_TEXT(&shape));
    GG_TRY(gg_tensor_create_in(r->arena, wide ? GG_FLOAT64 : GG_FLOAT32, &shape, tensor));
    gg_tensor_unpack(*tensor, r->elements.data + first);
    (*tensor)->type = type;
    return GG_OK;
}

static gg_status read_parameter(const reader *r, json_t *about, gg_parameter_state *p) {
    const char *type;
    int trainable, is_statistic;
    json_int_t updates;
    GG_REQUIRE(json_unpack(about, "{ss ss sb sb sI}", "name", &p->name, "dtype", &type, "trainable",
                           &trainable, "statistic", &is_statistic, "updates", &updates) == 0,
               "a parameter needs a name, dtype, trainable, statistic and updates");
    GG_REQUIRE(gg_is_real(gg_dtype_parse(type)) && updates >= 0,
               "'%s' needs a floating dtype and 0 or more updates, not %s and %lld", p->name, type,
               updates);
    *p = (gg_parameter_state){p->name, trainable, is_statistic, .updates = updates};
    for (int slot = 0; slot < GG_STATE_SLOTS; slot++) {
        const char *name = gg_slot_name(r->arena, slot, p->name);
        json_t *entry = json_object_get(r->header, name);
        GG_REQUIRE(entry || slot, "it lacks the tensor '%s'", name);
        if (entry)
            GG_TRY_AT(read_tensor(r, entry, gg_dtype_parse(type), slot_of(p, slot)), "tensor '%s'",
                      name);
    }
    return GG_OK;
}

static gg_status read_count(const reader *r, const char *key, int64_t *count) {
    GG_REQUIRE(gg_parse_integer(field(r, key), count) && *count >= 0 && *count < INT64_MAX / 2,
               "its %s is '%s', not a count", key, field(r, key));
    return GG_OK;
}

static gg_status read_state(reader *r, gg_bytes file, gg_training_state *state) {
    GG_TRY(read_header(r, file));
    GG_TRY(verify(r, file));
    json_t *list = gg_json_hold(r->arena, json_loads(field(r, "parameters"), 0, NULL));
    GG_REQUIRE(json_is_array(list), "its metadata has no list of parameters");
    *state = (gg_training_state){.parameter_count = (int)json_array_size(list)};
    state->parameters = GG_NEW(r->arena, gg_parameter_state, state->parameter_count);
    for (int i = 0; i < state->parameter_count; i++)
        GG_TRY(read_parameter(r, json_array_get(list, (size_t)i), &state->parameters[i]));
    GG_TRY(read_count(r, "step", &state->step));
    GG_TRY(read_count(r, "batches", &state->batches));
    GG_TRY(read_count(r, "clean_steps", &state->clean_steps));
    GG_REQUIRE(gg_parse_real(field(r, "loss_scale"), &state->loss_scale) && state->loss_scale > 0 &&
                   isfinite(state->loss_scale),
               "its loss_scale is '%s', not a positive number", field(r, "loss_scale"));
    return GG_OK;
}

// The highest number need not be the latest: an earlier, longer run may have used the folder.
gg_status gg_checkpoint_add(gg_arena *arena, const char *folder, const gg_training_state *state,
                            const char **path) {
    const char *name = gg_format(arena, "step-%" PRId64 ".safetensors", state->step),
               *line = gg_format(arena, "%s\n", name);
    *path = gg_path_join(arena, folder, name);
    GG_TRY(gg_checkpoint_write(*path, state));
    return gg_file_write(gg_path_join(arena, folder, "latest"), line, strlen(line));
}

static gg_status find_latest(gg_arena *arena, const char **path) {
    const char *pointer = gg_path_join(arena, *path, "latest");
    gg_bytes line;
    GG_REQUIRE(gg_is_file(pointer), "%s: not a folder of checkpoints: it has no file `latest`",
               *path);
    GG_TRY(gg_file_read(arena, pointer, &line));
    gg_file_release(pointer);
    char *name = gg_format(arena, "%.*s", (int)MIN(line.size, NAME_MAX), (const char *)line.data);
    name[strcspn(name, "\r\n")] = '\0';
    GG_REQUIRE(name[0] && !strchr(name, '/'), "%s: it does not name a file of its folder", pointer);
    *path = gg_path_join(arena, *path, name);
    return GG_OK;
}

gg_status gg_checkpoint_read(gg_arena *arena, const char *path, gg_training_state *state) {
    gg_bytes file;
    if (gg_is_folder(path))
        GG_TRY(find_latest(arena, &path));
    GG_TRY(gg_file_read(arena, path, &file));
    GG_TRY_AT(read_state(&(reader){arena}, file, state), "%s", path);
    return GG_OK;
}
