#include "worker/compiler/compilation.h"

#include "pipeline/edit.h"
#include "toolchain/compiler_command.h"
#include "worker/common/process.h"
#include "worker/common/tool.h"
#include "worker/compiler/launch.h"
#include "worker/compiler/module_notes.h"
#include "worker/log/run.h"

#include <llvm/Support/Program.h>

#include <cstring>
#include <sys/wait.h>

namespace irscope {
namespace {

namespace fs = std::filesystem;
using Task = Handover::Task;
using Mark = HandoverFolder::Mark;

constexpr const char *optimisesNoModule =
    "this command optimises no module, so there are no passes to show. It must "
    "compile a source file, or link bitcode (-flto) with lld (-fuse-ld=lld)";

bool reads(const Job &job, const Job &earlier) {
    // A tool whose output is not known, such as ptxas, may be needed by any later job.
    return earlier.output.empty() || llvm::any_of(job.words, [&](llvm::StringRef word) {
               return word.contains(earlier.output.string());
           });
}

/// Returns the earlier jobs whose outputs the job reads, directly or not.
std::set<std::size_t> jobsNeededBy(const Plan &plan, std::size_t job) {
    std::set<std::size_t> needed = {job};
    for (std::size_t i = job; i-- > 0;)
        if (llvm::any_of(needed, [&](std::size_t later) { return reads(plan.jobs[later], plan.jobs[i]); }))
            needed.insert(i);
    needed.erase(job);
    return needed;
}

/// Returns the names of the passes that the user has disabled wherever they stand.
Words disabledEverywhere(const RunRequest &request) {
    const Pipeline &pipeline = request.settings.pipeline;
    std::map<std::string, bool> runs;
    forEachNode(pipeline.passes, [&](const PassNode &node) { runs[node.name] |= node.enabled; });
    Words names = request.disabled;
    for (const auto &[name, isEnabled] : runs)
        if (!isEnabled)
            names.push_back(name);
    return names;
}

} // namespace

Compilation::Compilation(RunRequest &request, Words command, Channel &channel)
    : request_(request), input_(request.input), command_(std::move(command)), channel_(channel) {
    // An export is made without added locations if the source is at hand. Edits refer to their metadata.
    if (request.settings.target.isVulkan() && isSpirv(request.exportFormat) &&
        input_.language() == Language::Llvm && request.settings.edits.empty()) {
        // Here they let a refusal name its line, and the emitter leaves them out.
        request.tracksLocations = true;
    } else if (isForUser(request.exportFormat) && request.settings.edits.empty()) {
        request.tracksLocations = false;
        if (const ModuleNotes notes = notesOf(input_.compiled);
            notes.hasAddedLocations && !notes.isIsolated && !input_.path.empty())
            input_.compiled.clear();
    }
}

void Compilation::sendHost(HostKind kind) {
    if (std::exchange(host_, kind) != kind)
        channel_.send(record::Host{kind, command_});
}

void Compilation::fail(const Failure &failure) {
    sendHost(host_.value_or(HostKind::Compiler));
    dependencies().send(channel_);
    channel_.finish(failure);
}

DependencyLog Compilation::dependencies() const {
    DependencyLog log{hasEmptySources_ ? "" : plan_.dependencyLog.string(), request_.settings.directory};
    for (const Job &job : plan_.jobs) {
        llvm::append_range(log.known, job.inputs);
        // The run is repeated when a compiler of the user's own is built again.
        const llvm::ErrorOr<std::string> program = llvm::sys::findProgramByName(job.words.front());
        if (job.kind != Job::Kind::Other && program && !isOfSystem(*program))
            log.known.push_back(*program);
    }
    return log;
}

std::optional<Failure> Compilation::makePlan(bool hasEmptySources) {
    channel_.sendPhase("compiling " + input_.name, true);
    if (request_.scratchFolder.empty())
        return Failure{
            "cannot make a temporary folder for the compiler. Set TMPDIR to a folder that can be written"};
    std::error_code error;
    std::string &directory = request_.settings.directory;
    if (input_.path.empty() && input_.format != Input::Format::Command && !fs::is_directory(directory, error))
        directory.clear(); // The input is from a document, whose folder need not exist here.
    hasEmptySources_ = hasEmptySources;
    PlanOptions options{request_, fs::path(request_.scratchFolder) / std::to_string(++planCount_),
                        hasEmptySources, request_.tracksLocations && !hasEmptySources};
    std::ranges::copy_if(request_.settings.llvmOptions, std::back_inserter(options.llvmOptions),
                         [&](const std::string &option) { return llvm::is_contained(command_, option); });
    fs::create_directory(options.scratch, error);
    const CompilerKind kind =
        input_.format == Input::Format::Rust ? CompilerKind::Rustc : compilerKindOf(command_.front());
    const Result<Words> words = expandResponseFiles(command_, directory, kind == CompilerKind::Rustc);
    Result<Plan> plan = !words                        ? words.failure()
                        : kind == CompilerKind::Rustc ? planRustc(*words, options)
                        : kind == CompilerKind::Opt   ? planOpt(*words, options)
                        : kind == CompilerKind::Lld
                            ? Plan{{planLld(*words, options)}, options.scratch / "headers"}
                            : planClang(*words, options);
    if (!plan)
        return plan.failure();
    plan_ = std::move(*plan);
    if (plan_.driverJobs)
        channel_.send(*plan_.driverJobs);
    std::erase_if(command_,
                  [&](const std::string &word) { return llvm::is_contained(plan_.droppedFlags, word); });
    for (const std::string &warning : planCount_ == 1 ? plan_.warnings : Words())
        channel_.send(record::Warning{warning});
    return std::nullopt;
}

void Compilation::planWithSources() {
    if (const std::optional<Failure> failure = makePlan(/*hasEmptySources=*/false))
        fail(*failure);
}

Handover Compilation::handoverFor(Task task, const JobModule &module) {
    const Job &job = plan_.jobs[module.job];
    Handover handover{.task = task,
                      .request = request_,
                      .wanted = {module.seen.identifier, module.seen.isLto},
                      .name = module.name,
                      .generatesCode = job.generatesCode && !module.isPreLink(),
                      .outputIsObject = job.outputIsObject,
                      .dependencies = dependencies()};
    handover.hasAddedNames = job.addsNames;
    handover.request.input.bytes.clear();
    handover.request.tracksLocations =
        input_.compiled.empty() ? job.addsLocations : notesOf(input_.compiled).hasAddedLocations;
    if (hasEmptySources_)
        handover.wanted.identifier.clear();
    if (request_.exportFormat == ExportFormat::CompilerOutput)
        handover.disabledEverywhere = disabledEverywhere(request_);
    handover.isLinker = job.kind == Job::Kind::Lld;
    handover.pipeline = handover.isLinker            ? pipelineOfLld(job)
                        : job.kind == Job::Kind::Opt ? pipelineOfOpt(job)
                        : job.kind == Job::Kind::Cc1 ? pipelineOfCc1(job)
                                                     : "";
    return handover;
}

Compilation::JobOutcome Compilation::run(const Job &job, std::optional<Handover> handover) {
    const Channel::Position position = channel_.handOver();
    if (handover)
        handover->position = position;
    const Result<int> status = launch(job, plan_, request_, handover ? &*handover : nullptr);
    if (!status)
        return {Failure{input_.name + " does not compile: " + status.failure().message}, true};
    const HandoverFolder folder = handoverFolderOf(request_);
    JobOutcome outcome{{}, handover && folder.has(Mark::Loaded), handover && folder.has(Mark::Started)};
    if (outcome.hasStarted && WIFEXITED(*status) && WEXITSTATUS(*status) == Channel::finishedStatus)
        _exit(0);
    // The client then tells which step crashed, as it does for a step in the worker.
    if (outcome.hasStarted && !folder.has(Mark::Returned))
        exitLike(*status);
    // What a job prints is kept, unless the recorder has forwarded it or the job will run again.
    if (*status == 0 && (!handover || (handover->task == Task::FrontEnd && outcome.isAttachable)))
        return outcome;
    const std::string printed = llvm::StringRef(channel_.takeOutput()).rtrim().str();
    channel_.send(record::Output{"", channel_.handOver().outputRead}); // The client must not read it again.
    if (*status == 0)
        return outcome;
    exitIfToolRanOutOfMemory(printed);
    if (WIFSIGNALED(*status)) {
        channel_.sendPhase("compiling " + input_.name);
        outcome.failure = {crashMessage(fs::path(job.words.front()).filename(), *status) + ":\n" + printed,
                           Failure::Kind::CompilerCrash};
    } else {
        outcome.failure = {input_.name +
                           (job.kind == Job::Kind::Cc1 || job.kind == Job::Kind::Rustc
                                ? " does not compile:\n"
                                : " does not build:\n") +
                           printed};
    }
    return outcome;
}

std::vector<JobModule> Compilation::listModules() {
    std::set<std::size_t> needed;
    for (std::size_t i = 0; i < plan_.jobs.size(); ++i)
        if (plan_.jobs[i].kind != Job::Kind::Other)
            needed.merge(jobsNeededBy(plan_, i));
    std::vector<JobModule> modules;
    for (std::size_t i = 0; i < plan_.jobs.size(); ++i) {
        const Job &job = plan_.jobs[i];
        const bool isNeeded = needed.contains(i);
        if (job.kind == Job::Kind::Other) {
            if (const JobOutcome outcome = isNeeded ? run(job) : JobOutcome(); outcome.failure)
                fail(*outcome.failure);
            continue;
        }
        const bool isLast = job.hasOneModule && !isNeeded && job.kind == Job::Kind::Cc1;
        const JobOutcome outcome = run(job, handoverFor(isLast ? Task::ListAndExit : Task::List, {i}));
        std::vector<SeenModule> seen = handoverFolderOf(request_).modules();
        // No code is generated for a list, so a link that follows may fail.
        if (outcome.failure && (job.kind == Job::Kind::Cc1 || (seen.empty() && outcome.isAttachable)))
            fail(*outcome.failure);
        if (!outcome.isAttachable && job.kind != Job::Kind::Cc1)
            seen = {{.identifier = input_.name}};
        llvm::append_range(modules, nameModules(plan_, i, std::move(seen)));
    }
    if (modules.empty())
        fail({optimisesNoModule});
    return modules;
}

void Compilation::listModulesAndExit() {
    planWithSources();
    record::Modules list;
    for (JobModule &module : listModules())
        list.all.push_back({std::move(module.name), std::move(module.seen.functions)});
    sendHost(HostKind::Compiler);
    channel_.send(list);
    channel_.finish(record::Done{});
}

JobModule Compilation::choose() {
    const auto hasModules = [](const Job &job) { return job.kind != Job::Kind::Other; };
    const auto first = llvm::find_if(plan_.jobs, hasModules);
    if (llvm::count_if(plan_.jobs, hasModules) == 1 && first->hasOneModule &&
        request_.settings.module.empty())
        return {std::size_t(first - plan_.jobs.begin()), {}, first->name};
    const std::vector<JobModule> modules = listModules();
    const Result<JobModule> chosen = chooseModule(modules, request_);
    record::Modules list{.chosen = chosen ? chosen->name : ""};
    for (const JobModule &module : modules)
        list.all.push_back({module.name, module.seen.functions});
    if (modules.size() > 1)
        channel_.send(list);
    if (!chosen)
        fail(chosen.failure());
    // The jobs must not find what they have left behind, such as rustc's incremental cache.
    planWithSources();
    return *chosen;
}

std::optional<Failure> Compilation::runOther(std::size_t job, const JobModule &module) {
    Handover handover = handoverFor(Task::Disable, {job, {.isLto = module.seen.isLto}});
    const Job::Kind kind = plan_.jobs[job].kind;
    const bool disables = !handover.disabledEverywhere.empty() && kind != Job::Kind::Other &&
                          (kind == Job::Kind::Lld || !module.seen.isLto);
    return run(plan_.jobs[job], disables ? std::optional(std::move(handover)) : std::nullopt).failure;
}

std::optional<Failure> Compilation::runJobsBefore(const JobModule &module) {
    const std::set<std::size_t> needed = jobsNeededBy(plan_, module.job);
    for (std::size_t job = 0; job < module.job; ++job)
        if (request_.exportFormat == ExportFormat::CompilerOutput || needed.contains(job))
            if (std::optional<Failure> failure = runOther(job, module))
                return failure;
    return std::nullopt;
}

void Compilation::runFrontEnd() {
    if (!input_.compiled.empty())
        return;
    planWithSources();
    const JobModule module = choose();
    Job job = plan_.jobs[module.job];
    const bool isClang = job.kind == Job::Kind::Cc1;
    if (isClang)
        stopBeforePasses(job);
    JobOutcome outcome{runJobsBefore(module)};
    if (!outcome.failure)
        outcome = run(job, isClang ? std::nullopt : std::optional(handoverFor(Task::FrontEnd, module)));
    if (outcome.failure)
        fail(*outcome.failure);
    const std::optional<std::string> text =
        readScratchFile(isClang ? job.output : handoverFolderOf(request_).moduleFile());
    if (!text)
        fail({"irscope cannot attach to " + command_.front() +
              ", so it cannot run other passes on its module"});
    input_.compiled = isClang ? *text + print({module.name, job.addsLocations}) : *text;
    dependencies().send(channel_);
    channel_.send(record::Compiled{input_.compiled});
}

std::optional<std::string> Compilation::attach() {
    const bool isKnown = !input_.compiled.empty();
    const std::string name = notesOf(input_.compiled).name;
    const bool wantsOutput = request_.exportFormat == ExportFormat::CompilerOutput;
    const bool hasFiles = !input_.path.empty() || input_.format == Input::Format::Command;
    if (isKnown && wantsOutput && !hasFiles && input_.format == Input::Format::Rust)
        fail({"what rustc links needs the whole crate, and a document holds one module of it. Export a .o "
              "file"});
    // lld needs its real inputs, since they decide what a module may assume about the others.
    const bool isLinked = input_.format != Input::Format::Rust &&
                          compilerKindOf(command_.front()) != CompilerKind::Rustc && isLtoName(name);
    JobOutcome outcome{makePlan(isKnown && !(wantsOutput && hasFiles) && !isLinked), true};
    std::optional<JobModule> module;
    if (!outcome.failure)
        module = isKnown ? moduleNamed(plan_, name) : choose();
    if (module) {
        Job job = plan_.jobs[module->job];
        Handover handover = handoverFor(Task::Run, *module);
        if (!handover.generatesCode &&
            (request_.exportFormat == ExportFormat::Assembly ||
             request_.exportFormat == ExportFormat::Costs ||
             (request_.exportFormat == ExportFormat::Object && !job.outputIsObject)))
            fail({job.kind == Job::Kind::Opt
                      ? "opt generates no machine code. Export a .ll or .bc file, and open that"
                      : "no machine code is generated from " +
                            (module->name.empty() ? input_.name : module->name) +
                            " before link-time optimisation. Export a .ll or .bc file, or choose the module "
                            "of that "
                            "phase, whose name ends in (LTO), in the command that links: --module LTO"});
        if (plan_.jobs.size() == 1 && job.kind == Job::Kind::Lld &&
            !(request_.settings.cpu + request_.settings.features).empty())
            fail({"--cpu and --features change nothing in a link, since each function in the bitcode names "
                  "its own. Give them when compiling"});
        if (job.kind == Job::Kind::Lld && !wantsOutput && module->seen.identifier != fullLtoModule)
            job.words.push_back("--thinlto-single-module=" + module->seen.identifier);
        sendHost(job.kind == Job::Kind::Lld ? HostKind::Linker : HostKind::Compiler);
        if (job.kind == Job::Kind::Lld && !request_.settings.isolation.function.empty())
            fail({"cannot isolate a function: " + std::string(linkerCapabilities(Capability::Edit))});
        if (outcome.failure = runJobsBefore(*module); !outcome.failure)
            outcome = run(job, std::move(handover));
    }
    if (outcome.hasStarted && !outcome.failure) {
        if (std::optional<std::string> bitcode = readScratchFile(handoverFolderOf(request_).moduleFile()))
            return bitcode;
        finishAfter(*module);
    }
    if (isKnown && !outcome.hasStarted && !wantsOutput) {
        const std::string cause = outcome.failure ? ". " + outcome.failure->message : "";
        channel_.send(record::Warning{command_.front() +
                                      " cannot be run on the saved module, so opt's and llc's passes "
                                      "stand in for its own, and the code may differ" +
                                      cause});
        return std::nullopt;
    }
    if (module && !outcome.isAttachable)
        showLog(*module);
    fail(outcome.failure.value_or(Failure{input_.name + ": the compiler ran no pipeline of LLVM on it"}));
}

void Compilation::finishAfter(const JobModule &module) {
    const ExportFormat format = request_.exportFormat;
    if (format == ExportFormat::None)
        channel_.finish(record::Done{});
    std::size_t last = module.job;
    if (format == ExportFormat::CompilerOutput)
        last = plan_.jobs.size() - 1;
    else if (plan_.jobs[last].isFinishedByNext)
        ++last;
    channel_.sendPhase("building " + input_.name, true);
    for (std::size_t job = module.job + 1; job <= last; ++job)
        if (const std::optional<Failure> failure = runOther(job, module))
            fail(*failure);
    std::optional<std::string> file;
    if (format == ExportFormat::CompilerOutput ||
        (format == ExportFormat::Object && plan_.jobs[module.job].outputIsObject))
        file = readScratchFile(outputFileOf(plan_.jobs[last]));
    if (!file)
        fail({input_.name + ": the compiler's command does not make such a file of this module"});
    channel_.send(record::Exported{std::move(*file)});
    channel_.finish(record::Done{});
}

std::string Compilation::outputFrom(Job cc1, const char *action) {
    setAction(cc1, action);
    if (const std::optional<Failure> failure = run(cc1).failure)
        fail(*failure);
    return readScratchFile(cc1.output).value_or("");
}

void Compilation::showLog(const JobModule &module) {
    Job job = plan_.jobs[module.job];
    const Settings &settings = request_.settings;
    const bool isEdited = !request_.disabled.empty() || !settings.skips.empty() || !settings.edits.empty();
    if (request_.exportFormat == ExportFormat::Costs && request_.exportStep == lastStep && !isEdited &&
        job.kind == Job::Kind::Cc1) {
        sendHost(HostKind::Log);
        measureOutput(outputFrom(job, "-emit-llvm"), outputFrom(job, "-S"), outputFrom(job, "-emit-obj"));
    }
    if (job.kind == Job::Kind::Rustc) {
        std::erase_if(job.words,
                      [](const std::string &word) { return word.starts_with("-Ccodegen-units="); });
        llvm::append_values(job.words, "-Cllvm-args=-print-changed", "-Ccodegen-units=1");
    } else if (job.kind == Job::Kind::Opt) {
        job.words.emplace_back("-print-changed");
    } else {
        llvm::append_values(job.words, "-mllvm", "-print-changed");
    }
    if (job.kind == Job::Kind::Lld) {
        std::erase_if(job.words,
                      [](const std::string &word) { return word.starts_with("--thinlto-single-module="); });
        job.words.emplace_back("--thinlto-jobs=1");
    }
    const fs::path file = fs::path(request_.scratchFolder) / "log";
    const Result<int> status = launch(job, plan_, request_, nullptr, file);
    if (const std::string text = status && *status == 0 ? "" : readScratchFile(file).value_or("");
        !status || (*status != 0 && text.find("*** IR Dump") == std::string::npos))
        fail(status ? Failure{input_.name + " does not compile:\n" + llvm::StringRef(text).rtrim().str()}
                    : status.failure());
    // lld loads no plugin if none of its inputs is bitcode, which looks as if it could not be attached to.
    if (job.kind == Job::Kind::Lld &&
        readScratchFile(file).value_or("").find("*** IR Dump") == std::string::npos)
        fail({optimisesNoModule});
    sendHost(HostKind::Log);
    if (request_.exportFormat != ExportFormat::None || isEdited)
        fail({command_.front() + ": " + std::string(compilerLogCapabilities(Capability::Export))});
    dependencies().send(channel_);
    channel_.send(record::Warning{
        "irscope has no recorder for the LLVM of " + command_.front() +
        ". This is the log that it prints with -print-changed, so its passes cannot be switched "
        "off, moved or exported. For LLVM 19 to 22, `irscope-cli recorder " +
        (job.kind == Job::Kind::Rustc
             ? "FOLDER` builds one from an LLVM with headers, of the version that `rustc -vV` names"
             : command_.front() + "` builds one")});
    log::run({.input = {.name = input_.name, .format = Input::Format::Log, .stream = file}}, channel_);
}

} // namespace irscope
