// Tensors to and from TensorProto, wherever it keeps its data.
#include "core/formats/onnx_wire.h"

#include "core/tensor/codec.h"

#include <inttypes.h>
#include <string.h>

enum { LOCATION_EXTERNAL = 1 };

// Elements of under 8 bits share bytes, the first in the lowest bits.
static size_t stored_bytes(gg_dtype type, int64_t count) {
    int bits = gg_dtype_describe(type)->bits;
    return (size_t)(bits < 8 ? (count * bits + 7) / 8 : count * (bits / 8));
}

// A model's folder is all that it may read. A cache of symbolic links, such as Hugging Face's,
// keeps the model and its data side by side elsewhere, so that folder counts too.
static gg_status locate(gg_arena *arena, const char *file, const char *location,
                        const char **path) {
    const char *folder = gg_path_folder(arena, file);
    *path = gg_path_join(arena, folder, location);
    const char *real = gg_path_real(arena, *path);
    bool climbs = location[0] == '/' || strstr(gg_format(arena, "/%s/", location), "/../");
    GG_REQUIRE(!climbs && (!gg_is_file(real) || gg_path_inside(gg_path_real(arena, folder), real) ||
                           gg_path_inside(gg_path_folder(arena, gg_path_real(arena, file)), real)),
               "its external data '%s' lies outside the model's folder", location);
    return GG_OK;
}

static gg_status map_once(gg_arena *arena, gg_map *files, const char *path, gg_bytes *bytes) {
    gg_bytes *mapped = gg_map_get(files, path);
    if (!mapped) {
        mapped = GG_NEW(arena, gg_bytes, 1);
        GG_TRY(gg_file_read(arena, path, mapped));
        gg_map_put(arena, files, path, mapped);
    }
    *bytes = *mapped;
    return GG_OK;
}

static gg_status map_external(gg_arena *arena, gg_map *files, const char *file,
                              const Pb__Tensor *message, size_t needed, gg_bytes *bytes) {
    const char *location = NULL, *path;
    int64_t offset = 0, length = (int64_t)needed;
    for (size_t i = 0; i < message->n_external_data; i++) {
        const Pb__Entry *entry = message->external_data[i];
        int64_t *number = gg_equal(entry->key, "offset")   ? &offset
                          : gg_equal(entry->key, "length") ? &length
                                                           : NULL;
        GG_REQUIRE(!number ||
                       (entry->value && gg_parse_integer(entry->value, number) && *number >= 0),
                   "the %s of its external data is not a size", entry->key);
        if (gg_equal(entry->key, "location"))
            location = entry->value;
    }
    GG_REQUIRE(file, "it has external data, which needs a model in a file");
    GG_REQUIRE(location && location[0], "its external data has no location");
    GG_TRY(locate(arena, file, location, &path));
    GG_TRY(map_once(arena, files, path, bytes));
    GG_REQUIRE((size_t)offset <= bytes->size && (size_t)length <= bytes->size - (size_t)offset,
               "%s is cut short: it has %zu bytes, and %" PRId64 " are needed from byte %" PRId64,
               path, bytes->size, length, offset);
    *bytes = (gg_bytes){bytes->data + offset, (size_t)length};
    return GG_OK;
}

// The typed fields, as the bytes that raw_data would hold.
static gg_bytes typed_bytes(gg_arena *arena, const Pb__Tensor *message, gg_dtype type) {
    if (type == GG_FLOAT32)
        return (gg_bytes){(const uint8_t *)message->float_data, message->n_float_data * 4};
    if (type == GG_FLOAT64)
        return (gg_bytes){(const uint8_t *)message->double_data, message->n_double_data * 8};
    if (type == GG_INT64)
        return (gg_bytes){(const uint8_t *)message->int64_data, message->n_int64_data * 8};
    bool wide = type == GG_UINT32 || type == GG_UINT64;
    size_t count = wide ? message->n_uint64_data : message->n_int32_data;
    size_t size = (size_t)gg_dtype_bytes(type);
    uint8_t *bytes = gg_arena_allocate(arena, (int64_t)count, size);
    for (size_t i = 0; i < count; i++)
        memcpy(bytes + i * size,
               wide ? (const void *)&message->uint64_data[i] : &message->int32_data[i], size);
    return (gg_bytes){bytes, count * size};
}

