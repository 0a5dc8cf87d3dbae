/// Reads the dumps of LLVM IR and machine IR in a log.
#include "passes/registry.h"
#include "worker/log/banner.h"
#include "worker/log/log.h"
#include "worker/log/logged_module.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/ADT/StringMap.h>
#include <llvm/ADT/StringSet.h>
#include <llvm/Passes/PassBuilder.h>

namespace irscope::log {
namespace {

using Form = Dump::Form;
using Kind = DumpBanner::Kind;

bool hasOnlyBlocks(const Dump *dump) {
    return dump && (dump->form == Form::Loop || dump->form == Form::Region);
}

/// Maps the pass names in a log, which are usually class names, to the names used in a pipeline.
class PassNames {
public:
    PassNames() { registerPasses(builder_); }

    /// Returns the pipeline name if the log gives it or this LLVM knows the class, or else the logged name.
    const std::string &of(const DumpBanner &banner) {
        std::string &name = names_[banner.pass];
        if (!banner.argument.empty())
            name = banner.argument;
        else if (name.empty())
            name = ofClass(banner.pass);
        return name;
    }

private:
    std::string ofClass(llvm::StringRef name) {
        const auto known = [&](const std::string &className) {
            return className.empty() ? "" : callbacks_.getPassNameForClassName(className).str();
        };
        for (const auto &[wrapper, verb] :
             {std::pair("RequireAnalysisPass<", "require<"), {"InvalidateAnalysisPass<", "invalidate<"}})
            if (llvm::StringRef analysis = name; analysis.consume_front(wrapper)) {
                analysis.consume_front("llvm::");
                analysis = analysis.take_front(analysis.find_first_of(",>"));
                const std::string inner = known(analysis.str());
                return verb + (inner.empty() ? analysis.str() : inner) + '>';
            }
        // Classes such as SROA and GVN got their suffix in LLVM 14.
        for (const char *suffix : {"", "Pass"})
            if (std::string found = known(name.str() + suffix); !found.empty())
                return found;
        return name.str();
    }

    llvm::PassInstrumentationCallbacks callbacks_;
    /// The builder gives the names of its passes to the callbacks.
    llvm::PassBuilder builder_{nullptr, llvm::PipelineTuningOptions(), std::nullopt, &callbacks_};
    llvm::StringMap<std::string> names_;
};

/// Turns banners into steps, and passes the code under them to the LoggedModule.
class LogReader {
public:
    explicit LogReader(Log &log) : log_(log) {}

    void read() {
        pendingSteps_.beforeSending = [this] { annotations_.send(); };
        DumpReader dumps(log_.lines);
        while (const Dump *dump = dumps.next()) {
            take(*dump);
            log_.reportProgress();
        }
        if (const std::optional<Crash> crash = log_.isAtEnd() ? crashIn(output_) : std::nullopt)
            log_.endWith(*crash, addCrashedStep(*crash));
        if (log_.hasCode || pendingSteps_.latest() != input_)
            module_.finish();
        annotations_.send();
        pendingSteps_.beforeSending = nullptr;
    }

private:
    [[nodiscard]] std::string locationOf(const Dump &dump) const { return log_.locationOf(dump.line); }

    void take(const Dump &dump) {
        const Kind kind = dump.banner.kind;
        if (dump.form == Form::Diff)
            channel_.finish(
                Failure{locationOf(dump) +
                        "this log is from -print-changed=diff or cdiff, which leave out signatures and "
                        "attributes. Make it with plain -print-changed, and irscope shows the differences."});
        if (dump.form == Form::Mixed)
            channel_.finish(Failure{locationOf(dump) +
                                    "several threads or processes wrote this log at the same time, and their "
                                    "dumps are mixed. Make it again with one thread: -Ccodegen-units=1 for "
                                    "rustc, -Wl,--thinlto-jobs=1 for ThinLTO, or -j1 for a build."});
        isChangeLog_ |= kind == Kind::Start || kind == Kind::Omitted || kind == Kind::Filtered;
        if (!dump.isPrelude && std::exchange(isFirstBanner_, false) && kind != Kind::Crash)
            assignOutputTo(input_);
        if (dump.isTruncated) {
            log_.warnOfCutDump(dump.line);
        } else if (kind == Kind::Filtered) {
            filtered_.insert_range(dump.banner.functions);
        } else if (kind == Kind::Start || kind == Kind::Unannounced || kind == Kind::Before ||
                   kind == Kind::Crash) {
            takeBefore(dump);
        } else if (kind != Kind::Ignored) {
            takeAfter(dump);
        }
        log_.hasCode |= !dump.isTruncated && dump.form != Form::None;
        output_ += dump.otherOutput;
    }

