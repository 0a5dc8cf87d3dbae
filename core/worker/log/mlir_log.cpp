/// Turns the banners of MLIR's dumps into steps, and attributes each change that a dump shows to one of them.
#include "worker/log/log.h"
#include "worker/log/mlir/module_recorder.h"

#include <llvm/ADT/StringExtras.h>

namespace irscope::log {
namespace {

using mlir::Change;
using mlir::Unit;
using Kind = mlir::Dump::Kind;

class MlirLogReader {
public:
    explicit MlirLogReader(Log &log) : log_(log) {}

    void read() {
        mlir::DumpReader dumps(log_.lines, true);
        if (!log_.hasTopLevelMarks)
            log_.hasTopLevelMarks = mlir::hasTopLevelMarks(log_.input);
        dumps.marksTopLevel = log_.hasTopLevelMarks.value_or(true);
        while (const mlir::Dump *dump = dumps.next()) {
            log_.output += dump->output;
            if (dump->isTruncated)
                log_.warnOfCutDump(dump->line);
            else
                take(*dump);
            log_.reportProgress();
        }
        log_.output += dumps.lastOutput();
        if (!module_->isWhole())
            steps_[input_].order = module_->takeNewOrder();
        log_.tables.setInheritedIds(mlir::ModuleRecorder::symbolsOf(module_->root()));
        finish();
    }

private:
    /// A pass whose dump before has been read, and not the dump after.
    struct Running {
        StepStart start;
        StepIndex step{};
        bool isDumpedSince = false;
    };

    void finish() {
        const bool isRunning = llvm::any_of(llvm::make_second_range(running_), [&](const Running &one) {
            return one.step == steps_.latest() && !one.isDumpedSince;
        });
        const std::optional<Crash> crash = log_.isAtEnd() ? crashIn(log_.output) : std::nullopt;
        if (crash) {
            log_.endWith(*crash, isRunning);
        } else if (failed_ && log_.isAtEnd()) {
            log_.hasFailedStep = failed_->first == steps_.latest();
            log_.failure = {log_.hasFailedStep ? failed_->second
                                               : "step " + std::to_string(number(failed_->first)) +
                                                     " failed: " + failed_->second,
                            Failure::Kind::CompilerCrash};
        } else if (isRunning) {
            log_.output += "The log has no dump after this pass.\n";
        }
    }

    /// Returns true if the pipeline starts again on other functions, as it does for each kernel of a program.
    [[nodiscard]] bool isNextModule(const mlir::Dump &dump) {
        if (dump.pass != firstPass_ || dump.scope != mlir::Dump::Scope::TopLevel || !module_->isWhole())
            return false;
        const std::optional<mlir::ModuleParts> parts = partsOfModule(mlir::pieceOf(dump.code));
        const auto known = mlir::ModuleRecorder::symbolsOf(module_->root());
        return parts && !known.empty() && !parts->members.empty() &&
               llvm::all_of(parts->members, [&](const mlir::Piece &piece) {
                   return !piece.symbol.empty() && !known.contains(piece.symbol);
               });
    }

    /// Several modules can have a function of one name. After a pass, it is one that the pass has started on,
    /// or else one that has changed.
    Unit *unitOf(const mlir::Dump &dump, const std::vector<Change> &changes) {
        std::vector<Unit *> units = module_->candidatesFor(dump);
        const auto prefer = [&](const auto &fits) {
            if (units.size() > 1 && dump.kind != Kind::Before && llvm::any_of(units, fits))
                std::erase_if(units, std::not_fn(fits));
        };
        prefer([&](const Unit *unit) {
            const auto running = running_.find(unit->id());
            return running != running_.end() && running->second.start.pass == log_.tables.intern(dump.pass);
        });
        prefer([&](const Unit *unit) {
            return llvm::any_of(changes, [&](const Change &change) {
                return !change.isOnlySpelling() && llvm::is_contained(change.units, unit->id());
            });
        });
        return module_->likeliest(units, dump);
    }

    void take(const mlir::Dump &dump) {
        if (isNextModule(dump)) {
            steps_[steps_.latest()].output += std::exchange(log_.output, {});
            input_ = steps_.beginAfresh(log_.ownStep("[next module]"));
            module_ = std::make_unique<mlir::ModuleRecorder>(log_.tables);
            running_.clear();
        }
        const bool isFirst = steps_.latest() == input_;
        if (isFirst && dump.kind != Kind::Unannounced)
            firstPass_ = dump.pass;
        if (dump.kind == Kind::Before || dump.kind == Kind::Unannounced ||
            (isFirst && dump.kind == Kind::After))
            steps_[steps_.latest()].output += std::exchange(log_.output, {});
        log_.hasCode = true;

        Unit *shown = dump.operation.empty() ? unitOf(dump, {}) : &module_->root();
        if (!shown) {
            Unit &root = module_->root();
            if (module_->isWhole() && !root.isModule())
                return;
            shown = &module_->add(dump, root);
        }
        const bool wasWhole = module_->isWhole();
        std::vector<Change> changes = module_->apply(dump, *shown);
        const Unit *named = dump.operation.empty() ? shown : unitOf(dump, changes);
        const Unit &unit = named ? *named : *shown;
        order_ = module_->isWhole() ? module_->takeNewOrder() : std::vector<ValueId>();
        orderedSteps_.clear();
        keepPlacesOfRemoved(changes);
        if (!wasWhole && module_->isWhole()) {
            steps_[input_].order = order_;
            indentEarlierVersions(changes);
        }

        if (dump.kind == Kind::After || dump.kind == Kind::Failed)
            takeAfter(dump, unit, std::move(changes));
        else
            takeBefore(dump, unit, std::move(changes));
        if (shown == &module_->root())
            steps_.settleBefore(steps_.latest());
    }