// An element of under 8 bits, and above it whatever follows. One of 6 bits may span two bytes.
static uint64_t bits_from(gg_bytes bytes, int64_t first) {
    size_t at = (size_t)first / 8;
    return (bytes.data[at] | (at + 1 < bytes.size ? (uint64_t)bytes.data[at + 1] << 8 : 0)) >>
           first % 8;
}

// Without a store, the tensor has elements of its own.
static gg_status read_in(gg_arena *scratch, gg_wire_store *store, const char *file,
                         const Pb__Tensor *message, gg_tensor **tensor) {
    gg_dtype type = (gg_dtype)message->data_type;
    GG_REQUIRE(gg_dtype_supported(message->data_type), "the element type %s (%d) is out of scope",
               gg_dtype_name(type), message->data_type);
    gg_shape shape;
    GG_TRY(gg_shape_from(message->dims, (int64_t)message->n_dims, &shape));
    size_t needed = stored_bytes(type, gg_shape_count(&shape));
    gg_bytes bytes = {message->raw_data.data, message->raw_data.len};
    int bits = gg_dtype_describe(type)->bits;
    bool borrows = store && gg_packs(type, gg_shape_count(&shape));
    gg_arena *home = borrows ? store->owner->store : scratch;
    if (message->data_location == LOCATION_EXTERNAL) {
        GG_TRY(map_external(home, borrows ? &store->files : &(gg_map){0}, file, message, needed,
                            &bytes));
    } else if (!bytes.size) {
        bytes = typed_bytes(home, message, type);
        if (bits == 6) { // int32_data does not pack these
            bits = 8;
            needed = (size_t)gg_shape_count(&shape);
        }
    }
    GG_REQUIRE(bytes.size == needed, "it holds %zu bytes, but %s needs %zu", bytes.size,
               gg_type_text(scratch, type, &shape), needed);
    if (borrows)
        return gg_tensor_borrow(store->owner, type, &shape, bytes.data, tensor);

    GG_TRY(gg_tensor_create(type, &shape, tensor));
    gg_tensor *t = *tensor;
    if (bits >= 8)
        gg_tensor_unpack(t, bytes.data);
    for (int64_t i = 0; bits < 8 && i < t->count; i++)
        t->elements[i] = gg_decode(type, bits_from(bytes, i * bits));
    for (int64_t i = 0; type == GG_BOOL && i < t->count; i++)
        t->integer[i] = t->integer[i] != 0;
    return GG_OK;
}

gg_status gg_wire_read_weights(gg_arena *arena, gg_wire_store *store, const char *file,
                               const Pb__Tensor *message, gg_tensor **tensor) {
    GG_REQUIRE(message, "a tensor is missing");
    gg_arena scratch = {0};
    gg_status status = read_in(&scratch, store, file, message, tensor);
    gg_arena_free(&scratch);
    GG_TRY_AT(status, "tensor '%s'", message->name ? message->name : "");
    gg_tensor_keep(arena, *tensor);
    return GG_OK;
}

gg_status gg_wire_read_tensor(gg_arena *arena, const char *file, const Pb__Tensor *message,
                              gg_tensor **tensor) {
    return gg_wire_read_weights(arena, NULL, file, message, tensor);
}

