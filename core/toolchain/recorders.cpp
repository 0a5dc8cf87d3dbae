#include "toolchain/recorders.h"

#include "base/hash.h"

#include <cstdlib>

namespace irscope {

namespace fs = std::filesystem;

fs::path ownRecordersFolder(const fs::path &prefix) {
    const char *cache = std::getenv("XDG_CACHE_HOME");
    const char *home = std::getenv("HOME");
    std::error_code missing;
    const fs::path worker = prefix / "bin/irscope-worker";
    const std::uint64_t build = Hash()
                                    .add(fs::file_size(worker, missing))
                                    .add(fs::last_write_time(worker, missing).time_since_epoch().count())
                                    .value();
    return (cache && *cache == '/' ? fs::path(cache) : fs::path(home ? home : "/") / ".cache") /
           "irscope/recorders" / std::to_string(Hash().add(prefix.native()).value()) / std::to_string(build);
}

Result<fs::path> llvmPackageOf(const fs::path &place) {
    std::error_code error;
    fs::path root = fs::canonical(place, error);
    if (error)
        return Failure{place.string() + ": " + error.message()};
    if (!fs::is_directory(root, error))
        root = root.parent_path().parent_path();
    for (const char *folder : {"lib/cmake/llvm", "lib64/cmake/llvm", "."})
        if (fs::exists(root / folder / "LLVMConfig.cmake", error))
            return fs::canonical(root / folder, error);
    return Failure{root.string() +
                   " has no lib/cmake/llvm/LLVMConfig.cmake. Name the build tree of an LLVM, or "
                   "any installation of the same version with headers, as from Debian's llvm-19-dev or "
                   "conda-forge's llvmdev"};
}

} // namespace irscope
