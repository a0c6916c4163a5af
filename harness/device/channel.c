// The framing of messages: numbers of eight bytes, and bytes behind their size.
#include "harness/device/channel.h"

#include "core/base/machine.h"
#include "core/base/parallel.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <sched.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/param.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <unistd.h>

// The memory file is sealed against shrinking, so what is mapped stays valid.
static bool map_at_least(gg_channel *channel, size_t size, bool may_grow) {
    if (size <= channel->mapped)
        return true;
    struct stat about;
    if (fstat(channel->memory, &about) != 0)
        return false;
    size_t available = (size_t)about.st_size;
    if (available < size) {
        available = MAX(size + size / 4, (size_t)1 << 20);
        if (!may_grow || ftruncate(channel->memory, (off_t)available) != 0)
            return false;
    }
    void *base = channel->base ? mremap(channel->base, channel->mapped, available, MREMAP_MAYMOVE)
                               : mmap(NULL, available, PROT_READ | PROT_WRITE, MAP_SHARED,
                                      channel->memory, 0);
    if (base == MAP_FAILED)
        return false;
    channel->base = base;
    channel->mapped = available;
    return true;
}

static void *take(gg_channel *channel, size_t size, bool writing) {
    size_t padded = roundup(size, sizeof(int64_t));
    channel->broken |= writing
                           ? !map_at_least(channel, channel->cursor + padded, true)
                           : size > channel->length || channel->cursor + padded > channel->length;
    if (channel->broken)
        return NULL;
    channel->cursor += padded;
    return channel->base + channel->cursor - padded;
}

int gg_channel_create_memory(void) {
    int memory = memfd_create("gradgate", MFD_CLOEXEC | MFD_ALLOW_SEALING);
    if (memory < 0 || fcntl(memory, F_ADD_SEALS, F_SEAL_SHRINK) == 0)
        return memory;
    close(memory);
    return -1;
}

void gg_channel_begin(gg_channel *channel) {
    channel->cursor = 0;
    channel->broken = false;
}

void gg_channel_put(gg_channel *channel, int64_t number) {
    void *room = take(channel, sizeof number, true);
    if (room)
        memcpy(room, &number, sizeof number);
}

void *gg_channel_reserve(gg_channel *channel, size_t size) {
    gg_channel_put(channel, (int64_t)size);
    return take(channel, size, true);
}

void gg_channel_put_bytes(gg_channel *channel, const void *data, size_t size) {
    void *room = gg_channel_reserve(channel, size);
    if (room)
        gg_copy_bytes(room, data, size);
}

void gg_channel_put_text(gg_channel *channel, const char *text) {
    gg_channel_put_bytes(channel, text, text ? strlen(text) : 0);
}

void gg_channel_put_shape(gg_channel *channel, gg_dtype type, const gg_shape *shape) {
    gg_channel_put(channel, type);
    gg_channel_put_bytes(channel, shape->dim, (size_t)shape->rank * sizeof *shape->dim);
}

bool gg_channel_send(gg_channel *channel) {
    uint64_t notice[] = {channel->cursor, channel->busy};
    return !channel->broken && send(channel->socket, notice, sizeof notice, MSG_NOSIGNAL) > 0;
}

void gg_channel_linger(const gg_channel *channel) {
    struct pollfd socket = {.fd = channel->socket, .events = POLLIN};
    for (double end = gg_seconds_now() + 100e-6; !poll(&socket, 1, 0) && gg_seconds_now() < end;)
        sched_yield();
}

bool gg_channel_receive(gg_channel *channel) {
    uint64_t notice[2] = {0};
    if (TEMP_FAILURE_RETRY(recv(channel->socket, notice, sizeof notice, 0)) != sizeof notice)
        return false;
    gg_channel_begin(channel);
    channel->length = notice[0];
    channel->busy = notice[1];
    channel->broken = !map_at_least(channel, channel->length, false);
    return true;
}

void gg_channel_rewind(gg_channel *channel) {
    channel->length = channel->cursor;
    channel->cursor = 0;
}

int64_t gg_channel_get(gg_channel *channel) {
    int64_t number = 0;
    const void *stored = take(channel, sizeof number, false);
    if (stored)
        memcpy(&number, stored, sizeof number);
    return number;
}

const void *gg_channel_get_bytes(gg_channel *channel, size_t *size) {
    *size = (size_t)gg_channel_get(channel);
    const void *bytes = take(channel, *size, false);
    *size = bytes ? *size : 0;
    return bytes ? bytes : "";
}

const char *gg_channel_get_text(gg_channel *channel, gg_arena *arena) {
    size_t size;
    const void *bytes = gg_channel_get_bytes(channel, &size);
    return memcpy(GG_NEW(arena, char, (int64_t)size + 1), bytes, size);
}

void gg_channel_get_shape(gg_channel *channel, gg_dtype *type, gg_shape *shape) {
    int64_t number = gg_channel_get(channel);
    size_t size;
    const void *dims = gg_channel_get_bytes(channel, &size);
    channel->broken |= (number && !gg_dtype_supported(number)) ||
                       gg_shape_from(dims, (int64_t)(size / sizeof(int64_t)), shape) != GG_OK;
    *type = channel->broken ? GG_NO_TYPE : (gg_dtype)number;
    if (channel->broken)
        *shape = GG_SCALAR_SHAPE;
}

typedef struct {
    char byte;
    struct iovec data;
    _Alignas(struct cmsghdr) char control[CMSG_SPACE(sizeof(int))];
    struct msghdr message;
} parcel;

static struct cmsghdr *prepare_parcel(parcel *p) {
    *p = (parcel){.data = {&p->byte, 1}};
    p->message = (struct msghdr){.msg_iov = &p->data,
                                 .msg_iovlen = 1,
                                 .msg_control = p->control,
                                 .msg_controllen = sizeof p->control};
    return CMSG_FIRSTHDR(&p->message);
}

bool gg_channel_share_memory(const gg_channel *channel) {
    parcel p;
    struct cmsghdr *header = prepare_parcel(&p);
    *header = (struct cmsghdr){
        .cmsg_len = CMSG_LEN(sizeof(int)), .cmsg_level = SOL_SOCKET, .cmsg_type = SCM_RIGHTS};
    memcpy(CMSG_DATA(header), &channel->memory, sizeof(int));
    return sendmsg(channel->socket, &p.message, MSG_NOSIGNAL) == 1;
}

bool gg_channel_take_memory(gg_channel *channel) {
    parcel p;
    struct cmsghdr *header = prepare_parcel(&p);
    if (TEMP_FAILURE_RETRY(recvmsg(channel->socket, &p.message, 0)) != 1 ||
        header->cmsg_type != SCM_RIGHTS)
        return false;
    memcpy(&channel->memory, CMSG_DATA(header), sizeof(int));
    return true;
}

void gg_channel_close(gg_channel *channel) {
    if (channel->base)
        munmap(channel->base, channel->mapped);
    close(channel->socket);
    close(channel->memory);
    *channel = (gg_channel){.socket = -1, .memory = -1};
}
