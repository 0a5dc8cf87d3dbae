// Rewrites a command of lld, and tells which pipeline it will build.
#include "worker/compiler/handover.h"
#include "worker/compiler/job.h"

#include <llvm/Support/Regex.h>

namespace irscope {

Job planLld(const Words &command, const PlanOptions &options) {
    namespace fs = std::filesystem;
    // With a cache, a module would not be compiled at all.
    const llvm::Regex writes(
        "^--?(o|output|Map|dependency-file|reproduce|why-extract|print-archive-stats|"
        "print-symbol-order|thinlto-cache-dir|opt-remarks-filename|lto-obj-path|out-implib)(=|$)");
    const llvm::Regex dropped("^--?(plugin-opt=)?(save-temps|"
                              "(cache-dir|obj-path|opt-remarks-filename|stats-file|print-gc-sections)=)");
    const Settings &settings = options.request.settings;
    Job job{.kind = Job::Kind::Lld,
            .words = {command.front()},
            .output = options.scratch / "linked",
            .hasOneModule = false};
    for (std::size_t i = 1; i < command.size(); ++i) {
        const std::string &word = command[i];
        std::error_code error;
        if (writes.match(word))
            i += word.find('=') == std::string::npos;
        else if (word.starts_with("-plugin-opt=dwo_dir="))
            job.words.push_back("-plugin-opt=dwo_dir=" + (options.scratch / "dwo").string());
        else if (!dropped.match(word))
            job.words.push_back(word);
        if (job.words.back() == word && !isOfSystem(word) &&
            fs::is_regular_file(fs::path(settings.directory) / word, error))
            job.inputs.push_back(word);
    }
    if (settings.codegenLevel != Settings::defaultLevel)
        job.words.push_back("--lto-CGO" + std::to_string(settings.codegenLevel));
    job.words.insert(job.words.end(), {"-o", job.output});
    return job;
}

std::string pipelineOfLld(const Job &lld) {
    const llvm::Regex level("^--?(lto-|plugin-opt=)(O[0-3])$");
    const llvm::Regex passes("^--?lto-newpm-passes=(.*)");
    std::string preset = "PRESET<O2>";
    std::string typed;
    bool verifies = true;
    for (const std::string &word : lld.words) {
        llvm::SmallVector<llvm::StringRef, 3> parts;
        if (level.match(word, &parts))
            preset = "PRESET<" + parts[2].str() + '>';
        else if (passes.match(word, &parts))
            typed = parts[1];
        verifies &= !word.ends_with("disable-verify");
    }
    const std::string &text = typed.empty() ? preset : typed;
    return verifies ? "verify," + text + ",verify" : text;
}

} // namespace irscope
