// The training requests, which serve_training.c answers.
#include "harness/device/replica.h"

#include "harness/device/link.h"

const char *gg_training_slot_name(gg_slot slot) {
    static const char *const names[] = {"accumulate", "reset", "all_reduce",
                                        "unscale",    "clip",  "update"};
    return names[slot];
}

void gg_held_set(gg_held *held, int buffer, const gg_tensor *tensor, bool resident) {
    gg_tensor *old = held->tensors[buffer];
    held->tensors[buffer] = gg_tensor_retain(tensor);
    held->resident[buffer] = resident;
    gg_tensor_release(old);
}

gg_status gg_replica_set_mode(const gg_replica *replica, int32_t mode) {
    gg_device *device = replica->device;
    gg_channel *channel;
    if (gg_is_reference(device) || (mode == GG_BACKEND_NO_MODE && !device->link))
        return GG_OK;
    GG_TRY(gg_request_begin(device, GG_REQUEST_MODE, &channel));
    gg_channel_put(channel, mode);
    return gg_request_exchange(device);
}

gg_status gg_replica_send(gg_replica *replica, gg_slot slot, gg_backend_training call,
                          const gg_change *changes) {
    gg_device *device = replica->device;
    gg_channel *channel;
    GG_TRY(gg_request_begin(device, GG_REQUEST_TRAINING, &channel));
    call.parameter_count = replica->count;
    gg_channel_put(channel, slot);
    gg_channel_put_bytes(channel, &call, sizeof call);
    for (int i = 0; i < replica->count; i++) {
        gg_held *held = &replica->parameters[i];
        gg_channel_put_text(channel, held->name);
        gg_channel_put(channel, held->used);
        gg_channel_put(channel, held->updates);
        for (int k = 0; k < GG_BUFFERS; k++) {
            held->resident[k] &= replica->start == device->starts;
            gg_put_tensor(channel, held->resident[k] ? NULL : held->tensors[k]);
            gg_channel_put(channel, changes[i].inspections[k]);
        }
        gg_put_tensor(channel, changes[i].addend);
    }
    replica->start = device->starts;
    return gg_request_send(device);
}

gg_status gg_replica_receive(gg_arena *arena, gg_replica *replica, gg_change *changes,
                             bool *overflow) {
    gg_device *device = replica->device;
    GG_TRY(gg_request_receive(device));
    gg_channel *channel = &device->link->channel;
    *overflow = gg_channel_get(channel);
    for (int i = 0; i < replica->count; i++)
        for (int k = 0; k < GG_BUFFERS; k++) {
            replica->parameters[i].resident[k] = true;
            if (changes[i].inspections[k] == GG_IS_SENT) {
                GG_TRY(gg_get_result(channel, arena, &changes[i].actual[k], &changes[i].faults[k]));
                GG_TRY(gg_tensors_widen(arena, &changes[i].actual[k], 1));
            } else
                changes[i].faults[k] = gg_get_fault(channel, arena);
        }
    return GG_OK;
}
