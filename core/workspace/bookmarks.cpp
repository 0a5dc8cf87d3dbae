#include "workspace/bookmarks.h"

#include "analysis/runs/run_diff.h"
#include "pipeline/edit.h"
#include "workspace/last_optimised.h"
#include "workspace/selection.h"

#include <map>
#include <set>

namespace irscope {
namespace {

QString inQuotes(const std::string &name) {
    return u'“' + QString::fromStdString(name).simplified() + u'”';
}

/// A unique name for each id. Duplicate names get the suffixes " #2", " #3" and so on.
class UniqueNames {
public:
    void add(ValueId id, const std::string &name) {
        if (id == ValueId::None || byId_.contains(id))
            return;
        const int count = ++counts_[name];
        byId_[id] = count == 1 ? name : name + " #" + std::to_string(count);
    }

    [[nodiscard]] std::string of(ValueId id) const {
        const auto found = byId_.find(id);
        return found == byId_.end() ? std::string() : found->second;
    }

    [[nodiscard]] ValueId find(const std::string &name) const {
        for (const auto &[id, known] : byId_)
            if (known == name)
                return id;
        return ValueId::None;
    }

private:
    std::map<ValueId, std::string> byId_;
    std::map<std::string, int> counts_;
};

UniqueNames blocksOf(const Comparison &comparison) {
    UniqueNames blocks;
    for (const Listing *listing : {&comparison.after, &comparison.before})
        for (const ListedBlock &block : listing->blocks)
            blocks.add(block.id, block.name);
    return blocks;
}

/// Names each value as the IR does, such as "%sum" or "@table". An instruction without a name, such as a
/// store, is named by its whole text.
UniqueNames valuesOf(const Comparison &comparison) {
    UniqueNames values;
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

/// Returns the last step on the function before the point at which the pipeline node would have run.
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

/// Returns true if the pipeline has the key's pass. Retyping a pipeline reuses node ids, so names count too.
bool hasNode(const Pipeline &pipeline, const StepKey &key) {
    const PassNode *node = findNode(pipeline, key.node);
    const bool isSetUp = key.pass == "loop-simplify" || key.pass == "lcssa";
    return node && (node->name == key.pass || (isSetUp && node->inner == Level::Loop));
}

/// Returns the first step of the key's pass and unit that changed something, or else their first step.
std::optional<StepIndex> findSamePassAndUnit(const Trace &trace, const StepKey &key) {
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
    Bookmark bookmark;
    if (!trace.hasInput())
        return bookmark;
    const auto keyOf = [&](StepIndex step) {
        return step == StepIndex::Input ? StepKey() : trace.keyOf(step);
    };
    if (!selection.isWholeRun())
        bookmark.step = keyOf(selection.step());
    if (const std::optional<StepIndex> base = selection.pinnedBase())
        bookmark.base = keyOf(*base);
    bookmark.comparesRuns = selection.comparesRuns();
    bookmark.againstFunction = selection.comparesRuns() ? selection.againstFunction() : "";
    if (selection.function() != ValueId::None)
        bookmark.function = trace.nameAt(selection.function(), selection.step());
    if (selection.block() != ValueId::None)
        bookmark.block = blocksOf(*selection.comparison()).of(selection.block());
    if (selection.value() != ValueId::None)
        bookmark.value = valuesOf(*selection.comparison()).of(selection.value());
    return bookmark;
}

std::optional<StepIndex> stepOf(const Trace &trace, const StepKey &key) {
    // The steps of a log have no node either, but they do have a pass.
    if (key.node == NodeId::None && key.pass.empty())
        return StepIndex::Input;
    StepKey counted = key;
    return trace.find(counted);
}

ResolvedBookmark resolveBookmark(const Trace &trace, const Pipeline &pipeline, const Bookmark &bookmark) {
    ResolvedBookmark resolved;
    QStringList errors;
    std::optional<StepIndex> step = bookmark.step ? stepOf(trace, *bookmark.step) : std::nullopt;
    if (bookmark.step && !step) {
        const StepKey &key = *bookmark.step;
        const QString pass = inQuotes(key.pass);
        if (hasNode(pipeline, key)) {
            step = stepBefore(trace, pipeline, key.node,
                              functionNamed(trace, bookmark.function, StepIndex::Input));
            errors << (willRun(pipeline, key.node)
                           ? BookmarkNavigator::tr("%1 no longer runs here, so this is the step before it.")
                           : BookmarkNavigator::tr("%1 is unticked, so this is the step before it."))
                          .arg(pass);
        } else {
            step = findSamePassAndUnit(trace, key);
            errors << (step ? BookmarkNavigator::tr("The pipeline has changed, so this is another run of %1.")
                            : BookmarkNavigator::tr("%1 does not run any more, so this is the whole run."))
                          .arg(pass);
        }
    }
    resolved.wholeRun = !step;
    resolved.step = step ? *step
                    : bookmark.comparesRuns || bookmark.base
                        ? trace.latest()
                        : lastOptimisedStep(trace, pipeline, StepIndex::Input, trace.latest());
    if (bookmark.base) {
        resolved.pinnedBase = stepOf(trace, *bookmark.base);
        if (!resolved.pinnedBase)
            errors << BookmarkNavigator::tr("The step to compare with, %1, no longer runs.")
                          .arg(inQuotes(bookmark.base->pass));
    }
    resolved.function = functionNamed(trace, bookmark.function, resolved.step);
    if (!bookmark.function.empty() && resolved.function == ValueId::None)
        errors
            << BookmarkNavigator::tr("There is no function %1 in this run.").arg(inQuotes(bookmark.function));
    resolved.mismatch = errors.join(' ');
    return resolved;
}

Focus focusOf(const Comparison &comparison, const Bookmark &bookmark) {
    return {bookmark.block.empty() ? ValueId::None : blocksOf(comparison).find(bookmark.block),
            bookmark.value.empty() ? ValueId::None : valuesOf(comparison).find(bookmark.value)};
}

void BookmarkNavigator::seek(Bookmark bookmark) {
    start([this, bookmark = std::move(bookmark)] { return tryToNavigate(bookmark); });
}

bool BookmarkNavigator::tryToNavigate(const Bookmark &bookmark) {
    const Trace &trace = selection_.trace();
    if (document_.isBusy()) {
        const auto isReached = [&](const StepKey &key) {
            const std::optional<StepIndex> step = stepOf(trace, key);
            return step && *step <= selection_.reached();
        };
        if (document_.hasPendingOptions() || !selection_.isCurrent() || bookmark.comparesRuns ||
            !bookmark.step || !isReached(*bookmark.step) || (bookmark.base && !isReached(*bookmark.base)))
            return false;
    } else if (selection_.isBusy() && (bookmark.comparesRuns || !selection_.isCurrent())) {
        return false;
    }
    const ResolvedBookmark resolved = resolveBookmark(trace, document_.settings().pipeline, bookmark);
    if (bookmark.comparesRuns && selection_.baseline() && resolved.function != ValueId::None &&
        selection_.againstFunction() != bookmark.againstFunction) {
        selection_.setFunction(resolved.function);
        selection_.compareWithFunction(bookmark.againstFunction);
        return false; // The runs are compared again first.
    }
    if (document_.isBusy() && !resolved.mismatch.isEmpty())
        return false;
    // A trace without an input means that the run failed, which is reported elsewhere.
    if (const QString why = trace.hasInput() ? moveSelection(bookmark, resolved) : QString(); !why.isEmpty())
        emit bookmarkMismatched(why);
    emit bookmarkReached();
    return true;
}

QString BookmarkNavigator::moveSelection(const Bookmark &bookmark, const ResolvedBookmark &resolved) {
    if (resolved.wholeRun)
        selection_.showWholeRun();
    else
        selection_.goTo(resolved.step);
    selection_.pinBase(resolved.pinnedBase);
    if (resolved.function != ValueId::None || bookmark.function.empty())
        selection_.setFunction(resolved.function);
    if (bookmark.comparesRuns && selection_.baseline()) {
        const RunDiff *diff = selection_.runDiff();
        const RunDiff::FunctionDiff *entry = diff ? diff->find(resolved.function) : nullptr;
        if (!resolved.wholeRun && entry && entry->divergence && entry->divergence->step == resolved.step)
            selection_.compareAt(*entry->divergence);
        else
            selection_.compareResults();
    }
    Focus focus;
    if (!bookmark.block.empty() || !bookmark.value.empty())
        focus = focusOf(*selection_.comparison(), bookmark);
    selection_.focus(focus.block, focus.value);

    if (!resolved.mismatch.isEmpty())
        return resolved.mismatch;
    if (bookmark.comparesRuns && !selection_.baseline())
        return tr("No baseline is pinned, so there is no other run to compare with.");
    if (!bookmark.value.empty() && focus.value == ValueId::None)
        return tr("%1 is not there in this run.").arg(inQuotes(bookmark.value));
    if (!bookmark.block.empty() && focus.block == ValueId::None)
        return tr("The block %1 is not there in this run.").arg(inQuotes(bookmark.block));
    return {};
}

} // namespace irscope
