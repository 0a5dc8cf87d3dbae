// Rewrites a command of opt, and tells which pipeline it will build.
#include "worker/compiler/handover.h"
#include "worker/compiler/job.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Regex.h>

namespace irscope {

Result<Plan> planOpt(const Words &command, const PlanOptions &options) {
    namespace fs = std::filesystem;
    const llvm::Regex writes(
        "^--?(o|pass-remarks-output|thin-link-bitcode-file|time-trace-file|info-output-file)(=|$)");
    const llvm::Regex takesValue("^--?(p|passes|load|load-pass-plugin|mtriple|mcpu|mattr|aa-pipeline)$");
    const llvm::Regex choosesPasses("^--?((p|passes)=|O[0-3sz]$)");
    const llvm::Regex isModule(R"(\.(ll|bc)$)", llvm::Regex::IgnoreCase);
    const Input &input = options.request.input;
    Job job{.kind = Job::Kind::Opt,
            .words = {command.front()},
            .output = options.scratch / "optimised",
            .generatesCode = false};
    std::string passes;
    std::string file;
    for (std::size_t i = 1; i < command.size(); ++i) {
        std::string word = command[i];
        if (takesValue.match(word) && i + 1 < command.size())
            word += '=' + command[++i];
        if (writes.match(word))
            i += word.find('=') == std::string::npos;
        else if (choosesPasses.match(word))
            passes = word; // A preset that was chosen in irscope comes last.
        else if (!word.starts_with('-') && file.empty() && isModule.match(word))
            file = word;
        else
            job.words.push_back(word);
    }
    if (options.hasEmptySources) {
        // opt takes its target from the module, so an empty file will not do.
        file = options.scratch / "module.ll";
        if (!writeScratchFile(file, input.compiled))
            return cannotWrite(file);
    } else if (file.empty()) {
        return Failure{command.front() + ": the command names no input file that ends in .ll or .bc"};
    } else {
        job.inputs = {file};
    }
    job.name = fs::path(options.hasEmptySources ? input.name : file).filename();
    if (!passes.empty())
        job.words.push_back(passes);
    llvm::append_range(job.words, Words{file, "-o", job.output});
    return Plan{{job}, options.scratch / "headers"};
}

std::string pipelineOfOpt(const Job &opt) {
    const llvm::Regex passes("^--?(p|passes)=(.*)");
    const llvm::Regex level("^--?(O[0-3sz])$");
    for (const std::string &word : opt.words) {
        llvm::SmallVector<llvm::StringRef, 3> parts;
        if (passes.match(word, &parts))
            return parts[2].str();
        if (level.match(word, &parts))
            return "default<" + parts[1].str() + '>';
    }
    return "verify";
}

} // namespace irscope
