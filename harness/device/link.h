// The inside of a device: requests to the host of its plug-in, wherever that runs.
#pragma once

#include "harness/device/channel.h"
#include "harness/device/device.h"

// A link that fails in `send` or `await` has closed itself.
typedef struct gg_link {
    gg_channel channel;
    gg_status (*send)(gg_device *device);
    gg_status (*await)(gg_device *device); // the reply, which is then in the channel
    void (*close)(gg_device *device);      // and free it
} gg_link;

// Each sets device->link. A rank has connected this socket, which the link takes over.
gg_status gg_link_in_process(gg_device *device);
gg_status gg_link_worker(gg_device *device);
gg_status gg_link_rank(gg_device *device, int socket);

// Makes the backend's instance, over the link that the device has or else a new one.
gg_status gg_device_start(gg_device *device);

// Begins a request, to be filled through `channel`.
gg_status gg_request_begin(gg_device *device, gg_request request, gg_channel **channel);

// Sends it, and waits for the reply, whose status it returns. The rest is left to be read.
gg_status gg_request_exchange(gg_device *device);

// Its two halves, for a request that several ranks must serve at once.
gg_status gg_request_send(gg_device *device);
gg_status gg_request_receive(gg_device *device);

void gg_put_tensor(gg_channel *channel, const gg_tensor *tensor);

// These read a text, and what gg_buffer_send wrote, which may come packed. They give NULL where
// there was none.
const char *gg_get_fault(gg_channel *channel, gg_arena *arena);
gg_status gg_get_result(gg_channel *channel, gg_arena *arena, gg_tensor **tensor,
                        const char **fault);
