#include "toolchain/programs.h"

#include "base/one_of.h"
#include "base/text.h"
#include "toolchain/compiler_command.h"

#include <algorithm>
#include <cstring>
#include <filesystem>
#include <map>
#include <unistd.h>

namespace irscope {

bool isOnPath(const char *program) {
    const char *path = getenv("PATH");
    for (std::string_view rest = path ? path : ""; !rest.empty();)
        if (const std::filesystem::path folder = takeThrough(rest, ':');
            folder.is_absolute() && access((folder / program).c_str(), X_OK) == 0)
            return true;
    return false;
}

std::vector<std::string> compilersLike(const std::string &compiler, const std::string &ownRecorders) {
    namespace fs = std::filesystem;
    const CompilerKind given = compilerKindOf(compiler);
    const CompilerKind kind =
        given == CompilerKind::Gcc || given == CompilerKind::Other ? CompilerKind::Clang : given;
    const bool isForCxx = fs::path(compiler).filename().string().find("++") != std::string::npos;
    std::error_code error;
    std::map<fs::path, std::string> names;
    const auto search = [&](const fs::path &folder, bool isOnPath) {
        for (const fs::directory_entry &entry : fs::directory_iterator(folder, error)) {
            const std::string name = entry.path().filename();
            // A target before the name would change the code.
            if (!(name.starts_with("clang") || name.starts_with("rustc") || name.starts_with("opt") ||
                  name.starts_with("ld.lld")) ||
                compilerKindOf(name) != kind || (name.find("++") != name.npos) != isForCxx ||
                access(entry.path().c_str(), X_OK) != 0)
                continue;
            const fs::path real = fs::canonical(entry.path(), error);
            if (isOneOf(real.filename().native(), {"ccache", "sccache"}))
                continue;
            std::string &known = names[real];
            const bool isHidden =
                std::ranges::any_of(names, [&](const auto &other) { return other.second == name; });
            if (known.empty() || (isOnPath && !isHidden && known.size() < name.size()))
                known = isOnPath && !isHidden ? name : entry.path().string();
        }
    };
    const char *path = getenv("PATH");
    for (std::string_view rest = path ? path : ""; !rest.empty();)
        if (const fs::path folder = takeThrough(rest, ':'); folder.is_absolute())
            search(folder, true);
    const char *home = getenv("HOME");
    const char *rustup = getenv("RUSTUP_HOME");
    for (const fs::directory_entry &toolchain : fs::directory_iterator(
             (rustup ? fs::path(rustup) : fs::path(home ? home : "/") / ".rustup") / "toolchains", error))
        search(toolchain.path() / "bin", false);
    for (fs::recursive_directory_iterator at(ownRecorders, error); at != fs::recursive_directory_iterator();
         at.increment(error))
        if (at->path().filename().string().starts_with("libirscope-recorder-0.0"))
            search("/" / at->path().parent_path().lexically_relative(ownRecorders), false);
    std::vector<std::string> found;
    found.reserve(names.size());
    for (const auto &[real, name] : names)
        found.push_back(name);
    std::ranges::sort(found, [](const std::string &a, const std::string &b) {
        return a.starts_with('/') != b.starts_with('/') ? b.starts_with('/')
                                                        : strverscmp(a.c_str(), b.c_str()) > 0;
    });
    return found;
}

} // namespace irscope
