#include "toolchain/gpu_source.h"

#include "base/text.h"

#include <filesystem>

namespace irscope {
namespace {

constexpr const char *runtimeHeader = "irscope/gpu_runtime.h";

/// Returns true if a preprocessor line has this directive, with an argument that `accepts` takes.
bool hasDirective(std::string_view text, std::string_view directive, const auto &accepts) {
    while (!text.empty()) {
        std::string_view line = withoutLeading(takeThrough(text, '\n'), " \t\xEF\xBB\xBF");
        if (!line.starts_with('#'))
            continue;
        line = withoutLeading(line, "# \t");
        if (line.starts_with(directive) && accepts(withoutLeading(line.substr(directive.size()), " \t")))
            return true;
    }
    return false;
}

/// Looks where clang does.
bool isSdkInstalled(const Input &input) {
    const auto exists = [](const std::filesystem::path &path) {
        std::error_code error;
        return std::filesystem::exists(path, error);
    };
    if (input.format == Input::Format::Hip)
        return getenv("ROCM_PATH") || exists("/opt/rocm/include/hip") || exists("/usr/include/hip");
    const char *path = getenv("PATH");
    for (std::string_view rest = path ? path : ""; !rest.empty();)
        if (const std::filesystem::path folder = takeThrough(rest, ':'); exists(folder / "ptxas"))
            return true;
    return exists("/usr/local/cuda/include") || exists("/usr/lib/cuda");
}

} // namespace

const char *deviceArchitecture(const Input &input) {
    return input.format == Input::Format::Hip ? "amdgcn" : "nvptx";
}

const char *deviceTriple(const Input &input) {
    return input.format == Input::Format::Hip ? "amdgcn-amd-amdhsa" : "nvptx64-nvidia-cuda";
}

std::vector<std::string> deviceFlags(const Input &input, const Settings &settings) {
    const auto hasFlag = [&](std::initializer_list<std::string_view> starts) {
        return std::ranges::find_first_of(settings.compilerFlags, starts,
                                          [](std::string_view flag, std::string_view start) {
                                              return flag.starts_with(start);
                                          }) != settings.compilerFlags.end();
    };
    const bool namesSdk = hasFlag({"--cuda-path=", "--rocm-path=", "--hip-path="});
    const bool includes = hasDirective(
        input.bytes, "include", [](std::string_view header) { return !header.starts_with("<__clang"); });
    // Such source has been written to compile without any header, and would clash with ours.
    const bool definesKeywords = input.bytes.find("__attribute__((global") != std::string::npos ||
                                 hasDirective(input.bytes, "define", [](std::string_view macro) {
                                     return macro.starts_with("__global__");
                                 });
    std::vector<std::string> flags = {"--offload-device-only"};
    if (!hasFlag({"-nogpuinc", "-nocudainc"}) &&
        (namesSdk || (includes && !definesKeywords && isSdkInstalled(input))))
        return flags;
    flags.insert(flags.end(), {"-nogpuinc", "-nogpulib"});
    // Without an SDK, clang writes a version of PTX that is older than most processors and the warp's
    // functions.
    const bool needsNewPtx = !settings.cpu.empty() || hasFlag({"--offload-arch", "--cuda-gpu-arch"}) ||
                             input.bytes.find("_sync(") != std::string::npos ||
                             input.bytes.find("__syncwarp") != std::string::npos;
    if (input.format == Input::Format::Cuda && needsNewPtx && !hasFlag({"--cuda-feature"}) &&
        !isSdkInstalled(input))
        flags.emplace_back("--cuda-feature=+ptx88");
    if (!definesKeywords)
        flags.insert(flags.end(), {"-include", runtimeHeader});
    return flags;
}

std::vector<std::string> ownHeaderFlags(const std::vector<std::string> &command, const std::string &folder) {
    std::vector<std::string> flags = {"-isystem", folder};
    if (std::ranges::count(command, runtimeHeader) > 0)
        flags.insert(flags.end(), {"-isystem", folder + "/irscope/gpu_runtime/sdk"});
    return flags;
}

} // namespace irscope
