#include "toolchain/clang.h"

#include "pipeline/text.h"

#include <filesystem>

namespace irscope {

std::vector<std::string> clangArguments(const Input &input, const Settings &settings,
                                        const std::string &triple, const std::string &workerFile) {
    const std::filesystem::path prefix = std::filesystem::path(workerFile).parent_path().parent_path();
    const char *language = input.format == Input::Format::Cxx      ? "c++"
                           : input.format == Input::Format::OpenCl ? "cl"
                                                                   : "c";
    std::vector<std::string> arguments = {"-S",
                                          "-emit-llvm",
                                          "-" + optimisationLevel(settings.pipeline.source),
                                          "-Xclang",
                                          "-disable-llvm-passes",
                                          "-fno-discard-value-names",
                                          "-isystem",
                                          prefix / "share/irscope/include",
                                          "-x",
                                          language};
    if (!triple.empty())
        arguments.push_back("--target=" + triple);
    // The driver's own flag for this is -march on some targets and -mcpu on others.
    if (!settings.cpu.empty() && settings.cpu != "native")
        arguments.insert(arguments.end(), {"-Xclang", "-target-cpu", "-Xclang", settings.cpu});
    else if (!settings.cpu.empty())
        arguments.emplace_back("-march=native");
    // The path is absolute, but __FILE__ is to be the name that the user gave, as it would be with clang.
    if (const std::string name = std::filesystem::path(input.name).lexically_normal();
        input.path.ends_with('/' + name) && input.path.find('=') == std::string::npos)
        arguments.push_back("-fmacro-prefix-map=" + input.path.substr(0, input.path.size() - name.size()) +
                            '=');
    arguments.insert(arguments.end(), settings.compilerFlags.begin(), settings.compilerFlags.end());
    arguments.insert(arguments.end(), {"-o", "-", input.path.empty() ? "-" : input.path});
    return arguments;
}

} // namespace irscope
