#include "workspace/bookmarks.h"

#include "analysis/runs/run_diff.h"
#include "pipeline/edit.h"
#include "workspace/selection.h"

#include <algorithm>
#include <map>
#include <set>

namespace irscope {
namespace {

QString inQuotes(const std::string &name) {
    return u'“' + QString::fromStdString(name).simplified() + u'”';
}

/// A spelling for each id. Ids that would share one are told apart by " #2", " #3" and so on.
class Spellings {
public:
    void add(ValueId id, const std::string &spelling) {
        if (id == ValueId::None || byId_.contains(id))
            return;
        const int count = ++counts_[spelling];
        byId_[id] = count == 1 ? spelling : spelling + " #" + std::to_string(count);
    }

    [[nodiscard]] std::string of(ValueId id) const {
        const auto found = byId_.find(id);
        return found == byId_.end() ? std::string() : found->second;
    }

    [[nodiscard]] ValueId find(const std::string &spelling) const {
        for (const auto &[id, known] : byId_)
            if (known == spelling)
                return id;
        return ValueId::None;
    }

private:
    std::map<ValueId, std::string> byId_;
    std::map<std::string, int> counts_;
};

Spellings blocksOf(const Comparison &comparison) {
    Spellings blocks;
    for (const Listing *listing : {&comparison.after, &comparison.before})
        for (const ListedBlock &block : listing->blocks)
            blocks.add(block.id, block.name);
    return blocks;
}

/// A value is spelt as the code names it, such as "%sum" or "@table". A line that nothing names, such as a
/// store, is spelt out.
Spellings valuesOf(const Comparison &comparison) {
    Spellings values;
    for (const Listing *listing : {&comparison.after, &comparison.before}) {
        for (const Line &line : listing->lines)
            for (const Reference &reference : line.references)
                if (reference.kind != Placeholder::Kind::Annotation)
                    values.add(ValueId{reference.id}, line.text.substr(reference.begin, reference.length));
        for (const Line &line : listing->lines)
            values.add(line.value, flattened(line.text));
    }
    return values;
}

StepKey keyOf(const Trace &trace, StepIndex step) {
    return step == StepIndex::Input ? StepKey{} : trace.keyOf(step);
}

/// The last step on the function before the point at which a node of the tree would have run.
StepIndex stepBefore(const Trace &trace, const Pipeline &pipeline, NodeId node, ValueId function) {
    std::set<NodeId> later;
    forEachNode(pipeline.passes, [&](const PassNode &each) {
        if (each.id == node || !later.empty())
            later.insert(each.id);
    });
    StepIndex last = StepIndex::Input;
    for (StepIndex index{1}; index <= trace.latest(); index = next(index)) {
        if (!concerns(trace[index], function))
            continue;
        if (later.contains(trace[index].start.node))
            break;
        last = index;
    }
    return last;
}

/// Node ids start again when a pipeline is typed anew, so an id alone proves nothing.
bool hasNode(const Pipeline &pipeline, const StepKey &key) {
    const PassNode *node = findNode(pipeline, key.node);
    const bool isSetUp = key.pass == "loop-simplify" || key.pass == "lcssa";
    return node && (node->name == key.pass || (isSetUp && node->inner == Level::Loop));
}

/// The first step of that pass on that unit that changed something, or else the first.
std::optional<StepIndex> namesake(const Trace &trace, const StepKey &key) {
    std::optional<StepIndex> first;
    for (StepIndex index{1}; index <= trace.latest(); index = next(index)) {
        const Step &step = trace[index];
        if (trace[step.start.pass] != key.pass || trace[step.start.unit] != key.unit)
            continue;
        if (step.status() == StepStatus::Changed)
            return index;
        first = first.value_or(index);
    }
    return first;
}

ValueId functionNamed(const Trace &trace, const std::string &name, StepIndex step) {
    if (name.empty())
        return ValueId::None;
    const Result<ValueId> found = trace.findFunction(name, step);
    return found ? *found : ValueId::None;
}

} // namespace

Bookmark bookmarkOf(Selection &selection) {
    const Trace &trace = selection.trace();
    Bookmark place;
    if (!trace.hasInput())
        return place;
    if (!selection.isWholeRun())
        place.step = keyOf(trace, selection.step());
    if (const std::optional<StepIndex> base = selection.pinnedBase())
        place.base = keyOf(trace, *base);
    place.comparesRuns = selection.comparesRuns();
    if (selection.function() != ValueId::None)
        place.function = trace.nameAt(selection.function(), selection.step());
    if (selection.block() != ValueId::None)
        place.block = blocksOf(*selection.comparison()).of(selection.block());
    if (selection.value() != ValueId::None)
        place.value = valuesOf(*selection.comparison()).of(selection.value());
    return place;
}

std::optional<StepIndex> stepOf(const Trace &trace, const StepKey &key) {
    // The steps of a log have no node either, but they do have a pass.
    if (key.node == NodeId::None && key.pass.empty())
        return StepIndex::Input;
    StepKey counted = key;
    return trace.find(counted);
}

ResolvedBookmark resolveBookmark(const Trace &trace, const Pipeline &pipeline, const Bookmark &place) {
    ResolvedBookmark located;
    QStringList missed;
    std::optional<StepIndex> step = place.step ? stepOf(trace, *place.step) : std::nullopt;
    if (place.step && !step) {
        const StepKey &key = *place.step;
        const QString pass = inQuotes(key.pass);
        if (hasNode(pipeline, key)) {
            step =
                stepBefore(trace, pipeline, key.node, functionNamed(trace, place.function, StepIndex::Input));
            missed << (willRun(pipeline, key.node)
                           ? BookmarkNavigator::tr("%1 no longer runs here, so this is the step before it.")
                           : BookmarkNavigator::tr("%1 is unticked, so this is the step before it."))
                          .arg(pass);
        } else {
            step = namesake(trace, key);
            missed << (step ? BookmarkNavigator::tr("The pipeline has changed, so this is another run of %1.")
                            : BookmarkNavigator::tr("%1 does not run any more, so this is the whole run."))
                          .arg(pass);
        }
    }
    located.wholeRun = !step;
    located.step = step.value_or(trace.latest());
    if (place.base) {
        located.pinnedBase = stepOf(trace, *place.base);
        if (!located.pinnedBase)
            missed << BookmarkNavigator::tr("The step to compare with, %1, no longer runs.")
                          .arg(inQuotes(place.base->pass));
    }
    located.function = functionNamed(trace, place.function, located.step);
    if (!place.function.empty() && located.function == ValueId::None)
        missed << BookmarkNavigator::tr("There is no function %1 in this run.").arg(inQuotes(place.function));
    located.mismatch = missed.join(' ');
    return located;
}

Focus focusOf(const Comparison &comparison, const Bookmark &place) {
    return {place.block.empty() ? ValueId::None : blocksOf(comparison).find(place.block),
            place.value.empty() ? ValueId::None : valuesOf(comparison).find(place.value)};
}

BookmarkNavigator::BookmarkNavigator(Document &document, Selection &selection)
    : document_(document), selection_(selection) {
    connect(&document, &Document::opened, this, &BookmarkNavigator::cancel);
    // The selection was connected first, so it has followed the run by the time these arrive.
    connect(&document, &Document::progressed, this, &BookmarkNavigator::attempt);
    connect(&document, &Document::finished, this, &BookmarkNavigator::attempt);
    for (const auto signal : {&Selection::traceReplaced, &Selection::baselineChanged})
        connect(&selection, signal, this, &BookmarkNavigator::attempt, Qt::QueuedConnection);
}

void BookmarkNavigator::seek(Bookmark place) {
    sought_ = std::move(place);
    attempt();
}

void BookmarkNavigator::attempt() {
    if (!sought_ || !document_.run() || (document_.hasPendingOptions() && document_.isBusy()))
        return;
    const Trace &trace = selection_.trace();
    if (document_.isBusy()) {
        const auto isReached = [&](const StepKey &key) {
            const std::optional<StepIndex> step = stepOf(trace, key);
            return step && *step <= selection_.reached();
        };
        if (!selection_.isCurrent() || sought_->comparesRuns || !sought_->step ||
            !isReached(*sought_->step) || (sought_->base && !isReached(*sought_->base)))
            return;
    } else {
        if (selection_.isBusy() && (sought_->comparesRuns || !selection_.isCurrent()))
            return;
        if (selection_.isCurrent() ? selection_.reached() != document_.run()->reached()
                                   : !document_.run()->failure() && !document_.run()->wasCancelled())
            return; // The run has ended, but the document has yet to say so.
    }
    const ResolvedBookmark located = resolveBookmark(trace, document_.settings().pipeline, *sought_);
    if (document_.isBusy() && !located.mismatch.isEmpty())
        return;
    const Bookmark place = *std::exchange(sought_, std::nullopt);
    // With no input on show the run has failed, and says so itself.
    if (const QString why = trace.hasInput() ? go(place, located) : QString(); !why.isEmpty())
        emit bookmarkMismatched(why);
    emit bookmarkReached();
}

QString BookmarkNavigator::go(const Bookmark &place, const ResolvedBookmark &located) {
    if (located.wholeRun)
        selection_.showWholeRun();
    else
        selection_.goTo(located.step);
    selection_.pinBase(located.pinnedBase);
    if (located.function != ValueId::None || place.function.empty())
        selection_.setFunction(located.function);
    if (place.comparesRuns && selection_.baseline()) {
        const RunDiff *diff = selection_.runDiff();
        const RunDiff::FunctionDiff *part = diff ? diff->find(located.function) : nullptr;
        if (!located.wholeRun && part && part->divergence && part->divergence->step == located.step)
            selection_.compareAt(*part->divergence);
        else
            selection_.compareResults();
    }
    Focus focus;
    if (!place.block.empty() || !place.value.empty())
        focus = focusOf(*selection_.comparison(), place);
    selection_.focus(focus.block, focus.value);

    if (!located.mismatch.isEmpty())
        return located.mismatch;
    if (place.comparesRuns && !selection_.baseline())
        return tr("No baseline is pinned, so there is no other run to compare with.");
    if (!place.value.empty() && focus.value == ValueId::None)
        return tr("%1 is not there in this run.").arg(inQuotes(place.value));
    if (!place.block.empty() && focus.block == ValueId::None)
        return tr("The block %1 is not there in this run.").arg(inQuotes(place.block));
    return {};
}

} // namespace irscope
