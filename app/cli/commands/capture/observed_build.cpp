#include "commands/capture/observed_build.h"

#include "base/descriptor.h"
#include "base/file_names.h"
#include "base/text.h"
#include "client/script.h"
#include "io/installation.h"
#include "io/paths.h"
#include "io/temporary.h"

#include <QTemporaryDir>

#include <csignal>
#include <cstring>
#include <fcntl.h>
#include <poll.h>
#include <spawn.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <sys/wait.h>
#include <unistd.h>

namespace irscope::cli {
namespace {

using Words = std::vector<std::string>;

volatile std::sig_atomic_t buildProcess = 0;

/// The terminal sends Ctrl+C to the build too. This program stays, to keep what has been compiled until then.
void passOnSignal(int signal, siginfo_t *info, void *) {
    if (buildProcess > 0 && info->si_code != SI_KERNEL)
        kill(buildProcess, signal);
}

void passOnSignals() {
    for (const int signal : {SIGINT, SIGQUIT, SIGTERM, SIGHUP}) {
        struct sigaction action = {};
        if (sigaction(signal, nullptr, &action) == 0 && action.sa_handler == SIG_IGN)
            continue;
        action.sa_sigaction = passOnSignal;
        action.sa_flags = SA_SIGINFO | SA_RESTART;
        sigaction(signal, &action, nullptr);
    }
}

Descriptor listenIn(const Descriptor &folder) {
    Descriptor listener(socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0));
    sockaddr_un address{.sun_family = AF_UNIX};
    ("/proc/self/fd/" + std::to_string(folder.number()) + "/socket")
        .copy(address.sun_path, sizeof address.sun_path - 1);
    const bool listens =
        listener && bind(listener.number(), reinterpret_cast<sockaddr *>(&address), sizeof address) == 0 &&
        listen(listener.number(), SOMAXCONN) == 0;
    return listens ? std::move(listener) : Descriptor();
}

/// Reads what the preloaded library sends: the folder, the argument count, the arguments and the environment.
std::optional<CompilerProcess> receive(const Descriptor &connection) {
    // A compiler that is stopped while it sends must not hold up the others for ever.
    constexpr timeval timeout{.tv_sec = 30};
    setsockopt(connection.number(), SOL_SOCKET, SO_RCVTIMEO, &timeout, sizeof timeout);
    std::string bytes;
    std::array<char, 1 << 14> buffer{};
    for (ssize_t count = 0; (count = read(connection.number(), buffer.data(), buffer.size())) != 0;) {
        if (count < 0 && errno != EINTR)
            return std::nullopt;
        bytes.append(buffer.data(), std::max<ssize_t>(count, 0));
    }
    Words words;
    for (std::string_view rest = bytes; !rest.empty();)
        words.push_back(escapeNonUtf8(takeThrough(rest, '\0')).toStdString());
    const qsizetype count = words.size() < 2 ? 0 : QString::fromStdString(words[1]).toInt();
    if (count < 1 || count > std::ssize(words) - 2)
        return std::nullopt;
    const auto arguments = words.begin() + 2;
    return CompilerProcess{words.front(), {arguments, arguments + count}, {arguments + count, words.end()}};
}

std::vector<char *> pointersTo(Words &words) {
    std::vector<char *> pointers;
    pointers.reserve(words.size() + 1);
    for (std::string &word : words)
        pointers.push_back(word.data());
    pointers.push_back(nullptr);
    return pointers;
}

Result<pid_t> spawn(Words command, const std::string &library, const std::string &folder,
                    bool redirectsOutput) {
    const QByteArray preloaded = qgetenv("LD_PRELOAD");
    Words environment = {"LD_PRELOAD=" + (preloaded.isEmpty() ? "" : preloaded.toStdString() + ':') + library,
                         "IRSCOPE_CAPTURE=" + folder};
    for (char **variable = environ; *variable; ++variable)
        if (const std::string_view text = *variable;
            !text.starts_with("LD_PRELOAD=") && !text.starts_with("IRSCOPE_CAPTURE="))
            environment.emplace_back(text);
    const std::string program = command.front();
    std::ranges::transform(command, command.begin(), unescapeNonUtf8);
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    if (redirectsOutput)
        posix_spawn_file_actions_adddup2(&actions, STDERR_FILENO, STDOUT_FILENO);
    pid_t process = 0;
    const int error = posix_spawnp(&process, command.front().c_str(), &actions, nullptr,
                                   pointersTo(command).data(), pointersTo(environment).data());
    posix_spawn_file_actions_destroy(&actions);
    if (error != 0)
        return Failure{program + ": cannot run it: " + std::strerror(error)};
    return process;
}

} // namespace

Result<int> runObservedBuild(const Words &command, bool redirectsOutput,
                             const std::function<void(const CompilerProcess &)> &started) {
    std::string library =
        QFileInfo(workerPath()).canonicalPath().toStdString() + "/../lib/irscope/attach/irscope-capture.so";
    const Descriptor libraryFile(open(library.c_str(), O_RDONLY | O_CLOEXEC));
    if (!libraryFile)
        return Failure{library + ": cannot read it: " + std::strerror(errno) +
                       ". The installation is not complete."};
    // The dynamic loader splits LD_PRELOAD at spaces and colons, and expands "$".
    if (library.find_first_of(" :$") != std::string::npos)
        library = "/proc/" + std::to_string(getpid()) + "/fd/" + std::to_string(libraryFile.number());

    const QTemporaryDir scratch(temporaryTemplate("capture"));
    if (!scratch.isValid())
        return temporaryFolderFailure(scratch);
    const std::string path = nativePath(absolutePath(scratch.path()));
    const Descriptor folder(open(path.c_str(), O_PATH | O_DIRECTORY | O_CLOEXEC));
    const Descriptor listener = listenIn(folder);
    if (!listener)
        return Failure{"cannot make a socket in " + scratch.path().toStdString() + ": " +
                       std::strerror(errno)};

    passOnSignals();
    // If SIGCHLD was inherited as ignored, the system would discard the build's exit status.
    std::signal(SIGCHLD, SIG_DFL);
    const Result<pid_t> process = spawn(command, library, path, redirectsOutput);
    if (!process)
        return process.failure();
    buildProcess = *process;
    int status = 0;
    while (waitpid(*process, &status, WNOHANG) == 0) {
        constexpr int milliseconds = 20;
        if (pollfd waiting{listener.number(), POLLIN}; poll(&waiting, 1, milliseconds) <= 0)
            continue;
        const Descriptor connection(accept4(listener.number(), nullptr, nullptr, SOCK_CLOEXEC));
        if (const std::optional<CompilerProcess> compiler = receive(connection))
            started(*compiler);
    }
    buildProcess = 0;
    unlinkat(folder.number(), "socket", 0);
    return WIFSIGNALED(status) ? statusOfSignals + WTERMSIG(status) : WEXITSTATUS(status);
}

} // namespace irscope::cli
