// gradgate-rank: one rank of a data-parallel case, which mpirun starts. It is a worker that finds
// the harness at a socket, and can sum over the ranks.
#include "harness/device/worker/worker.h"

#include "core/base/text.h"

#include <fcntl.h>
#include <limits.h>
#include <mpi.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

#ifdef __SANITIZE_ADDRESS__
// Open MPI leaks, from components that it has unloaded by the time of the report.
__attribute__((visibility("default"))) int __lsan_is_turned_off(void) {
    return 1;
}
#endif

static bool mpi_is_running(void) {
    int started, ended;
    MPI_Initialized(&started);
    MPI_Finalized(&ended);
    return started && !ended;
}

// MPI starts only now, as it loads the system's C++ library, and the plug-in may need a newer one.
static bool sum_over_ranks(void *elements, int64_t count, gg_dtype type) {
    if (!mpi_is_running() && MPI_Init(NULL, NULL) != MPI_SUCCESS)
        return false;
    return count <= INT_MAX && MPI_Allreduce(MPI_IN_PLACE, elements, (int)count,
                                             type == GG_FLOAT64 ? MPI_DOUBLE : MPI_FLOAT, MPI_SUM,
                                             MPI_COMM_WORLD) == MPI_SUCCESS;
}

// Before MPI opens descriptors of its own, so that the worker's two are free.
static bool connect_to_harness(const char *path) {
    struct sockaddr_un address = {.sun_family = AF_UNIX};
    snprintf(address.sun_path, sizeof address.sun_path, "%s", path);
    gg_channel channel = {.socket = socket(AF_UNIX, SOCK_SEQPACKET, 0)};
    if (connect(channel.socket, (struct sockaddr *)&address, sizeof address) != 0 ||
        !gg_channel_take_memory(&channel))
        return false;
    int connection = fcntl(channel.socket, F_DUPFD_CLOEXEC, GG_CHANNEL_MEMORY + 1);
    int memory = fcntl(channel.memory, F_DUPFD_CLOEXEC, GG_CHANNEL_MEMORY + 1);
    gg_channel_close(&channel);
    return dup2(connection, GG_CHANNEL_SOCKET) >= 0 && dup2(memory, GG_CHANNEL_MEMORY) >= 0 &&
           close(connection) == 0 && close(memory) == 0;
}

// However gradgate ends, mpirun must end too, and take a rank that hangs with it.
// LD_PRELOAD cannot hold a path with a space, so it names a descriptor.
static int become_launcher(const char *preload, char **command) {
    prctl(PR_SET_PDEATHSIG, SIGTERM);
    char path[64];
    int library = open(preload, O_RDONLY);
    if (library < 0) {
        perror(preload);
        return 2;
    }
    snprintf(path, sizeof path, "/proc/%d/fd/%d", (int)getpid(), library);
    setenv("LD_PRELOAD", path, 1);
    execv(command[0], command);
    perror(command[0]);
    return 2;
}

int main(int count, char **words) {
    if (count > 3 && gg_equal(words[1], "--launch"))
        return become_launcher(words[2], words + 3);
    if (count != 2 || !connect_to_harness(words[1])) {
        fputs("gradgate-rank is started by gradgate, for a case with `ranks`\n", stderr);
        return 2;
    }
    gg_worker_serve(sum_over_ranks);
    if (mpi_is_running())
        MPI_Finalize();
    return 0;
}
