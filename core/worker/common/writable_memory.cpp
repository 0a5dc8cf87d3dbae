#include "worker/common/writable_memory.h"

#include "base/descriptor.h"
#include "base/write.h"

#include <fcntl.h>
#include <filesystem>
#include <fstream>
#include <span>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

namespace irscope {
namespace {

#ifdef __SANITIZE_ADDRESS__
constexpr bool hasShadowMemory = true; ///< It is terabytes of mappings, of which little is used.
#else
constexpr bool hasShadowMemory = false;
#endif

/// Smaller mappings are mostly the data of libraries, which the checkpoints share.
constexpr std::size_t smallestToMove = std::size_t{1} << 20;
constexpr std::size_t largestPart = std::size_t{8} << 20;

/// Returns the private writable mappings but the stack. They hold the heap.
std::vector<std::span<char>> writableMappings() {
    std::vector<std::span<char>> mappings;
    std::ifstream maps("/proc/self/maps");
    void *start = nullptr;
    void *end = nullptr;
    char dash = 0;
    for (std::string rest; std::getline(maps >> start >> dash >> end, rest);)
        if (rest.starts_with(" rw-p") && !rest.ends_with("[stack]"))
            mappings.emplace_back(static_cast<char *>(start), static_cast<char *>(end));
    return mappings;
}

std::string variableOr(const char *name, const std::string &fallback) {
    const char *value = std::getenv(name);
    return value && value[0] == '/' ? value : fallback;
}

/// Opens a nameless file in a folder where `bytes` take at most half of the free space.
Descriptor openNamelessFile(std::uint64_t bytes) {
    for (const std::string &folder :
         {variableOr("XDG_CACHE_HOME", variableOr("HOME", "") + "/.cache"), variableOr("TMPDIR", "/tmp")}) {
        std::error_code error;
        Descriptor file(open(folder.c_str(), O_TMPFILE | O_RDWR | O_CLOEXEC, S_IRUSR | S_IWUSR));
        if (file && std::filesystem::space(folder, error).available / 2 >= bytes)
            return file;
    }
    return Descriptor();
}

} // namespace

std::uint64_t writableMemorySize() {
    if (rusage usage{}; hasShadowMemory && getrusage(RUSAGE_SELF, &usage) == 0)
        return static_cast<std::uint64_t>(usage.ru_maxrss) << 10;
    std::uint64_t bytes = 0;
    for (const std::span<char> mapping : writableMappings())
        bytes += mapping.size();
    return bytes != 0 ? bytes : UINT64_MAX;
}

void moveWritableMemoryToDisk() {
    // A mapping cannot grow past the end of its file, so the allocator must not use mremap. tcmalloc does
    // not.
    const Descriptor file = hasShadowMemory ? Descriptor() : openNamelessFile(writableMemorySize());
    if (!file)
        return;
    for (off_t offset = 0; const std::span<char> mapping : writableMappings()) {
        if (mapping.size() < smallestToMove)
            continue;
        // Once a part has moved, the run that goes on no longer has to copy its pages.
        for (std::span<char> rest = mapping; !rest.empty();) {
            const std::span<char> part = rest.first(std::min(rest.size(), largestPart));
            // Nothing may write to the part between the copy and mmap, so nothing here may allocate.
            if (!writeAll(file.number(), {part.data(), part.size()}))
                return;
            if (mmap(part.data(), part.size(), PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_FIXED, file.number(),
                     offset) == MAP_FAILED)
                _exit(1);
            offset += std::ssize(part);
            rest = rest.subspan(part.size());
        }
    }
}

} // namespace irscope
