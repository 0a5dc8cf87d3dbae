// Rewrites a command of rustc. Its outputs decide how it splits a crate, so their kinds are kept.
#include "worker/compiler/handover.h"
#include "worker/compiler/job.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Regex.h>

namespace irscope {
namespace {

namespace fs = std::filesystem;
using llvm::is_contained;
using llvm::StringRef;

/// An option with its value, however the two were written. "-C opt-level=3" is {"-Copt-level", "3"}.
struct Option {
    std::string name;
    std::optional<std::string> value;
};

std::vector<Option> parse(std::span<const std::string> words) {
    const std::initializer_list<StringRef> withValues = {"--cfg",
                                                         "--check-cfg",
                                                         "--crate-type",
                                                         "--crate-name",
                                                         "--edition",
                                                         "--emit",
                                                         "--print",
                                                         "--out-dir",
                                                         "--target",
                                                         "--extern",
                                                         "--sysroot",
                                                         "--error-format",
                                                         "--json",
                                                         "--color",
                                                         "--diagnostic-width",
                                                         "--remap-path-prefix",
                                                         "--remap-path-scope",
                                                         "--cap-lints",
                                                         "--codegen",
                                                         "--allow",
                                                         "--warn",
                                                         "--deny",
                                                         "--forbid",
                                                         "--force-warn"};
    std::vector<Option> options;
    for (std::size_t i = 0; i < words.size(); ++i) {
        const StringRef word = words[i];
        const bool isShortWithValue =
            word.size() >= 2 && word[0] == '-' && StringRef("CoLlAWDFZ").contains(word[1]);
        Option &option = options.emplace_back(Option{words[i]});
        if (word.starts_with("--") && word.contains('='))
            option = {word.split('=').first.str(), word.split('=').second.str()};
        else if (isShortWithValue && word.size() > 2)
            option = {word.take_front(2).str(), word.substr(2).str()};
        else if (i + 1 < words.size() && (is_contained(withValues, word) || isShortWithValue))
            option.value = words[++i];
        if (option.value && (option.name == "-C" || option.name == "--codegen")) {
            const std::string text = *option.value;
            const auto [key, value] = StringRef(text).split('=');
            option = {"-C" + key.str(),
                      StringRef(text).contains('=') ? std::optional(value.str()) : std::nullopt};
            std::ranges::replace(option.name, '_', '-');
        }
    }
    return options;
}

void print(const Option &option, Words &words) {
    if (option.value && option.name.size() == 2)
        llvm::append_values(words, option.name, *option.value);
    else
        words.push_back(option.value ? option.name + '=' + *option.value : option.name);
}

/// Writes the text under the source's name, beside links to the source's neighbours, so that `mod` finds
/// them.
Result<fs::path> copyOfSource(const std::string &text, const fs::path &source, const PlanOptions &options) {
    const fs::path folder = options.scratch / "source";
    const fs::path original = options.request.input.path;
    std::error_code error;
    fs::create_directory(folder, error);
    const fs::path copy = folder / source.filename();
    if (!writeScratchFile(copy, text))
        return cannotWrite(copy);
    if (!options.hasEmptySources && !original.empty())
        for (const fs::directory_entry &entry : fs::directory_iterator(original.parent_path(), error))
            fs::create_symlink(entry.path(), folder / entry.path().filename(), error);
    return copy;
}

} // namespace

Result<Plan> planRustc(const Words &command, const PlanOptions &options) {
    const Input &input = options.request.input;
    const ExportFormat format = options.request.exportFormat;
    Plan plan{
        .jobs = {{.kind = Job::Kind::Rustc, .words = {command.front()}, .output = options.scratch / "out"}}};
    Job &job = plan.jobs.front();
    std::error_code error;
    fs::create_directory(job.output, error);

    std::set<std::string> kinds;
    std::optional<std::string> units;
    std::string source;
    bool hasLto = false, hasDebugInfo = false, isLibrary = false, hasOutputName = false;
    for (Option &option : parse(std::span(command).subspan(1))) {
        const std::string &name = option.name;
        const std::string value = option.value.value_or("");
        if (name == "--emit")
            for (const StringRef kind : llvm::split(value, ','))
                kinds.insert(kind.split('=').first.str());
        else if (name == "-o")
            option.value = job.output / fs::path(value).filename();
        else if (name == "-Cincremental")
            option.value = options.scratch / "incremental";
        else if (name == "-Csplit-debuginfo" && value == "packed" && format != ExportFormat::CompilerOutput)
            option.value = "unpacked"; // Packing reads the linked program, which is not made.
        else if (name == "-Ccodegen-units")
            units = value;
        else if (name == "-Clto")
            hasLto = !is_contained({"n", "no", "off", "false"}, value);
        else if (name == "-g" || name == "-Cdebuginfo")
            hasDebugInfo = value != "0" && value != "none";
        else if (name == "-" || !name.starts_with('-'))
            source = name;
        hasOutputName |= name == "-o";
        isLibrary |= name == "--crate-type" && (value == "lib" || value == "rlib");
        const bool isUnused = options.hasEmptySources && (name == "--cap-lints" || name == "--extern");
        if (!isUnused && name != source &&
            !is_contained({"--emit", "--out-dir", "--error-format", "--json", "--color"}, name))
            print(option, job.words);
    }
    if (source.empty())
        return Failure{"this command of rustc has no source file"};
    if (!hasOutputName)
        job.words.push_back("--out-dir=" + job.output.string());

    if (kinds.empty())
        kinds.insert("link");
    // With one of these kinds, rustc makes a single unit unless it is told otherwise.
    const bool wantsOneFile = llvm::any_of(
        kinds, [](StringRef kind) { return is_contained({"obj", "asm", "llvm-ir", "llvm-bc"}, kind); });
    if (wantsOneFile && (format == ExportFormat::Object || format == ExportFormat::Assembly))
        kinds.insert("obj");
    job.hasOneModule = !hasLto && (units ? units == "1" : wantsOneFile);
    job.generatesCode = kinds.contains("link") || kinds.contains("obj") || kinds.contains("asm");
    job.outputIsObject = job.hasOneModule && kinds.contains("obj") && format == ExportFormat::Object;
    // rustc keeps the names of values only when it writes IR.
    job.addsNames = wantsOneFile && job.hasOneModule && options.keepsNames() && !kinds.contains("llvm-ir") &&
                    !kinds.contains("llvm-bc");
    if (job.addsNames)
        kinds.insert("llvm-ir=" + (options.scratch / "names.ll").string());
    if (format != ExportFormat::CompilerOutput) {
        plan.dependencyLog = options.scratch / "sources.d";
        kinds.erase("dep-info");
        kinds.insert("dep-info=" + plan.dependencyLog.string());
    }
    for (const std::string &kind : kinds)
        job.words.push_back("--emit=" + kind);
    // With unstable features, a crate's source can give the linker flags that start any program.
    if (kinds.contains("link") && format != ExportFormat::CompilerOutput)
        job.words.emplace_back("-Clinker=true");
    else if (kinds.contains("link") && input.confined)
        return Failure{"cannot run the linker for " + input.name + ": Permission denied"};
    job.addsLocations = options.addsLocations && !hasDebugInfo;
    if (job.addsLocations)
        job.words.emplace_back("-Cdebuginfo=line-tables-only");

    std::optional<std::string> text = options.sourceText();
    if (options.hasEmptySources) {
        // The type of a crate decides how it is compiled, and can stand in its source.
        llvm::SmallVector<StringRef, 2> attribute;
        const bool hasType = llvm::Regex(R"re(^#!\[crate_type *= *"([a-z-]+)"\])re", llvm::Regex::Newline)
                                 .match(input.bytes, &attribute);
        isLibrary |= hasType && (attribute[1] == "lib" || attribute[1] == "rlib");
        // A target without an operating system has no std, and a program without std needs a panic handler.
        const bool lacksStd = isLibrary || input.bytes.find("#![no_std]") != std::string::npos;
        text = std::string(lacksStd ? "#![no_std]\n" : "") + "#![no_main]\n" +
               (hasType ? attribute[0].str() + '\n' : "");
        if (lacksStd && !isLibrary)
            *text += "#[panic_handler]\nfn panic(_: &core::panic::PanicInfo) -> ! { loop {} }\n";
        job.words.emplace_back("--cap-lints=allow");
    }
    if (text && source == "-") {
        plan.standardInput = *text;
    } else if (text) {
        const Result<fs::path> copy = copyOfSource(*text, source, options);
        if (!copy)
            return copy.failure();
        job.words.push_back("--remap-path-prefix=" + copy->parent_path().string() + '=' +
                            fs::path(source).parent_path().string());
        source = *copy;
    }
    job.words.push_back(source);
    return plan;
}

} // namespace irscope
