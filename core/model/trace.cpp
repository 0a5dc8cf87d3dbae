#include "model/trace.h"

#include "base/append_only_table.h"
#include "base/function_names.h"
#include "base/overloaded.h"
#include "base/suggestion.h"
#include "model/record_check.h"

#include <algorithm>
#include <unordered_map>

namespace irscope {
namespace {

bool hasBody(const Version *version) {
    return version && version->kind == Version::Kind::Function;
}

bool isOnlySpelling(const Trace::Change &change) {
    return change.version && change.version->spelling.isOnlyChange;
}

struct Order {
    StepIndex step{};
    std::vector<ValueId> members;
    std::unordered_map<ValueId, std::uint32_t> numbers; ///< The printed numbers of unnamed members.
};

struct OutputOfStep {
    StepIndex step{};
    Trace::StepOutput output;
};

} // namespace

struct Trace::Content {
    [[nodiscard]] StepIndex latest() const { return StepIndex(steps.size() - 1); }

    StepOutput &latestOutput() {
        return outputs.size() != 0 && outputs.back().step == latest() ? outputs.back().output
                                                                      : outputs.add({latest()}).output;
    }

    [[nodiscard]] bool hasChangedInLatest(const std::vector<Change> &history) const {
        return !history.empty() && history.back().step == latest() && !isOnlySpelling(history.back());
    }

    void change(ValueId id, const Version *version) {
        std::vector<Change> &history = histories[id];
        Step &step = steps.back();
        if (hasBody(version) && std::ranges::none_of(history, hasBody, &Change::version))
            functions.push_back(id);
        if (!history.empty() && history.back().version)
            step.moduleSize -= history.back().version->size;
        if (version)
            step.moduleSize += version->size;
        const bool isListed = hasChangedInLatest(history);
        if (history.empty() || history.back().step != latest())
            history.push_back({latest()});
        else if (history.size() == 1 && !version)
            shortLived[id] = history.back().version;
        history.back().version = version;
        if (!isListed && !isOnlySpelling(history.back()))
            step.changed.push_back(id);
    }

    void reorder(std::vector<ValueId> members) {
        Order order{latest(), std::move(members)};
        for (const ValueId id : order.members) {
            const auto history = histories.find(id);
            const Version *version = history == histories.end() ? nullptr : history->second.back().version;
            if (version && version->name == TextId::Empty && version->kind != Version::Kind::Preamble)
                order.numbers.emplace(id, order.numbers.size());
        }
        orders.add(std::move(order));
    }

    [[nodiscard]] const Order *orderAt(StepIndex step) const {
        const std::size_t count = orders.countBefore([&](const Order &order) { return order.step > step; });
        return count == 0 ? nullptr : &orders[count - 1];
    }