    /// Assigns the buffered output to `step`. A pass prints between the dump before it and the dump after it.
    void assignOutputTo(StepIndex step) { pendingSteps_[step].output += std::exchange(output_, {}); }

    void takeBefore(const Dump &dump) {
        const Kind kind = dump.banner.kind;
        if (kind != Kind::Crash)
            assignOutputTo(pendingSteps_.latest());
        module_.switchModule(dump);
        if (kind == Kind::Start || kind == Kind::Unannounced) {
            readCode(dump, {}, {});
            return;
        }
        StepStart start = describe(dump.banner, &dump);
        followLoops(start);
        readCode(dump, start, {});
        if (kind != Kind::Crash || !isAwaited(start))
            begin(std::move(start)).awaitsDump = true;
        if (kind == Kind::Crash)
            crashed_ = pendingSteps_.latest();
    }

    void takeAfter(const Dump &dump) {
        const Kind kind = dump.banner.kind;
        module_.switchModule(dump);
        const StepStart start = describe(dump.banner, &dump);
        if (isAwaited(start)) {
            pendingSteps_[pendingSteps_.latest()].awaitsDump = false;
        } else {
            module_.expectOutliner(dump);
            followLoops(start);
            begin(start);
        }
        const StepIndex step = pendingSteps_.latest();
        assignOutputTo(step);
        if (kind == Kind::Omitted)
            return;
        readCode(dump, start, step);
        PendingSteps::Entry &entry = pendingSteps_[step];
        if (kind == Kind::Deleted && start.level == Level::Function) {
            module_.remove(start.functions.front(), step);
        } else if ((kind == Kind::Invalidated || kind == Kind::Deleted) && entry.changes.empty()) {
            entry.changedWithoutDump = true;
            entry.output += start.level == Level::Loop
                                ? "changed, no dump: the pass deleted its loop.\n"
                                : "changed, no dump: the pass broke up or deleted its unit.\n";
            module_.markUnknownChange(step);
        }
        isSameLoop_ &= kind == Kind::After;
        for (const ValueId id : start.functions)
            if (filtered_.erase(module_.nameOf(id)) && !entry.changes.empty())
                entry.output += "This may include the changes of passes that the log has filtered out.\n";
        // The only sign of -print-changed=quiet is that it never repeats a dump.
        const std::uint64_t hash = hashOf(dump.code);
        mayBeQuiet_ &= !dump.banner.isCommented && std::exchange(lastCodeHash_, hash) != hash;
        ++dumpCount_;
    }

    [[nodiscard]] bool isAwaited(const StepStart &start) {
        const PendingSteps::Entry &latest = pendingSteps_[pendingSteps_.latest()];
        return latest.awaitsDump && latest.start.pass == start.pass;
    }

    PendingSteps::Entry &begin(StepStart start) {
        const StepIndex step = pendingSteps_.begin(std::move(start));
        module_.stepStarted(step);
        return pendingSteps_[step];
    }

    [[nodiscard]] bool isQuiet() const {
        constexpr int enoughToTell = 8;
        return !isChangeLog_ && mayBeQuiet_ && dumpCount_ >= enoughToTell;
    }

    void readCode(const Dump &dump, const StepStart &start, std::optional<StepIndex> after) {
        const LoggedModule::DumpContext dumpContext{after, after && (isChangeLog_ || isQuiet()),
                                                    isSameLoop_ && !isQuiet()};
        if (hasOnlyBlocks(&dump) && !start.functions.empty())
            module_.readBlocks(dump, start.functions.front(), dumpContext);
        else if (dump.form == Form::Functions || dump.form == Form::Module)
            module_.read(dump, dumpContext);
        isSameLoop_ = dump.form == Form::Loop;
    }

    /// Detects a move to another loop. Loops often have no names, but the loop passes restart for each loop.
    void followLoops(const StepStart &start) {
        if (start.level != Level::Loop)
            firstLoopPass_ = TextId::Empty;
        else if (firstLoopPass_ == TextId::Empty)
            firstLoopPass_ = start.pass;
        isSameLoop_ &= start.level == Level::Loop && start.pass != firstLoopPass_;
    }

