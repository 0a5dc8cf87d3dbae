#include "model/trace.h"

#include "model/overloaded.h"
#include "model/spelling.h"

#include <algorithm>

namespace irscope {
namespace {

bool hasBody(const Version *version) {
    return version && version->kind == Version::Kind::Function;
}

} // namespace

Trace::Trace() : texts_(1), annotations_(1), steps_(1) {
    steps_.front().ended = true;
}

bool Trace::append(Record &record) {
    bool taken = true;
    std::visit(Overloaded{
                   [&](record::Text &text) { texts_.push_back(std::move(text.text)); },
                   [&](Shape &shape) { shapes_.push_back(std::move(shape)); },
                   [&](Instruction &instruction) { instructions_.push_back(std::move(instruction)); },
                   [&](Annotation &annotation) { annotations_.push_back(std::move(annotation)); },
                   [&](Block &block) { blocks_.push_back(std::move(block)); },
                   [&](Version &arrived) {
                       const Version &version = versions_.emplace_back(std::move(arrived));
                       change(version.id, &version);
                   },
                   [&](record::Removed &removed) { change(removed.id, nullptr); },
                   [&](record::Order &order) { reorder(std::move(order.members)); },
                   [&](StepStart &start) {
                       steps_.push_back({.start = std::move(start), .moduleSize = steps_.back().moduleSize});
                   },
                   [&](record::StepEnd &end) {
                       steps_.back().ended = true;
                       steps_.back().microseconds = end.microseconds;
                   },
                   [&](record::Output &output) { notes_[latest()].output += output.text; },
                   [&](Remark &remark) { notes_[latest()].remarks.push_back(std::move(remark)); },
                   [&](auto &) { taken = false; },
               },
               record);
    return taken;
}

void Trace::failLatestStep() {
    steps_.back().failed = steps_.back().ended = true;
}

void Trace::change(ValueId id, const Version *version) {
    std::vector<Change> &history = histories_[id];
    Step &step = steps_.back();
    if (hasBody(version) && std::ranges::none_of(history, hasBody, &Change::version))
        functions_.push_back(id);
    if (!history.empty() && history.back().version)
        step.moduleSize -= history.back().version->size;
    if (version)
        step.moduleSize += version->size;
    if (!history.empty() && history.back().step == latest()) {
        history.back().version = version;
        return;
    }
    history.push_back({latest(), version});
    step.changed.push_back(id);
}

void Trace::reorder(std::vector<ValueId> members) {
    Order order{latest(), std::move(members)};
    for (const ValueId id : order.members) {
        const Version *version = versionAt(id, latest());
        if (version && version->name == TextId::Empty && version->kind != Version::Kind::Preamble)
            order.numbers.emplace(id, order.numbers.size());
    }
    orders_.push_back(std::move(order));
}

const Trace::Notes &Trace::notes(StepIndex index) const {
    static const Notes none;
    const auto found = notes_.find(index);
    return found == notes_.end() ? none : found->second;
}

StepKey Trace::keyOf(StepIndex index) const {
    const StepStart &start = (*this)[index].start;
    const auto earlier = std::count_if(steps_.begin(), steps_.begin() + number(index), [&](const Step &step) {
        return step.start.node == start.node && step.start.pass == start.pass &&
               step.start.unit == start.unit;
    });
    return {start.node, (*this)[start.pass], (*this)[start.unit], static_cast<std::uint32_t>(earlier)};
}

std::optional<StepIndex> Trace::find(StepKey &key, StepIndex first) const {
    for (StepIndex index = first; index <= latest(); index = next(index)) {
        const StepStart &start = (*this)[index].start;
        if (start.node != key.node || (*this)[start.pass] != key.pass || (*this)[start.unit] != key.unit)
            continue;
        if (key.occurrence == 0)
            return index;
        --key.occurrence;
    }
    return std::nullopt;
}

const Trace::Order *Trace::orderAt(StepIndex step) const {
    const auto after = std::ranges::upper_bound(orders_, step, {}, &Order::step);
    return after == orders_.begin() ? nullptr : &*std::prev(after);
}

std::span<const ValueId> Trace::members(StepIndex step) const {
    const Order *order = orderAt(step);
    return order ? order->members : std::span<const ValueId>();
}

std::span<const Trace::Change> Trace::history(ValueId id) const {
    const auto found = histories_.find(id);
    return found == histories_.end() ? std::span<const Change>() : found->second;
}

const Version *Trace::versionAt(ValueId id, StepIndex step) const {
    const auto changes = history(id);
    const auto after = std::ranges::upper_bound(changes, step, {}, &Change::step);
    return after == changes.begin() ? nullptr : std::prev(after)->version;
}

const Version *Trace::versionNear(ValueId id, StepIndex step) const {
    if (const Version *version = versionAt(id, step))
        return version;
    const Version *near = nullptr;
    for (const Change &change : history(id))
        if (change.version && (!near || change.step <= step))
            near = change.version;
    return near;
}

std::string Trace::nameAt(ValueId id, StepIndex step) const {
    const Version *version = versionNear(id, step);
    if (!version)
        return {};
    if (version->name != TextId::Empty)
        return (*this)[version->name];
    if (const Order *order = orderAt(step); order && order->numbers.contains(id))
        return std::to_string(order->numbers.at(id));
    // It is gone, or not there yet: give the number it has at the nearest step.
    std::string nearest;
    for (const Order &order : orders_)
        if (order.numbers.contains(id) && (nearest.empty() || order.step <= step))
            nearest = std::to_string(order.numbers.at(id));
    return nearest;
}

Result<ValueId> Trace::findFunction(const std::string &name, StepIndex step) const {
    std::vector<std::string> names;
    for (const ValueId id : members(step)) {
        const Version *version = versionAt(id, step);
        if (!hasBody(version) && (!version || version->kind != Version::Kind::Declaration))
            continue;
        if (names.emplace_back(nameAt(id, step)) == name)
            return id;
    }
    for (const ValueId id : functions_)
        for (const Change &change : history(id))
            if (change.version &&
                (nameAt(id, change.step) == name || (*this)[change.version->demangled] == name))
                return id;
    return Failure{"there is no function named '" + name + "'." + suggestion(name, names)};
}

bool Trace::isFunctionAround(ValueId id, StepIndex step) const {
    return hasBody(versionAt(id, step)) || hasBody(versionAt(id, previous(step)));
}

} // namespace irscope
