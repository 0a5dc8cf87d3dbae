/* The library that `irscope-cli capture` preloads into every process of a build. In a compiler, it sends the
 * folder, the arguments and the environment to irscope-cli. It is C, so that it loads no other library. */
#define _GNU_SOURCE

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

static const char *fileNameOf(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

/* Returns true if the program has one of these names, perhaps with a target before it and a version after. */
static bool isNamed(const char *program, const char *const *names) {
    const char *file = fileNameOf(program);
    for (; *names; ++names) {
        for (const char *at = file; (at = strstr(at, *names)); ++at) {
            const char *rest = at + strlen(*names);
            if (rest[0] == '-' && rest[1] >= '0' && rest[1] <= '9')
                rest += 1 + strspn(rest + 1, "0123456789.");
            if ((at == file || at[-1] == '-') && (!*rest || !strcmp(rest, "-posix") || !strcmp(rest, "-win32")))
                return true;
        }
    }
    return false;
}

static bool isCompiler(char **argv) {
    static const char *const launchers[] = {"ccache", "sccache", "distcc", "icecc", "buildcache", NULL};
    static const char *const compilers[] = {"clang", "clang++", "gcc", "g++", "cc", "c++", "rustc", "ld.lld", NULL};
    while (*argv && isNamed(*argv, launchers))
        ++argv;
    return *argv && isNamed(*argv, compilers);
}

/* Sends the text with its terminating zero. */
static void sendText(int connection, const char *text) {
    for (size_t left = strlen(text) + 1; left > 0;) {
        const ssize_t sent = send(connection, text, left, MSG_NOSIGNAL);
        if (sent < 0 && errno != EINTR)
            return;
        text += sent < 0 ? 0 : sent;
        left -= sent < 0 ? 0 : (size_t)sent;
    }
}

/* Returns a socket, or -1. The way through /proc avoids the limit on the length of a socket's path. */
static int connectTo(const char *folder) {
    const int opened = open(folder, O_PATH | O_DIRECTORY | O_CLOEXEC);
    if (opened < 0)
        return -1;
    struct sockaddr_un address = {.sun_family = AF_UNIX};
    snprintf(address.sun_path, sizeof address.sun_path, "/proc/self/fd/%d/socket", opened);
    int connection = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0);
    if (connection >= 0 && connect(connection, (const struct sockaddr *)&address, sizeof address) != 0) {
        close(connection);
        connection = -1;
    }
    close(opened);
    return connection;
}

/* glibc gives a constructor the arguments of main. */
__attribute__((constructor)) static void noteCompiler(int argc, char **argv) {
    const char *folder = getenv("IRSCOPE_CAPTURE");
    if (!folder || argc < 2 || !isCompiler(argv))
        return;
    const int oldError = errno;
    const int connection = connectTo(folder);
    /* What a compiler starts is part of the same compilation: its front end, its linker, or the compiler behind
     * ccache or rustup. */
    unsetenv("IRSCOPE_CAPTURE");
    char text[PATH_MAX];
    if (connection >= 0 && getcwd(text, sizeof text)) {
        sendText(connection, text);
        snprintf(text, sizeof text, "%d", argc);
        sendText(connection, text);
        for (char **word = argv; *word; ++word)
            sendText(connection, *word);
        for (char **variable = environ; *variable; ++variable)
            sendText(connection, *variable);
        /* irscope-cli closes the connection once it has read the response files, which the build may delete. */
        shutdown(connection, SHUT_WR);
        while (read(connection, text, 1) < 0 && errno == EINTR) {
        }
    }
    if (connection >= 0)
        close(connection);
    errno = oldError;
}

/* Without this, a program of the build that uses AddressSanitizer as a shared library refuses to start. */
const char *__asan_default_options(void) { /* NOLINT(bugprone-reserved-identifier) */
    return "verify_asan_link_order=0";
}
