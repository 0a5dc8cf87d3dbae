// Asks clang's driver for its jobs with -###, and rewrites their outputs. The names that end up inside an
// object, such as that of its .dwo file, are separate options of these jobs, and so stay as they are.
#include "toolchain/compiler_command.h"
#include "toolchain/gpu_source.h"
#include "worker/common/tool.h"
#include "worker/compiler/launch.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Regex.h>

namespace irscope {
namespace {

namespace fs = std::filesystem;
using llvm::is_contained;
using llvm::StringRef;

/// An option that ends in "=" has its value in the same word. Any other has it in the next.
using Options = std::initializer_list<StringRef>;

void removeOptions(Words &words, Options options) {
    Words kept;
    for (std::size_t i = 0; i < words.size(); ++i) {
        if (is_contained(options, words[i]) && !words[i].ends_with('='))
            ++i;
        else if (!is_contained(options, words[i].substr(0, words[i].find('=') + 1)))
            kept.push_back(std::move(words[i]));
    }
    words = std::move(kept);
}

std::string *valueOf(Words &words, StringRef option) {
    const auto found = llvm::find(words, option);
    return found == words.end() || found + 1 == words.end() ? nullptr : &found[1];
}

bool hasWordStarting(const Words &words, StringRef start) {
    return llvm::any_of(words, [&](StringRef word) { return word.starts_with(start); });
}

/// Returns true if `next` makes an object of the job's output: an assembler, or clang with -fembed-bitcode.
bool finishes(const Job &next, const Job &job) {
    return next.output.extension() == ".o" && next.kind != Job::Kind::Lld &&
           is_contained(next.words, job.output.string());
}

struct DriverOutput {
    std::vector<Words> jobs;
    Words messages; ///< Errors and warnings.
    std::string text;
    bool failed = false;
};

/// A job is a line of words in double quotes, in which a backslash escapes the next character.
DriverOutput parse(std::string text) {
    DriverOutput output;
    for (StringRef rest = text; !rest.empty();) {
        Words job;
        while (rest.consume_front(" \"")) {
            std::string &word = job.emplace_back();
            for (; !rest.empty() && !rest.consume_front("\""); rest = rest.substr(1))
                if (rest.consume_front("\\"); !rest.empty())
                    word += rest.front();
        }
        const auto [line, next] = rest.split('\n');
        rest = next;
        if (!job.empty())
            output.jobs.push_back(std::move(job));
        else if (line.contains("error: ") || line.contains("warning: "))
            output.failed |= StringRef(output.messages.emplace_back(line)).contains("error: ");
    }
    output.text = std::move(text);
    return output;
}

/// Returns the words with the folder `to` wherever they name `from`.
Words withFolder(Words words, StringRef from, StringRef to) {
    for (std::string &word : words)
        word = llvm::join(llvm::to_vector(llvm::split(word, from)), to);
    return words;
}

Failure gccFailure(const std::string &program) {
    return {program +
            " is gcc, which has no LLVM passes to show. Add --compiler clang-22 to compile the same "
            "command with clang"};
}

/// Removes the flags that the driver's messages call unknown or unsupported, and appends them to `dropped`.
bool dropRefusedFlags(Words &command, const Words &messages, Words &dropped) {
    const llvm::Regex refusal(
        "(unknown argument:?|unsupported option|optimization flag|to option) '(-[^']+)'");
    const std::size_t before = dropped.size();
    for (const std::string &message : messages) {
        llvm::SmallVector<StringRef, 3> parts;
        if (!refusal.match(message, &parts))
            continue;
        std::erase_if(command, [&](const std::string &word) {
            const bool isRefused =
                word == parts[2] || (parts[2].ends_with('=') && word.starts_with(parts[2]));
            if (isRefused)
                dropped.push_back(word);
            return isRefused;
        });
    }
    return dropped.size() > before;
}

class Planner {
public:
    explicit Planner(const PlanOptions &options) : options_(options) {}

