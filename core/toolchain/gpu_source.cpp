#include "toolchain/gpu_source.h"

#include "base/text.h"
#include "toolchain/programs.h"

#include <filesystem>

namespace irscope {
namespace {

constexpr const char *runtimeHeader = "irscope/gpu_runtime.h";

/// Returns true if the source defines `__global__` itself. It then needs no header, and would clash with one.
bool definesKeywords(std::string_view text) {
    if (text.find("__attribute__((global") != std::string_view::npos)
        return true;
    while (!text.empty())
        if (const std::string_view line = withoutLeading(takeThrough(text, '\n'), "# \t\xEF\xBB\xBF");
            line.starts_with("define") &&
            withoutLeading(line.substr(line.find_first_of(" \t") + 1), " \t").starts_with("__global__"))
            return true;
    return false;
}

/// Looks for the SDK in the places where clang looks.
bool isSdkInstalled(const Input &input) {
    const auto exists = [](const std::filesystem::path &path) {
        std::error_code error;
        return std::filesystem::exists(path, error);
    };
    if (input.format == Input::Format::Hip)
        return getenv("ROCM_PATH") || exists("/opt/rocm/include/hip") || exists("/usr/include/hip");
    return isOnPath("ptxas") || exists("/usr/local/cuda/include") || exists("/usr/lib/cuda");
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
    const bool needsHeaders = !definesKeywords(input.bytes);
    std::vector<std::string> flags = {"--offload-device-only"};
    if (!hasFlag({"-nogpuinc", "-nocudainc"}) && (namesSdk || (needsHeaders && isSdkInstalled(input))))
        return flags;
    flags.insert(flags.end(), {"-nogpuinc", "-nogpulib"});
    if (input.format == Input::Format::Cuda && isSdkInstalled(input))
        flags.emplace_back("-Wno-unknown-cuda-version");
    // Without an SDK, clang chooses a PTX version that is too old for most GPUs and for the warp functions.
    const bool needsNewPtx = !settings.cpu.empty() || hasFlag({"--offload-arch", "--cuda-gpu-arch"}) ||
                             input.bytes.find("_sync(") != std::string::npos ||
                             input.bytes.find("__syncwarp") != std::string::npos;
    if (input.format == Input::Format::Cuda && needsNewPtx && !hasFlag({"--cuda-feature"}) &&
        !isSdkInstalled(input))
        flags.emplace_back("--cuda-feature=+ptx88");
    if (needsHeaders)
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
