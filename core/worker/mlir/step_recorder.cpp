#include "worker/mlir/step_recorder.h"

#include "pipeline/stages.h"
#include "worker/mlir/pipeline.h"

namespace irscope::mlir {
namespace {

using log::mlir::Change;
using log::mlir::Dump;

bool changesCode(const std::vector<Change> &changes) {
    return !llvm::all_of(changes, std::mem_fn(&Change::isOnlySpelling));
}

bool isInside(const log::mlir::Unit *unit, ValueId outer) {
    while (unit && unit->id() != outer)
        unit = unit->parent;
    return unit;
}

} // namespace

StepRecorder::StepRecorder(const Dump &input, StepWriter &steps) : steps_(steps) {
    send(apply(input, &module_.root()));
}

void StepRecorder::addPasses(std::span<const PassNode> nodes, const std::vector<std::string> &anchors,
                             const Settings &settings) {
    for (const PassNode &node : nodes) {
        if (!node.enabled)
            continue;
        if (node.isContainer()) {
            std::vector<std::string> inner = anchors;
            inner.insert(inner.begin(), node.name);
            addPasses(node.children, inner, settings);
            continue;
        }
        const bool joins = !passes_.empty() && !anchors.empty() && !passes_.back().anchors.empty();
        passes_.push_back({node.id, node.name, anchors, joins ? passes_.back().group : passes_.size(),
                           anchors.empty() && isSkipped(node, settings)});
    }
}

void StepRecorder::start(const Settings &settings, StepIndex last) {
    last_ = last;
    addPasses(passesIn(settings.pipeline, Stage::Mlir, Stage::Mlir), {}, settings);
}

/// Returns the index of the pass that a banner of this name stands for; the number of passes if none does.
std::size_t StepRecorder::nextPassOn(const Unit &unit, const std::string &name) const {
    std::size_t index = 0;
    for (const Unit *around = &unit; around; around = around->parent)
        index = std::max(index, passesRun_.lookup(around->id()));
    const auto fits = [&](const Pass &pass) {
        const Unit *around = &unit;
        for (const std::string &anchor : pass.anchors) {
            if (!around->parent || (anchor != "any" && anchor != around->operation))
                return false;
            around = around->parent;
        }
        return !around->parent;
    };
    while (index < passes_.size() &&
           (passes_[index].name != name || passes_[index].isSkipped || !fits(passes_[index])))
        ++index;
    return index;
}

std::vector<Change> StepRecorder::apply(const Dump &dump, Unit *unit) {
    if (!dump.operation.empty())
        unit = &module_.root();
    hasUnplacedDump_ = !unit || (hasUnplacedDump_ && unit != &module_.root());
    isDumpedWhole_ = unit == &module_.root();
    return unit ? module_.apply(dump, *unit) : std::vector<Change>();
}

void StepRecorder::send(std::vector<Change> changes) {
    RecordSink &sink = steps_.tables().sink();
    for (Change &change : changes)
        std::visit([&](auto &record) { sink.send(std::move(record)); }, change.record);
    if (std::vector<ValueId> order = module_.takeNewOrder(); !order.empty()) {
        order_ = order;
        sink.send(record::ModuleOrder{std::move(order)});
    }
}

void StepRecorder::skipPassesBefore(std::size_t end) {
    for (; nextToSkip_ < end && !hasReachedLast(); ++nextToSkip_)
        if (const Pass &pass = passes_[nextToSkip_]; pass.isSkipped) {
            StepStart start = module_.stepOn(module_.root(), pass.name, RunReason::SkippedByUser);
            start.node = pass.node;
            steps_.begin(std::move(start));
            steps_.end({});
        }
}

void StepRecorder::takeBefore(const Dump &dump) {
    // Where several modules have a function of one name, the pipeline tells whose turn it is.
    Unit *unit = nullptr;
    std::size_t index = passes_.size();
    for (Unit *candidate : module_.candidatesFor(dump))
        if (const std::size_t own = nextPassOn(*candidate, dump.pass);
            own < passes_.size() && (!unit || passes_[own].group < passes_[index].group)) {
            unit = candidate;
            index = own;
        }
    skipPassesBefore(unit ? index : 0);
    if (hasReachedLast())
        return;
    StepStart start = module_.stepOn(unit ? *unit : module_.root(), dump.pass,
                                     unit == &module_.root() ? RunReason::Optional : RunReason::Nested);
    if (unit) {
        start.node = passes_[index].node;
        passesRun_[unit->id()] = index + 1;
    }
    running_.push_back({start, unit ? unit->id() : ValueId::None});
    steps_.begin(std::move(start));
}

/// What the outer pass has done so far goes on a step of its own, before the inner pass's.
void StepRecorder::takeInnerBefore(const Dump &dump) {
    const Running outer = running_.back();
    const auto find = [&] {
        std::vector<Unit *> units = module_.candidatesFor(dump);
        std::erase_if(units, [&](const Unit *one) { return !isInside(one, outer.unit); });
        return module_.likeliest(units, dump);
    };
    Unit *unit = dump.operation.empty() ? find() : nullptr;
    if (Unit *around = module_.find(outer.unit);
        !unit && dump.operation.empty() && around && around->isModule())
        unit = &module_.add(dump, *around);
    std::vector<Change> changes = apply(dump, unit);
    if (!dump.operation.empty())
        unit = find();
    if (!steps_.isInStep() && changesCode(changes))
        steps_.begin(outer.start);
    if (steps_.isInStep()) {
        send(std::exchange(changes, {}));
        steps_.end({});
    }
    if (hasReachedLast())
        return;
    const StepStart start = module_.stepOn(unit ? *unit : module_.root(), dump.pass, RunReason::Inner);
    running_.push_back({start, unit ? unit->id() : ValueId::None});
    steps_.begin(start);
    send(std::move(changes));
}

void StepRecorder::takeAfter(const Dump &dump) {
    const Running pass = running_.back();
    running_.pop_back();
    std::vector<Change> changes = apply(dump, module_.find(pass.unit));
    if (!steps_.isInStep() && (changesCode(changes) || dump.kind == Dump::Kind::Failed))
        steps_.begin(pass.start);
    send(std::move(changes));
    if (steps_.isInStep() && dump.kind != Dump::Kind::Failed)
        steps_.end({});
}

void StepRecorder::take(const Dump &dump) {
    if (dump.kind != Dump::Kind::Before && !running_.empty())
        takeAfter(dump);
    else if (dump.kind == Dump::Kind::Before && running_.empty())
        takeBefore(dump);
    else if (dump.kind == Dump::Kind::Before)
        takeInnerBefore(dump);
}

void StepRecorder::finish(const std::string &result) {
    if (hasUnplacedDump_)
        send(apply(log::mlir::dumpOf(result), &module_.root()));
    skipPassesBefore(passes_.size());
}

void StepRecorder::removeModule() {
    for (const ValueId id : order_)
        steps_.tables().sink().send(record::Removed{id});
}

} // namespace irscope::mlir