    Result<Plan> plan(Words command) {
        if (compilerKindOf(command.front()) == CompilerKind::Gcc)
            return gccFailure(command.front());
        if (command.front() == "clang-22")
            command.front() = firstInstalled({"clang-22", LLVM_TOOLS_DIR "/clang"});
        if (const std::optional<Failure> failure = replaceSources(command))
            return *failure;
        const bool isOneJob = command.size() > 1 && command[1] == "-cc1";
        const Result<std::vector<Words>> jobs =
            isOneJob ? std::vector<Words>{command} : jobsOf(std::move(command));
        if (!jobs)
            return jobs.failure();
        plan_.dependencyLog = options_.scratch / "headers";
        for (const Words &words : *jobs)
            add(words);
        for (auto job = plan_.jobs.begin(); job != plan_.jobs.end(); ++job)
            chooseAction(*job, job + 1 != plan_.jobs.end() && finishes(job[1], *job));
        nameModules();
        return std::move(plan_);
    }

private:
    /// The driver checks that its inputs exist, so it gets a copy. The front end gets the original name.
    std::optional<Failure> replaceSources(Words &command) {
        const std::optional<std::string> text = options_.sourceText();
        for (std::size_t i = 1; text && i < command.size(); ++i) {
            std::string &word = command[i];
            if (is_contained(Options{"-o", "-include", "-imacros", "-Xclang", "-MF", "-MT", "-MQ", "-MJ",
                                     "-main-file-name"},
                             command[i - 1]))
                continue;
            if (word == "-")
                plan_.standardInput = *text;
            if (word.starts_with('-') ||
                !(sourceFormatOf(word) || word == input_.name || word == input_.path))
                continue;
            const fs::path copy = options_.scratch / std::to_string(i) / fs::path(word).filename();
            std::error_code error;
            fs::create_directory(copy.parent_path(), error);
            if (!writeScratchFile(copy, *text))
                return cannotWrite(copy);
            originalNames_[copy] = std::exchange(word, copy);
        }
        return std::nullopt;
    }

    /// Loading clang takes a quarter of the time of a small run, so the last run's answer is used if it fits.
    Result<DriverOutput> askDriver(const Words &command) {
        Words question = {settings_.directory};
        llvm::append_range(question, llvm::concat<const std::string>(settings_.environment, command));
        const std::string scratch = options_.scratch;
        if (const record::DriverJobs &last = options_.request.driverJobs;
            !last.text.empty() && withFolder(last.question, last.scratchFolder, scratch) == question) {
            DriverOutput output = parse(last.text);
            for (Words &job : output.jobs)
                job = withFolder(std::move(job), last.scratchFolder, scratch);
            return output;
        }
        Result<DriverOutput> output = runDriver(command);
        // A configuration file's flags are not in the question, and can change before the next run.
        if (output && !output->failed && !StringRef(output->text).contains("\nConfiguration file: "))
            plan_.driverJobs = {std::move(question), scratch, output->text};
        return output;
    }

    Result<DriverOutput> runDriver(Words command) const {
        const std::string program = command.front();
        command.insert(command.begin() + 1, "-###");
        const MemoryFile printed;
        ProcessCall call{std::move(command), settings_.directory, settings_.environment, {},
                         printed.number(),   printed.number()};
        call.environment.push_back("TMPDIR=" + options_.scratch.string());
        call.inChild = [this] { protectOutputs(options_.request); };
        const Result<int> status = runProcess(call);
        if (!status)
            return Failure{input_.name + " does not compile: " + status.failure().message};
        DriverOutput output = parse(printed.content());
        if (StringRef(output.text).contains("COLLECT_GCC="))
            return gccFailure(program);
        exitIfToolRanOutOfMemory(*status == 0 ? "" : output.text);
        if (!StringRef(output.text).contains("clang version") && !output.failed)
            return Failure{
                program + " is not clang, rustc or ld.lld, and irscope can attach only to those" +
                (output.text.empty() ? "" : ". It says:\n" + StringRef(output.text).rtrim().str())};
        return output;
    }

    Result<std::vector<Words>> jobsOf(Words command) {
        const std::span own = withoutLaunchers(settings_.command);
        const bool replacesGcc =
            !own.empty() && !settings_.compiler.empty() && compilerKindOf(own.front()) != CompilerKind::Clang;
        if (replacesGcc)
            command.insert(llvm::find(command, "--"), {"-Wno-unknown-warning-option", "-Wno-error"});
        // The driver deletes the file of -MJ, even with -###.
        removeOptions(command, {"-MJ", "-gen-cdb-fragment-path"});
        std::erase_if(command, [](const std::string &word) { return word.starts_with("-MJ"); });
        Words dropped;
        Result<DriverOutput> output = askDriver(command);
        while (output && replacesGcc && dropRefusedFlags(command, output->messages, dropped))
            output = askDriver(command);
        if (!output)
            return output.failure();
        if (output->failed)
            return Failure{input_.name + " does not compile:\n" + llvm::join(output->messages, "\n")};
        if (replacesGcc)
            plan_.warnings.push_back(
                "the command is for " + own.front() + ", and " + settings_.compiler +
                " compiles it instead, so the code differs from the build's" +
                (dropped.empty() ? "" : ". Left out, since clang lacks them: " + llvm::join(dropped, " ")));
        for (const std::string &message : output->messages)
            if (settings_.llvmOptions.empty() ||
                !StringRef(message).contains("unused during compilation: '-mllvm"))
                plan_.warnings.emplace_back(StringRef(message).split("warning: ").second);
        plan_.droppedFlags = std::move(dropped);
        return std::move(output->jobs);
    }