    Level levelOf(const DumpBanner &banner, const Dump *dump) const {
        const Form form = dump ? dump->form : Form::None;
        if (form == Form::Loop)
            return Level::Loop;
        if (form == Form::Region)
            return Level::Function;
        if (banner.level == Level::Function && form != Form::Functions &&
            !numberOf(banner.functions.front()) && current_ != ValueId::None &&
            !module_.mayHaveFunction(banner.functions.front()))
            return Level::Loop;
        if (banner.level)
            return *banner.level;
        if (form == Form::Functions)
            return dump->pieces.size() == 1 ? Level::Function : Level::Scc;
        if (banner.kind != Kind::Invalidated)
            return Level::Module;
        const llvm::StringRef pass = banner.pass;
        return firstLoopPass_ != TextId::Empty || pass.contains("Loop") ? Level::Loop : Level::Scc;
    }

    StepStart describe(const DumpBanner &banner, const Dump *dump) {
        StepStart start{.pass = tables_.intern(passes_.of(banner)),
                        .level = levelOf(banner, dump),
                        .loop = tables_.intern(banner.loop),
                        .runReason = RunReason::Logged};
        if ((start.level == Level::Loop || hasOnlyBlocks(dump)) &&
            (banner.level != Level::Loop || banner.functions.empty())) {
            if (banner.level == Level::Function)
                start.loop = tables_.intern(banner.functions.front());
            // The banner of a region, and before LLVM 17 that of a loop, does not name the function. It is
            // the function that was named last, if the log has all passes.
            const ValueId owner = hasOnlyBlocks(dump)
                                      ? module_.ownerOf(*dump, current_, isChangeLog_ || !mayBeQuiet_)
                                      : current_;
            start.functions = {owner == ValueId::None ? module_.function("[unknown]") : owner};
        } else if (start.level != Level::Module && dump && dump->form == Form::Functions) {
            for (const Dump::Piece &piece : dump->pieces)
                start.functions.push_back(module_.function(piece.name, piece.isNamed));
        } else {
            // An unnamed function has no name in a banner either.
            for (const std::string &name : banner.functions)
                start.functions.push_back(name.empty() && current_ != ValueId::None &&
                                                  start.level == Level::Loop
                                              ? current_
                                              : module_.function(name.empty() ? "[unknown]" : name));
        }
        std::string unit;
        for (const ValueId id : start.functions)
            unit += (unit.empty() ? "" : ",") + module_.nameOf(id);
        start.unit = tables_.intern(start.level == Level::Module ? "[module]"
                                    : unit.empty()               ? "[unknown]"
                                                                 : unit);
        if (start.functions.size() == 1)
            current_ = start.functions.front();
        return start;
    }

    /// Returns true if the latest step is the one that crashed. Adds that step first if the log names it.
    bool addCrashedStep(const Crash &crash) {
        const bool isRunning = pendingSteps_[pendingSteps_.latest()].awaitsDump;
        if (crashed_ == pendingSteps_.latest() ||
            (isRunning && (crash.culprit.pass.empty() || crash.namesPipeline)))
            return true;
        if (crash.culprit.pass.empty())
            return false;
        if (StepStart start = describe(crash.culprit, nullptr); !isAwaited(start))
            begin(std::move(start));
        return true;
    }

    Log &log_;
    Channel &channel_ = log_.channel;
    Tables &tables_ = log_.tables;
    PendingSteps &pendingSteps_ = log_.steps;
    std::string &output_ = log_.output;
    const StepIndex input_ = pendingSteps_.latest();
    Annotations annotations_{tables_};
    LoggedModule module_{tables_, annotations_, pendingSteps_};
    PassNames passes_;
    llvm::StringSet<> filtered_;
    ValueId current_{};
    TextId firstLoopPass_{};
    std::optional<StepIndex> crashed_;
    std::uint64_t lastCodeHash_ = 0;
    std::uint64_t dumpCount_ = 0;
    bool isSameLoop_ = false; ///< The current loop is that of the last dump.
    bool isChangeLog_ = false;
    bool mayBeQuiet_ = true;
    bool isFirstBanner_ = true;
};

} // namespace

void readLlvm(Log &log) {
    LogReader(log).read();
}

} // namespace irscope::log
