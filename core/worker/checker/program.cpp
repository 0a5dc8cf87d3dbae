// The entry point of libirscope-checker.so, which ends a program at its first undefined behaviour.
#include "base/checker_variables.h"
#include "worker/checker/checker.h"

#include <cerrno>
#include <cstdio>
#include <cstdlib>
#include <fcntl.h>
#include <pthread.h>
#include <string>
#include <unistd.h>

namespace irscope::undefined {
namespace {

/// `bisect` reads this exit status as "cannot tell".
constexpr int undefinedStatus = 125;

struct CheckedProgram {
    const ModuleInfo &module;
    Checker checker;
    std::string reportPath;
    pthread_t thread = pthread_self();
    bool hasReportedDoubt = false;
};

/// It is never destroyed, since the program's destructors are checked too.
CheckedProgram *program = nullptr;

void report(Origin origin) {
    const bool isDoubt = severityOf(origin) == Severity::Unspecified;
    const SiteName name = nameOf(siteOf(origin), program->module);
    const std::string function(name.function);
    if (program->reportPath.empty()) {
        if (!isDoubt)
            dprintf(STDERR_FILENO, "undefined behaviour: an instruction in %s %s\n", function.c_str(),
                    describe(causeOf(origin)));
        return;
    }
    const int file = open(program->reportPath.c_str(), O_WRONLY | O_CREAT | O_APPEND, 0600);
    dprintf(file, "%s%c%s%c%s%c%u%c", isDoubt ? "doubt" : "undefined", 0, describe(causeOf(origin)), 0,
            function.c_str(), 0, name.local, 0);
    close(file);
}

std::uint64_t hook(std::uint64_t which, std::uint64_t a, std::uint64_t b, std::uint64_t c, std::uint64_t d,
                   std::uint64_t e) {
    if (!pthread_equal(pthread_self(), program->thread)) {
        report(originOf(Cause::Thread, static_cast<Hook>(which) == Hook::Enter ? a : 0));
        _exit(undefinedStatus);
    }
    const int error = errno;
    Checker &checker = program->checker;
    const std::uint64_t result = checker.answer(static_cast<Hook>(which), a, b, c, d, e);
    if (checker.doubt != 0 && !std::exchange(program->hasReportedDoubt, true))
        report(checker.doubt);
    if (checker.finding != 0) {
        report(checker.finding);
        _exit(undefinedStatus);
    }
    errno = error;
    return result;
}

} // namespace

extern "C" [[gnu::visibility("default")]] void irscope_start_checking(const ModuleInfo *module) {
    if (program) {
        dprintf(STDERR_FILENO,
                "detect-undefined can check only one module of a program. Join them with llvm-link\n");
        _exit(undefinedStatus);
    }
    const char *path = std::getenv(reportVariable);
    program = new CheckedProgram{*module, Checker(*module, !std::getenv(lenientVariable)), path ? path : ""};
    module->state->hook = hook;
}

} // namespace irscope::undefined