    void add(Words words) {
        const bool isLld = compilerKindOf(words.front()) == CompilerKind::Lld;
        for (std::string &word : words)
            for (const auto &[from, to] : outputs_)
                if (const std::size_t at = word.find(from);
                    word == from || (at != word.npos && isTemporary(from)))
                    word.replace(at, from.size(), to);
        Job &job = plan_.jobs.emplace_back(isLld ? planLld(words, options_) : Job{.words = std::move(words)});
        if (isLld) {
            // The driver does not pass -mllvm on to the linker.
            for (const std::string &option : options_.llvmOptions)
                llvm::append_values(job.words, "-mllvm", option);
            // Without -flto, the objects that this command compiles hold no bitcode.
            if (plan_.jobs.size() > 1 && !hasWordStarting(job.words, "-plugin-opt="))
                job.kind = Job::Kind::Other;
            return;
        }
        if (std::string *output = valueOf(job.words, "-o"))
            job.output = *output = outputs_[*output] = scratchFileFor(*output);
        if (job.words.size() > 2 && job.words[1] == "-cc1")
            rewriteCc1(job);
    }

    [[nodiscard]] bool isTemporary(const std::string &file) const {
        return file.starts_with(options_.scratch.string());
    }

    /// A temporary file loses the random part of its name, since LTO names a module after its file.
    [[nodiscard]] fs::path scratchFileFor(const std::string &output) const {
        std::string name = fs::path(output).filename();
        if (isTemporary(output))
            name = llvm::Regex(R"(-[0-9a-f]{6}(\.[a-z]+)$)").sub("\\1", name);
        const fs::path folder = options_.scratch / ("out" + std::to_string(plan_.jobs.size()));
        std::error_code error;
        fs::create_directory(folder, error);
        return folder / name;
    }

    void rewriteCc1(Job &job) {
        Words &words = job.words;
        Words added = ownHeaderFlags(words, installationPrefix() / "share/irscope/include");
        llvm::append_values(added, "-header-include-file", plan_.dependencyLog);
        removeOptions(words,
                      {"-dependency-file", "-MT", "-MQ", "-dependency-dot", "-header-include-file",
                       "-serialize-diagnostic-file", "-opt-record-file", "-stack-usage-file",
                       "-ftime-trace=", "-stats-file=", "-fthin-link-bitcode=", "-diagnostic-log-file"});
        std::erase_if(words, [&](const std::string &word) {
            return is_contained(Options{"-sys-header-deps", "-MP", "-MG", "-fcolor-diagnostics"}, word) ||
                   (word == "-discard-value-names" && options_.keepsNames());
        });
        for (std::string &word : words) {
            if (word.starts_with("-coverage-notes-file="))
                word = "-coverage-notes-file=/dev/null";
            else if (word.starts_with("-fmodule-output="))
                word = "-fmodule-output=" + (options_.scratch / "module.pcm").string();
        }
        for (const char *option : {"-record-command-line", "-dwarf-debug-flags"})
            if (std::string *recorded = valueOf(words, option))
                *recorded = llvm::Regex(" -###").sub("", *recorded);
        if (std::string *dwo = valueOf(words, "-split-dwarf-output"))
            *dwo = "/dev/null";
        if (options_.hasEmptySources) {
            removeOptions(words, {"-include", "-imacros", "-include-pch", "-ivfsoverlay",
                                  "-fmodule-file=", "-fmodule-map-file="});
            added.emplace_back("-w");
        }
        // Asking for remarks makes clang track locations without debug information. No pass has this name.
        job.addsLocations = options_.addsLocations &&
                            llvm::none_of(Options{"-debug-info-kind=", "-Rpass", "-fprofile-sample-use="},
                                          std::bind_front(hasWordStarting, std::cref(words)));
        if (job.addsLocations)
            added.emplace_back("-Rpass=^$");
        for (const std::string &plugin : settings_.plugins)
            llvm::append_values(added, "-load", plugin);
        if (const auto original = originalNames_.find(words.back()); original != originalNames_.end()) {
            // A semicolon in the name would be taken for the one between the two.
            std::ranges::replace_copy(original->second, (words.back() = original->second).begin(), ';', '_');
            llvm::append_values(added, "-remap-file", words.back() + ';' + original->first);
        }
        job.inputs = {words.back()};
        // The job that embeds bitcode also embeds its own options.
        if (!hasWordStarting(words, "-fembed-bitcode=") || is_contained(added, "-remap-file"))
            words.insert(words.begin() + 2, added.begin(), added.end());
    }

