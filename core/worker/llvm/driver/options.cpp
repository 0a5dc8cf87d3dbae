#include "worker/llvm/driver/options.h"

#include "pipeline/llvm_options.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/IR/DataLayout.h>
#include <llvm/Support/Regex.h>
#include <llvm/Support/StringSaver.h>
#include <llvm/TargetParser/Triple.h>

namespace irscope {
namespace {

struct Refusal {
    const char *options; ///< A regular expression for the option names, without dashes.
    const char *reason;
};

/// LLVM's library accepts the first rows, but only a tool's driver acts on them. The others are the options
/// of opt and llc that irscope lacks.
constexpr Refusal refusals[] = {
    {"h|help.*|version|print-(all-)?options|print-passes", "ask opt-22 itself for that"},
    {"time-passes.*|time-trace.*|track-memory|sort-timers",
     "irscope times each step itself, and `irscope-cli totals` adds the times up"},
    {"stats.*|save-stats|info-output-file|print-debug-counter|inliner-function-import-stats|"
     "print-changed=dot-cfg.*",
     "LLVM writes that report only when opt exits"},
    {"print-pipeline-passes", "the window's pipeline tree shows the passes"},
    {"march", "name the target with --target or -mtriple"},

    {"passes|p|O[0-3sz]?",
     "it is not one of LLVM's options here; use --passes, or --codegen-level for llc's -O"},
    {"load|load-pass-plugin", "load a plugin with --load-pass-plugin"},
    {"verify-each", "it is not one of LLVM's options here; use --verify-each"},
    {"S|f|o|disable-output|module-summary|module-hash|thinlto-bc|thinlto-split-lto-unit|thin-link-bitcode-"
     "file",
     "irscope chooses its own output, and `irscope-cli export` writes the module"},
    {"disable-verify|discard-value-names", "irscope needs valid IR with its names"},
    {"pass-remarks-(output|filter|format|with-hotness|hotness-threshold)",
     "irscope records remarks itself, and `irscope-cli remarks` lists them"},
    {"enable-debugify|debugify-(each|export)|verify-(each-)?debuginfo-preserve|verify-di-preserve-export",
     "put the passes debugify and check-debugify in the pipeline"},
    {"passes-ep-.*", "add the passes to the pipeline itself"},
    {"(cs)?pgo-kind|(memory-)?profile-file|profile-remapping-file|cs-profilegen-file|pgo-cold-func-opt|"
     "(debug-info|pseudo-probe)-for-profiling|enable-profcheck",
     "put the profile's pass, such as pgo-instr-use, in the pipeline"},
    {"stop-(after|before)", "export a .mir file at that step"},
    {"unified-lto|run-twice|disable-debug-info-type-map|disable-pipeline-verification|bugpoint-enable-legacy-"
     "pm",
     "only opt has it"},
    {"asm-verbose|binutils-version|compile-twice|dwarf-directory|enable-new-pm|output-asm-variant|"
     "preserve-as-comments|print-mir2vec.*|regalloc-npm|run-pass|show-mc-encoding|split-dwarf-(file|output)|"
     "time-compilations",
     "only llc has it"},
};

std::optional<Failure> refusalOf(llvm::StringRef word) {
    for (const Refusal &refusal : refusals)
        if (llvm::Regex(std::string("^--?(") + refusal.options + ")(=|$)").match(word))
            return Failure{"the LLVM option " + word.str() + " is not supported: " + refusal.reason};
    return std::nullopt;
}

std::optional<Failure> checkValues(const OptOptions &options) {
    const llvm::Triple triple(llvm::Triple::normalize(options.triple));
    if (triple.getArch() == llvm::Triple::UnknownArch && !triple.getArchName().empty() &&
        triple.getArchName() != "unknown")
        return Failure{"-mtriple: LLVM knows no architecture '" + triple.getArchName().str() + "'"};
    if (llvm::Expected<llvm::DataLayout> layout = llvm::DataLayout::parse(options.dataLayout); !layout)
        return Failure{"-data-layout: " + llvm::toString(layout.takeError())};
    if (options.codegenLevel > 3)
        return Failure{"-codegen-opt-level takes a level from 0 to 3"};
    return std::nullopt;
}

OptOptions &registeredOptions() {
    static OptOptions options;
    return options;
}

} // namespace

OptOptions::OptOptions()
    : passLog("debug-pass-manager", llvm::cl::ValueOptional, llvm::cl::init(PassLog::None),
              llvm::cl::values(clEnumValN(PassLog::Normal, "", ""), clEnumValN(PassLog::Quiet, "quiet", ""),
                               clEnumValN(PassLog::Verbose, "verbose", ""))) {}

const OptOptions &optOptions() {
    return registeredOptions();
}

std::optional<Failure> parseLlvmOptions(const std::vector<std::string> &options) {
    OptOptions &registered = registeredOptions();
    if (options.empty())
        return std::nullopt;
    llvm::SmallVector<const char *> arguments = {"LLVM"};
    for (const std::string &option : options)
        arguments.push_back(option.c_str());
    // Response files are expanded here, so that the options in them are checked too.
    llvm::BumpPtrAllocator allocator;
    if (llvm::Error error = llvm::cl::ExpansionContext(allocator, llvm::cl::TokenizeGNUCommandLine)
                                .expandResponseFiles(arguments))
        return Failure{"LLVM's options: " + llvm::toString(std::move(error))};
    for (const char *argument : arguments) {
        if (std::optional<Failure> refusal = refusalOf(argument))
            return refusal;
        registered.usesPolly |= optionName(argument).starts_with("polly");
    }
    std::string errors;
    llvm::raw_string_ostream stream(errors);
    if (!llvm::cl::ParseCommandLineOptions(static_cast<int>(arguments.size()), arguments.data(), "", &stream))
        return Failure{"LLVM refuses one of the options " + llvm::join(options, " ") + "\n" + errors};
    return checkValues(registered);
}

bool setOptionUnlessGiven(llvm::StringRef name, llvm::StringRef value) {
    llvm::cl::Option *option = llvm::cl::getRegisteredOptions().lookup(name);
    if (!option || option->getNumOccurrences() > 0)
        return false;
    option->addOccurrence(0, name, value);
    return true;
}

std::string firstToolOption(const std::vector<std::string> &options) {
    for (const std::string &word : options)
        if (const std::string_view name = optionName(word);
            word.starts_with('@') ||
            (!optOptions().ofLibrary.contains(name) && llvm::cl::getRegisteredOptions().contains(name)))
            return word;
    return {};
}

} // namespace irscope