// Indices are flat positions, [n], or coordinates, [n, rank].
gg_status gg_wire_read_sparse(gg_arena *arena, const char *file, const Pb__SparseTensor *message,
                              gg_tensor **tensor) {
    gg_tensor *values, *indices;
    gg_shape shape;
    GG_REQUIRE(message, "a sparse tensor is missing");
    GG_TRY(gg_wire_read_tensor(arena, file, message->values, &values));
    GG_TRY(gg_shape_from(message->dims, (int64_t)message->n_dims, &shape));
    GG_TRY(gg_tensor_create_in(arena, values->type, &shape, tensor));
    if (!values->count)
        return GG_OK;
    GG_TRY(gg_wire_read_tensor(arena, file, message->indices, &indices));
    gg_shape space = indices->shape.rank == 2 ? shape : GG_SHAPE((*tensor)->count);
    GG_REQUIRE(indices->type == GG_INT64 && indices->count == values->count * space.rank,
               "the indices of a sparse tensor do not fit its values");
    for (int64_t i = 0; i < values->count; i++) {
        int64_t position = 0;
        for (int axis = 0; axis < space.rank; axis++) {
            int64_t index = indices->integer[i * space.rank + axis];
            GG_REQUIRE(index >= 0 && index < space.dim[axis],
                       "the index %" PRId64 " of a sparse tensor is out of range", index);
            position = position * space.dim[axis] + index;
        }
        (*tensor)->elements[position] = values->elements[i];
    }
    return GG_OK;
}

size_t gg_wire_tensor_size(const gg_tensor *tensor) {
    return stored_bytes(tensor->type, tensor->count);
}

static Pb__Tensor *without_data(gg_arena *arena, const char *name, const gg_tensor *tensor) {
    Pb__Tensor *message = gg_wire_new(arena, &pb__tensor__descriptor);
    message->name = (char *)name;
    message->n_dims = (size_t)tensor->shape.rank;
    message->dims = gg_arena_copy(arena, tensor->shape.dim, tensor->shape.rank, sizeof(int64_t));
    message->has_data_type = true;
    message->data_type = (int32_t)tensor->type;
    return message;
}

// It borrows the bytes of a packed tensor.
Pb__Tensor *gg_wire_tensor(gg_arena *arena, const char *name, const gg_tensor *tensor) {
    Pb__Tensor *message = without_data(arena, name, tensor);
    message->has_raw_data = true;
    message->raw_data =
        (ProtobufCBinaryData){gg_wire_tensor_size(tensor), (uint8_t *)tensor->packed};
    if (tensor->packed)
        return message;
    uint8_t *bytes = message->raw_data.data = gg_arena_allocate(arena, 1, message->raw_data.len);
    int bits = gg_dtype_describe(tensor->type)->bits;
    if (bits >= 8)
        gg_tensor_pack(tensor, bytes);
    for (int64_t i = 0; bits < 8 && i < tensor->count; i++) {
        uint64_t code = gg_encode(tensor->type, tensor->elements[i]) << (i * bits % 8);
        bytes[i * bits / 8] |= (uint8_t)code;
        if (code >> 8)
            bytes[i * bits / 8 + 1] = (uint8_t)(code >> 8);
    }
    return message;
}

static void add_entry(gg_arena *arena, Pb__Tensor *message, const char *key, const char *value) {
    Pb__Entry *entry = gg_wire_new(arena, &pb__entry__descriptor);
    entry->key = (char *)key;
    entry->value = (char *)value;
    GG_PUSH(arena, message->external_data, message->n_external_data, entry);
}

// A runtime may map the data, so it starts on a page.
Pb__Tensor *gg_wire_external_tensor(gg_arena *arena, const char *name, const gg_tensor *tensor,
                                    const char *location, FILE *file) {
    static const char padding[4096];
    fwrite(padding, 1, (size_t)-ftello(file) % sizeof padding, file);
    Pb__Tensor *message = without_data(arena, name, tensor);
    message->has_data_location = true;
    message->data_location = LOCATION_EXTERNAL;
    add_entry(arena, message, "location", location);
    add_entry(arena, message, "offset", gg_format(arena, "%jd", (intmax_t)ftello(file)));
    add_entry(arena, message, "length", gg_format(arena, "%zu", gg_wire_tensor_size(tensor)));
    gg_arena scratch = {0};
    ProtobufCBinaryData data = gg_wire_tensor(&scratch, NULL, tensor)->raw_data;
    fwrite(data.data, 1, data.len, file);
    gg_arena_free(&scratch);
    return message;
}
