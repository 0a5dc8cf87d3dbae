#include "worker/common/memory_limit.h"

#include "protocol/wire.h"

#include <llvm/Support/ErrorHandling.h>
#include <llvm/Support/Signals.h>

#include <cerrno>
#include <fstream>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

namespace irscope {

namespace {

int recordsPipe = -1;
int exitStatus = 0;
std::string failureFrame; ///< Encoded while there is still memory.

[[noreturn]] void exitOutOfMemory() {
    _exit(TEMP_FAILURE_RETRY(write(recordsPipe, failureFrame.data(), failureFrame.size())) < 0 ? 1
                                                                                               : exitStatus);
}

} // namespace

void reportOutOfMemoryTo(int records, int status) {
    exitStatus = status;
    recordsPipe = records;
}

void exitIfOutOfMemory() {
    if (errno == ENOMEM && !failureFrame.empty())
        exitOutOfMemory();
}

void limitMemory(std::uint64_t bytes) {
    rlimit limit{};
    getrlimit(RLIMIT_DATA, &limit);
    const bool applies = bytes != 0 && bytes <= limit.rlim_max;
    const std::string cause = applies ? "it needs more than " + std::to_string(bytes >> 20) +
                                            " MiB, the limit that --memory-limit sets"
                                      : "the system gives it no more (see ulimit)";
    appendFrame(failureFrame, Record(Failure{"out of memory: " + cause, Failure::Kind::CompilerCrash}));
    llvm::install_bad_alloc_error_handler([](void *, const char *, bool) { exitOutOfMemory(); });
    llvm::install_out_of_memory_new_handler();
    // Code that does not check the result of malloc or mmap crashes, and so does tcmalloc when it has no room
    // for its own tables.
    llvm::sys::AddSignalHandler([](void *) { exitIfOutOfMemory(); }, nullptr);
    if (!applies)
        return;
#ifdef __SANITIZE_ADDRESS__
    // Terabytes of shadow memory count as data, so the limit is on top of what there is. Its size is field 6.
    std::ifstream sizes("/proc/self/statm");
    std::uint64_t pages = 0;
    for (int field = 0; field < 6; ++field)
        sizes >> pages;
    bytes += pages * sysconf(_SC_PAGESIZE);
#endif
    limit = {bytes, bytes};
    setrlimit(RLIMIT_DATA, &limit);
    // The worker's libraries and its input may be over the limit already.
    void *page = mmap(nullptr, 1, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (page == MAP_FAILED)
        exitOutOfMemory();
    munmap(page, 1);
}

} // namespace irscope
