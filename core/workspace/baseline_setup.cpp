#include "workspace/baseline_setup.h"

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
    if (!document.input().bytes.empty() || document.input().isLog())
        return false;
    document.open({document.input().name}, {});
    return true;
}

SavedRun baselineWithPasses(const Document &document, const std::string &passes) {
    SavedRun baseline{document.request().input, std::nullopt, document.settings()};
    baseline.settings.pipeline = {.source = passes};
    baseline.settings.skips.clear();
    baseline.settings.edits.clear();
    baseline.settings.isolation = {};
    return baseline;
}

} // namespace irscope
