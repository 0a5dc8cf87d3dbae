#include "engine/llvm/compile.h"

#include "engine/llvm/target.h"
#include "engine/tool.h"
#include "pipeline/text.h"

#include <llvm/TargetParser/Triple.h>

namespace irscope {
namespace {

const char *languageOf(Input::Format format) {
    return format == Input::Format::Cxx ? "c++" : format == Input::Format::OpenCl ? "cl" : "c";
}

} // namespace

Result<std::string> compile(const Input &input, const Settings &settings) {
    const bool isOpenCl = input.format == Input::Format::OpenCl;
    const Result<std::string> triple = tripleFor(settings.target.empty() && isOpenCl ? "opencl" : settings.target);
    if (!triple)
        return triple.failure();

    std::vector<std::string> arguments = {"-S",
                                          "-emit-llvm",
                                          "-" + optimisationLevel(settings.pipeline.source),
                                          "-Xclang",
                                          "-disable-llvm-passes",
                                          "-fno-discard-value-names",
                                          "-fno-color-diagnostics",
                                          "-fno-crash-diagnostics",
                                          "-x",
                                          languageOf(input.format)};
    if (!triple->empty())
        arguments.push_back("--target=" + *triple);
    if (!settings.cpu.empty()) {
        const bool isX86 = llvm::Triple(triple->empty() ? *tripleFor("native") : *triple).isX86();
        arguments.push_back((isX86 ? "-march=" : "-mcpu=") + settings.cpu);
    }
    arguments.insert(arguments.end(), settings.compilerFlags.begin(), settings.compilerFlags.end());
    arguments.insert(arguments.end(), {"-o", "-", input.path.empty() ? "-" : input.path});
    return runTool({"clang-22", LLVM_TOOLS_DIR "/clang"}, arguments, input.path.empty() ? input.bytes : "",
                   input.name + " does not compile");
}

} // namespace irscope
