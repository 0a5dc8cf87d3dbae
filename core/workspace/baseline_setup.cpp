#include "workspace/baseline_setup.h"

#include "toolchain/compiler_command.h"

namespace irscope {

Result<TwoFileOptions> optionsForTwoFiles(RunOptions options, const std::string &second) {
    if (options.file == "-" && second == "-")
        return Failure{"standard input can be only one of the two files", Failure::Kind::Usage};
    options.passes = options.passes.value_or("");
    options.comparesFiles = true;
    TwoFileOptions files{options, options};
    files.run.file = second;
    if (!options.step)
        files.run.function.reset(); // It may be one that only the baseline has.
    return files;
}

bool dropPassesIfEmpty(Document &document) {
    const Input &input = document.input();
    if (!input.bytes.empty() || input.isLog() || input.format == Input::Format::Command)
        return false;
    document.open({input.name}, {});
    return true;
}

SavedRun baselineWithPasses(const Document &document, const std::string &passes) {
    SavedRun baseline{{}, document.settings()};
    baseline.settings.pipeline = {.source = passes};
    baseline.settings.skips.clear();
    baseline.settings.edits.clear();
    if (usesCompilersPipeline(document.input(), baseline.settings)) {
        // The front end's module depends on the level, so it may have to be compiled again.
        baseline.input = document.inputFor(baseline.settings);
    } else {
        RunRequest request = document.request();
        baseline.input = std::move(request.input);
        baseline.settings.isolation = request.settings.isolation;
    }
    return baseline;
}

Result<SavedRun> baselineWithCompiler(const Document &document, const std::string &compiler) {
    if (!document.input().isSource())
        return Failure{document.input().name +
                           " needs no compiler. Compare compilers on source, or on a command such "
                           "as `-- opt-22 -O2 a.ll`",
                       Failure::Kind::Usage};
    if (compiler.empty())
        return Failure{"--against-compiler needs the name of a program", Failure::Kind::Usage};
    if (document.input().language() == Language::Llvm &&
        !usesCompilersPipeline(document.input(), document.settings()))
        return Failure{"typed passes and GPU targets run in irscope's own LLVM, whatever the compiler. "
                       "Choose a preset such as default<O2>, or compare two commands of opt",
                       Failure::Kind::Usage};
    SavedRun baseline{document.input(), document.settings()};
    baseline.input.compiled.clear();
    baseline.settings.compiler = compiler;
    baseline.settings.pipeline = {.source = document.settings().pipeline.source};
    baseline.settings.skips.clear();
    baseline.settings.edits.clear();
    // A plugin is built for one version of LLVM.
    baseline.settings.plugins.clear();
    return baseline;
}

} // namespace irscope
