// Starting and ending mpirun. The ranks reach the harness through a socket in a private folder, and
// each other through shared memory.
#include "harness/device/ranks.h"

#include "core/base/file.h"
#include "core/base/machine.h"
#include "harness/device/home.h"
#include "harness/device/link.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <sys/wait.h>
#include <unistd.h>

static const double seconds_to_connect = 120, seconds_to_stop = 5;

static const char *rank_program(gg_arena *arena) {
    return gg_path_join(arena, gg_path_folder(arena, gg_path_real(arena, gg_program_path())),
                        "gradgate-rank");
}

static const char *find_launcher(gg_arena *arena) {
    char *rest = gg_format(arena, "%s", getenv("PATH") ? getenv("PATH") : "");
    for (const char *folder; (folder = strsep(&rest, ":"));) {
        const char *path = gg_format(arena, "%s/mpirun", folder);
        if (folder[0] && access(path, X_OK) == 0)
            return path;
    }
    return NULL;
}

const char *gg_ranks_missing(gg_arena *arena, const gg_backend_spec *backend) {
    return backend->table ? "`ranks` needs a plug-in file, since each rank is a process"
           : !gg_is_file(rank_program(arena))
               ? "`ranks` needs Open MPI, and this build was made without it"
           : !find_launcher(arena) ? "`ranks` needs Open MPI, and mpirun is not on the PATH"
                                   : NULL;
}

// A gradgate that is itself a rank, as under --shard auto, must not hand its job to the new one.
static char **environment(gg_arena *arena) {
    bool nested = getenv("OMPI_COMM_WORLD_RANK");
    char **kept = NULL;
    int count = 0;
    for (char **entry = environ; *entry; entry++)
        if (!nested || !(gg_starts_with(*entry, "OMPI_") || gg_starts_with(*entry, "PMIX_")))
            GG_PUSH(arena, kept, count, *entry);
    GG_PUSH(arena, kept, count, NULL);
    return kept;
}

static gg_status launch(gg_arena *arena, int count, const char *socket_path, pid_t *launcher) {
    // Jobs that share a session folder race to make and remove it. mpirun empties it first.
    const char *session = gg_format(arena, "%s-mpi", gg_path_folder(arena, socket_path));
    const char *const settings[][2] = {{"orte_top_session_dir", session},
                                       {"btl", "self,vader"},
                                       {"btl_vader_single_copy_mechanism", "none"},
                                       {"pml", "ob1"},
                                       {"plm_rsh_agent", "false"},
                                       {"mpi_yield_when_idle", "1"}};
    const char *preloaded = getenv("LD_PRELOAD"); // the ranks get that, and not mpirun's
    const char *fixed[] = {
        rank_program(arena),
        "--launch",
        gg_path_join(arena, gg_shipped(arena, "preload"), "loopback.so"),
        find_launcher(arena),
        "-x",
        gg_format(arena, "LD_PRELOAD=%s", preloaded && *preloaded ? preloaded : ":"),
        "--allow-run-as-root",
        "--oversubscribe",
        "--bind-to",
        "none",
        "--host",
        gg_format(arena, "localhost:%d", count),
        "-np",
        gg_format(arena, "%d", count)};
    gg_strings words = {0};
    for (int i = 0; i < GG_COUNT(fixed); i++)
        gg_strings_add(arena, &words, fixed[i]);
    for (int i = 0; i < 3 * GG_COUNT(settings); i++)
        gg_strings_add(arena, &words, i % 3 ? settings[i / 3][i % 3 - 1] : "--mca");
    gg_strings_add(arena, &words, rank_program(arena));
    gg_strings_add(arena, &words, socket_path);
    gg_strings_add(arena, &words, NULL);
    posix_spawn_file_actions_t files;
    posix_spawn_file_actions_init(&files);
    posix_spawn_file_actions_addopen(&files, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
    posix_spawn_file_actions_adddup2(&files, STDERR_FILENO, STDOUT_FILENO);
    int failed = posix_spawn(launcher, fixed[0], &files, NULL, (char *const *)words.items,
                             environment(arena));
    posix_spawn_file_actions_destroy(&files);
    if (failed)
        *launcher = 0;
    return failed ? GG_FAIL(GG_SYSTEM, "mpirun could not be started: %s", strerror(failed)) : GG_OK;
}

static bool has_ended(gg_ranks *ranks) {
    if (ranks->launcher && waitpid(ranks->launcher, NULL, WNOHANG) != 0)
        ranks->launcher = 0;
    return !ranks->launcher;
}

static gg_status accept_rank(gg_ranks *ranks, int listener, int *connection) {
    for (double end = gg_seconds_now() + seconds_to_connect;
         gg_seconds_now() < end && !has_ended(ranks);)
        if (poll(&(struct pollfd){.fd = listener, .events = POLLIN}, 1, 100) > 0 &&
            (*connection = accept4(listener, NULL, NULL, SOCK_CLOEXEC)) >= 0)
            return GG_OK;
    return GG_FAIL(GG_SYSTEM,
                   "mpirun did not start the ranks; its own message is on standard error");
}

static gg_status gather(gg_arena *arena, const gg_device *like, int count, const char *path,
                        int listener, gg_ranks *ranks) {
    struct sockaddr_un address = {.sun_family = AF_UNIX};
    if (snprintf(address.sun_path, sizeof address.sun_path, "%s", path) >=
        (int)sizeof address.sun_path)
        return GG_FAIL(GG_SYSTEM, "%s is too long for a socket; set TMPDIR to a shorter path",
                       path);
    if (bind(listener, (struct sockaddr *)&address, sizeof address) != 0 ||
        listen(listener, count) != 0)
        return GG_FAIL(GG_SYSTEM, "%s: %s", path, strerror(errno));
    GG_TRY(launch(arena, count, path, &ranks->launcher));
    ranks->devices = GG_NEW(arena, gg_device, count);
    while (ranks->count < count) {
        int connection;
        GG_TRY(accept_rank(ranks, listener, &connection));
        gg_device *device = &ranks->devices[ranks->count++];
        *device = (gg_device){.backend = like->backend, .seconds_left = like->seconds_left};
        GG_TRY(gg_link_rank(device, connection));
    }
    for (int r = 0; r < count; r++)
        GG_TRY(gg_device_start(&ranks->devices[r]));
    return GG_OK;
}

gg_status gg_ranks_start(gg_arena *arena, const gg_device *like, int count, gg_ranks *ranks) {
    const char *missing = gg_ranks_missing(arena, like->backend);
    if (missing)
        return GG_FAIL(GG_UNSUPPORTED, "%s", missing);
    gg_arena *meeting = gg_arena_child(arena);
    const char *folder;
    GG_TRY(gg_folder_borrow(meeting, &folder));
    const char *path = gg_format(arena, "%s/ranks", folder);
    int listener = socket(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0);
    gg_status status = gather(arena, like, count, path, listener, ranks);
    close(listener);
    gg_arena_free(meeting);
    return status;
}

// Ranks end when their sockets close. One that hangs ends with mpirun.
void gg_ranks_stop(gg_ranks *ranks) {
    static const int signals[] = {0, SIGTERM, SIGKILL};
    for (int r = 0; r < ranks->count; r++)
        gg_device_stop(&ranks->devices[r]);
    for (int i = 0; i < GG_COUNT(signals) && !has_ended(ranks); i++) {
        kill(ranks->launcher, signals[i]);
        for (double end = gg_seconds_now() + seconds_to_stop;
             !has_ended(ranks) && gg_seconds_now() < end;)
            usleep(2000);
    }
}
