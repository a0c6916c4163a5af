// Packing and unpacking with protobuf-c, which has no depth limit and gives no reasons.
#include "core/formats/onnx_wire.h"

#include "core/base/file_kind.h"
#include "core/base/limit.h"

#include <string.h>

typedef struct {
    gg_arena *arena;
    uintptr_t stack_start, stack_allowed;
    bool too_deep;
} unpacking;

// Each level of nesting allocates, so refusing memory is a clean way to stop the recursion.
static void *allocate(void *context, size_t size) {
    unpacking *state = context;
    uintptr_t here = (uintptr_t)__builtin_frame_address(0);
    state->too_deep |= state->stack_start - here > state->stack_allowed;
    return state->too_deep ? NULL : gg_arena_allocate(state->arena, 1, size);
}

static void leave_to_arena(void *context, void *memory) {
    (void)context;
    (void)memory;
}

gg_status gg_wire_check(gg_bytes bytes) {
    GG_REQUIRE(bytes.size > 0, "the file is empty");
    GG_REQUIRE(!gg_file_kind(bytes), "this is %s", gg_file_kind(bytes));
    GG_REQUIRE(bytes.size <= INT32_MAX,
               "over protobuf's limit of 2 GB; save the weights as external data");
    return GG_OK;
}

gg_status gg_wire_unpack_as(gg_arena *arena, const ProtobufCMessageDescriptor *descriptor,
                            gg_bytes bytes, size_t file_size, void *message) {
    enum { STACK_FOR_A_LEVEL = 4096 };
    int64_t levels = gg_limit_value(GG_LIMIT_NESTING);
    unpacking state = {arena, (uintptr_t)__builtin_frame_address(0),
                       (uintptr_t)(levels + 4) * STACK_FOR_A_LEVEL, false};
    ProtobufCAllocator allocator = {allocate, leave_to_arena, &state};
    void *unpacked = protobuf_c_message_unpack(descriptor, &allocator, bytes.size, bytes.data);
    if (state.too_deep)
        return gg_limit_check(GG_LIMIT_NESTING, (double)levels + 1);
    GG_REQUIRE(unpacked, GG_WIRE_DAMAGED, file_size);
    memcpy(message, &unpacked, sizeof unpacked);
    return GG_OK;
}

gg_status gg_wire_unpack(gg_arena *arena, const ProtobufCMessageDescriptor *descriptor,
                         gg_bytes bytes, void *message) {
    GG_TRY(gg_wire_check(bytes));
    return gg_wire_unpack_as(arena, descriptor, bytes, bytes.size, message);
}

gg_status gg_wire_pack(gg_arena *arena, const void *message, gg_bytes *bytes) {
    size_t size = protobuf_c_message_get_packed_size(message);
    if (size > INT32_MAX)
        return GG_FAIL(GG_UNSUPPORTED, "%zu bytes are over protobuf's limit of 2 GB", size);
    uint8_t *data = gg_arena_allocate(arena, 1, size);
    *bytes = (gg_bytes){data, protobuf_c_message_pack(message, data)};
    return GG_OK;
}

void *gg_wire_new(gg_arena *arena, const ProtobufCMessageDescriptor *descriptor) {
    void *message = gg_arena_allocate(arena, 1, descriptor->sizeof_message);
    protobuf_c_message_init(descriptor, message);
    return message;
}