    AppendOnlyTable<std::string> texts;
    AppendOnlyTable<LineTemplate> templates;
    AppendOnlyTable<Instruction> instructions;
    AppendOnlyTable<Annotation> annotations;
    AppendOnlyTable<Block> blocks;
    AppendOnlyTable<std::shared_ptr<const Version>> versions; ///< Shared, as histories in copies point here.
    AppendOnlyTable<Step> steps;
    AppendOnlyTable<Order, 8> orders;
    AppendOnlyTable<OutputOfStep, 64> outputs;
    std::unordered_map<ValueId, std::vector<Change>> histories;
    std::vector<ValueId> functions;
    /// The last version of each global that was created and removed within one step, and so is in no history.
    std::unordered_map<ValueId, const Version *> shortLived;
    std::vector<std::shared_ptr<const Costs>> costs;
    RecordChecker checker;
    /// The number of leading annotations that refer only to annotations that have arrived.
    std::uint32_t completeAnnotations = 1;
};

Trace::Trace() : content_(std::make_unique<Content>()) {
    content_->texts.add({});
    content_->annotations.add({});
    content_->steps.add({.ended = true});
}

Trace::Trace(const Trace &other) : content_(std::make_unique<Content>(*other.content_)) {}

Trace::~Trace() = default;

bool Trace::append(Record &record) {
    Content &to = *content_;
    to.checker.check(record, *this,
                     {to.texts.size(), to.templates.size(), to.instructions.size(), to.blocks.size(),
                      to.annotations.size()});
    bool taken = true;
    std::visit(Overloaded{
                   [&](record::Text &text) { to.texts.add(std::move(text.text)); },
                   [&](LineTemplate &lineTemplate) { to.templates.add(std::move(lineTemplate)); },
                   [&](Instruction &instruction) { to.instructions.add(std::move(instruction)); },
                   [&](Annotation &annotation) { to.annotations.add(std::move(annotation)); },
                   [&](Block &block) { to.blocks.add(std::move(block)); },
                   [&](Version &arrived) {
                       // It replaces a version of the same step, and so has that one's change too.
                       if (bool &isOnlyChange = arrived.spelling.isOnlyChange; isOnlyChange)
                           isOnlyChange = !to.hasChangedInLatest(to.histories[arrived.id]);
                       const Version &version =
                           *to.versions.add(std::make_shared<Version>(std::move(arrived)));
                       to.change(version.id, &version);
                   },
                   [&](record::Removed &removed) {
                       if (versionAt(removed.id, latest()))
                           to.change(removed.id, nullptr);
                   },
                   [&](record::ModuleOrder &order) { to.reorder(std::move(order.members)); },
                   [&](StepStart &start) {
                       to.steps.add({.start = std::move(start), .moduleSize = to.steps.back().moduleSize});
                   },
                   [&](record::StepEnd &end) {
                       to.steps.back().ended = true;
                       to.steps.back().changedWithoutDump = end.changedWithoutDump;
                       to.steps.back().microseconds = end.microseconds;
                       to.steps.back().validationError = end.validationError;
                   },
                   [&](record::Output &output) { to.latestOutput().output += output.text; },
                   [&](Remark &remark) { to.latestOutput().remarks.push_back(std::move(remark)); },
                   [&](Replacement &replacement) { to.latestOutput().replacements.push_back(replacement); },
                   [&](Costs &costs) { to.costs.push_back(std::make_shared<Costs>(std::move(costs))); },
                   [&](auto &) { taken = false; },
               },
               record);
    if (to.checker.highestAnnotation() < to.annotations.size())
        to.completeAnnotations = to.annotations.size();
    return taken;
}

void Trace::failLatestStep() {
    content_->steps.back().failed = content_->steps.back().ended = true;
}

StepIndex Trace::latest() const {
    return content_->latest();
}

const Step &Trace::operator[](StepIndex index) const {
    return content_->steps[number(index)];
}

const std::string &Trace::operator[](TextId id) const {
    return content_->texts[number(id)];
}

const LineTemplate &Trace::operator[](TemplateId id) const {
    return content_->templates[number(id)];
}

const Instruction &Trace::operator[](InstructionIndex index) const {
    return content_->instructions[number(index)];
}

const Block &Trace::operator[](BlockIndex index) const {
    return content_->blocks[number(index)];
}

const Annotation &Trace::operator[](AnnotationId id) const {
    return content_->annotations[number(id)];
}

std::uint32_t Trace::templateCount() const {
    return content_->templates.size();
}

std::uint32_t Trace::annotationCount() const {
    return content_->completeAnnotations;
}

bool Trace::hasInput() const {
    return content_->orders.size() != 0;
}

const std::vector<ValueId> &Trace::functions() const {
    return content_->functions;
}

const Trace::StepOutput &Trace::outputOf(StepIndex index) const {
    static const StepOutput none;
    const auto &all = content_->outputs;
    const std::size_t at = all.countBefore([&](const OutputOfStep &entry) { return entry.step >= index; });
    return at < all.size() && all[at].step == index ? all[at].output : none;
}

std::span<const std::shared_ptr<const Costs>> Trace::costs() const {
    return content_->costs;
}

StepKey Trace::keyOf(StepIndex index) const {
    const StepStart &start = (*this)[index].start;
    std::uint32_t earlier = 0;
    for (std::size_t i = 0; i < number(index); ++i) {
        const StepStart &other = content_->steps[i].start;
        earlier += other.node == start.node && other.pass == start.pass && other.unit == start.unit;
    }
    return {start.node, (*this)[start.pass], (*this)[start.unit], earlier};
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

std::span<const ValueId> Trace::members(StepIndex step) const {
    const Order *order = content_->orderAt(step);
    return order ? order->members : std::span<const ValueId>();
}

std::span<const Trace::Change> Trace::history(ValueId id) const {
    const auto found = content_->histories.find(id);
    return found == content_->histories.end() ? std::span<const Change>() : found->second;
}

const Version *Trace::versionAt(ValueId id, StepIndex step) const {
    const auto changes = history(id);
    const auto after = std::ranges::upper_bound(changes, step, {}, &Change::step);
    return after == changes.begin() ? nullptr : std::prev(after)->version;
}

bool Trace::changesBetween(ValueId id, StepIndex one, StepIndex other) const {
    const auto changes = history(id);
    const auto after = [&](StepIndex step) {
        return std::ranges::upper_bound(changes, step, {}, &Change::step);
    };
    return versionAt(id, one) != versionAt(id, other) &&
           !std::ranges::all_of(after(std::min(one, other)), after(std::max(one, other)), isOnlySpelling);
}

const Version *Trace::versionNear(ValueId id, StepIndex step) const {
    if (const Version *version = versionAt(id, step))
        return version;
    const Version *near = nullptr;
    for (const Change &change : history(id))
        if (change.version && (!near || change.step <= step))
            near = change.version;
    const auto shortLived = content_->shortLived.find(id);
    return near || shortLived == content_->shortLived.end() ? near : shortLived->second;
}

std::string Trace::nameAt(ValueId id, StepIndex step) const {
    const Version *version = versionNear(id, step);
    if (!version)
        return {};
    if (version->name != TextId::Empty)
        return (*this)[version->name];
    if (const Order *order = content_->orderAt(step); order && order->numbers.contains(id))
        return std::to_string(order->numbers.at(id));
    // It is gone, or not there yet: give the number it has at the nearest step.
    std::string nearest;
    for (std::size_t i = 0; i < content_->orders.size(); ++i)
        if (const Order &order = content_->orders[i];
            order.numbers.contains(id) && (nearest.empty() || order.step <= step))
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
    for (const ValueId id : functions())
        for (const Change &change : history(id))
            if (change.version &&
                (nameAt(id, change.step) == name || (*this)[change.version->demangled] == name))
                return id;
    std::vector<ValueId> matches;
    std::string choices;
    for (const ValueId id : functions())
        if (const Version *version = history(id).empty() ? nullptr : history(id).front().version;
            version && isShortNameOf(name, (*this)[version->demangled])) {
            matches.push_back(id);
            choices += "\n  " + (*this)[version->demangled];
        }
    if (matches.size() == 1)
        return matches.front();
    if (!matches.empty())
        return Failure{"several functions are named '" + name + "'. Give one of these:" + choices};
    return Failure{"there is no function named '" + name + "'." + suggestion(name, names)};
}

bool Trace::isFunctionAround(ValueId id, StepIndex step) const {
    return hasBody(versionAt(id, step)) || hasBody(versionAt(id, previous(step)));
}

} // namespace irscope