    /// The first dump of the module tells how deep its functions have stood all along.
    void indentEarlierVersions(const std::vector<Change> &changes) {
        llvm::DenseMap<ValueId, decltype(Spelling::indent)> indents;
        for (const Change &change : changes)
            if (const auto *version = std::get_if<Version>(&change.record))
                indents[version->id] = version->spelling.indent;
        for (StepIndex step = input_; step <= steps_.latest(); step = next(step))
            for (auto &record : steps_[step].changes)
                if (auto *version = std::get_if<Version>(&record))
                    version->spelling.indent = indents.lookup_or(version->id, version->spelling.indent);
    }

    /// The order may be given to a step that still has them, and they must stay inside the module there.
    void keepPlacesOfRemoved(const std::vector<Change> &changes) {
        std::vector<ValueId> removed;
        const llvm::DenseSet<ValueId> kept(order_.begin(), order_.end());
        for (const Change &change : changes)
            if (const auto *gone = std::get_if<record::Removed>(&change.record);
                gone && !kept.contains(gone->id))
                removed.push_back(gone->id);
        if (order_.size() > 2)
            order_.insert(order_.end() - 2, removed.begin(), removed.end());
    }

    void add(Change change, StepIndex step) {
        if (change.isFirstSight)
            step = input_;
        const ValueId id = std::visit([](const auto &record) { return record.id; }, change.record);
        lastChanges_[id] = step;
        PendingSteps::Entry &entry = steps_[step];
        entry.changes.push_back(std::move(change.record));
        if (!order_.empty() && orderedSteps_.insert(step).second)
            entry.order = order_;
    }

    /// Returns true if the changes can still go on the step: none of their functions has changed since.
    [[nodiscard]] bool isOpenFor(StepIndex step, llvm::ArrayRef<Change> changes) const {
        return steps_.isUnsettled(step) && llvm::all_of(changes, [&](const Change &change) {
                   return std::visit([&](const auto &record) { return lastChanges_.lookup(record.id); },
                                     change.record) <= step;
               });
    }

    void takeBefore(const mlir::Dump &dump, const Unit &unit, std::vector<Change> changes) {
        std::optional<StepIndex> unlogged;
        std::vector<Change> spellings;
        for (Change &change : changes) {
            Running *cause = nullptr;
            for (const ValueId around : change.units)
                if (const auto found = running_.find(around);
                    found != running_.end() && (!cause || cause->step < found->second.step))
                    cause = &found->second;
            if (change.isFirstSight || (cause && isOpenFor(cause->step, change))) {
                add(std::move(change), cause ? cause->step : input_);
            } else if (change.isOnlySpelling()) {
                spellings.push_back(std::move(change));
            } else if (cause) {
                // A pass that runs others goes on between them.
                cause->step = steps_.begin(cause->start);
                add(std::move(change), cause->step);
            } else {
                unlogged = unlogged ? unlogged : steps_.begin(log_.ownStep("[not logged]"));
                add(std::move(change), *unlogged);
            }
        }
        // With dumps before passes only, this shows that the passes on the unit and in it have ended.
        mlir::ModuleRecorder::forEach(unit, [&](const Unit &inner) { running_.erase(inner.id()); });
        for (const Unit *around = unit.parent; around; around = around->parent)
            if (const auto found = running_.find(around->id()); found != running_.end())
                found->second.isDumpedSince = true;
        if (dump.kind == Kind::Before) {
            const StepStart start = module_->stepOn(unit, dump.pass, RunReason::Logged);
            running_[unit.id()] = {start, steps_.begin(start)};
        }
        for (Change &change : spellings)
            add(std::move(change), steps_.latest());
    }

    void takeAfter(const mlir::Dump &dump, const Unit &unit, std::vector<Change> changes) {
        const StepStart start = module_->stepOn(unit, dump.pass, RunReason::Logged);
        const auto running = running_.find(unit.id());
        const bool isAwaited = running != running_.end() && running->second.start.pass == start.pass;
        const bool isSilent = log_.output.empty() && dump.kind == Kind::After &&
                              llvm::all_of(changes, std::mem_fn(&Change::isOnlySpelling));
        const StepIndex step = isAwaited && isOpenFor(running->second.step, changes) ? running->second.step
                               : isAwaited && isSilent                               ? steps_.latest()
                                                                                     : steps_.begin(start);
        if (isAwaited)
            running_.erase(running);
        if (dump.kind == Kind::Failed)
            failed_ = {step, mlir::firstErrorIn(log_.output)};
        std::string &output = steps_[step].output;
        output += std::exchange(log_.output, {});
        if (!changes.empty() && llvm::all_of(changes, std::mem_fn(&Change::isFirstSight)))
            output += "The log has no dump from before this pass, so what it changed is not known.\n";
        for (Change &change : changes)
            add(std::move(change), step);
        if (!order_.empty())
            steps_[step].order = order_;
    }

    Log &log_;
    PendingSteps &steps_ = log_.steps;
    StepIndex input_ = steps_.latest();
    std::unique_ptr<mlir::ModuleRecorder> module_ = std::make_unique<mlir::ModuleRecorder>(log_.tables);
    llvm::DenseMap<ValueId, Running> running_; ///< By unit.
    llvm::DenseMap<ValueId, StepIndex> lastChanges_;
    std::vector<ValueId> order_; ///< The order of the members, if the current dump has changed it.
    llvm::DenseSet<StepIndex> orderedSteps_; ///< The steps that have been given `order_`.
    std::string firstPass_;
    std::optional<std::pair<StepIndex, std::string>> failed_;
};

} // namespace

void readMlir(Log &log) {
    MlirLogReader(log).read();
}

} // namespace irscope::log