    void chooseAction(Job &job, bool isFinishedByNext) const {
        Words &words = job.words;
        const auto action =
            std::ranges::find_first_of(words, Options{"-emit-obj", "-S", "-emit-llvm", "-emit-llvm-bc"},
                                       [](StringRef a, StringRef b) { return a == b; });
        if (action == words.end() || words[1] != "-cc1" || is_contained(words, "-disable-llvm-passes"))
            return;
        job.kind = Job::Kind::Cc1;
        const ExportFormat format = options_.request.exportFormat;
        const bool isForLto = hasWordStarting(words, "-flto") && action->starts_with("-emit-llvm");
        const bool wantsObject = format == ExportFormat::Object || format == ExportFormat::Assembly;
        // LLVM writes only text for NVPTX, of which the SDK's ptxas makes an object.
        const std::string *triple = valueOf(words, "-triple");
        const bool isPtx = triple && triple->starts_with("nvptx");
        if (wantsObject && isForLto)
            *action = "-emit-llvm-bc";
        else if (wantsObject && (!isFinishedByNext || format != ExportFormat::Object))
            *action = isPtx ? "-S" : "-emit-obj";
        job.generatesCode = !action->starts_with("-emit-llvm");
        job.outputIsObject = !isPtx || isFinishedByNext || isForLto;
        job.isFinishedByNext = isFinishedByNext && *action != "-emit-obj";
    }

    /// A module is named after its file, with the folder only where that is needed, and with its GPU.
    void nameModules() {
        std::map<std::string, std::set<std::string>> paths;
        for (const Job &job : plan_.jobs)
            if (job.kind == Job::Kind::Cc1)
                paths[fs::path(job.words.back()).filename()].insert(job.words.back());
        for (Job &job : plan_.jobs) {
            if (job.kind != Job::Kind::Cc1)
                continue;
            const std::string &path = job.words.back();
            const std::string file = fs::path(path).filename();
            job.name = path == "-"              ? fs::path(input_.name).filename().string()
                       : paths[file].size() > 1 ? path
                                                : file;
            if (llvm::any_of(job.words, [](StringRef word) {
                    return word.starts_with("-f") && word.ends_with("-device");
                }))
                if (const std::string *processor =
                        valueOf(job.words, valueOf(job.words, "-target-cpu") ? "-target-cpu" : "-triple"))
                    job.name += " (device " + *processor + ')';
        }
    }

    const PlanOptions &options_;
    const Input &input_ = options_.request.input;
    const Settings &settings_ = options_.request.settings;
    Plan plan_;
    std::map<std::string, std::string> originalNames_; ///< Of each copy of a source.
    std::map<std::string, std::string> outputs_;       ///< Where each output of the command goes instead.
};

} // namespace

Result<Plan> planClang(Words command, const PlanOptions &options) {
    return Planner(options).plan(std::move(command));
}

std::string pipelineOfCc1(const Job &cc1) {
    std::string level = "O0";
    std::string phase = "default";
    for (const StringRef word : cc1.words) {
        if (word.starts_with("-O") && word != "-O")
            level = 'O' + (word.size() == 3 && StringRef("012sz").contains(word[2]) ? word.substr(2).str()
                           : word == "-Og"                                          ? "1"
                                                                                    : "3");
        else if (word == "-flto=thin" || word == "-flto=full")
            phase = word.split('=').second;
    }
    const std::string preset = "PRESET<" + level + ';' + phase + '>';
    return is_contained(cc1.words, "-disable-llvm-verifier") ? preset : "verify," + preset + ",verify";
}

void setAction(Job &cc1, const char *action) {
    std::erase_if(cc1.words, [](const std::string &word) {
        return is_contained(Options{"-emit-obj", "-S", "-emit-llvm", "-emit-llvm-bc", "-discard-value-names",
                                    "-fno-verbose-asm"},
                            word);
    });
    cc1.words.insert(cc1.words.begin() + 2, action);
}

void stopBeforePasses(Job &cc1) {
    setAction(cc1, "-emit-llvm");
    cc1.words.insert(cc1.words.begin() + 3, "-disable-llvm-passes");
}

} // namespace irscope
