#include "debugging/bisect/step_facts.h"

#include "pipeline/edit.h"
#include "pipeline/stages.h"

#include <QDir>
#include <QFileInfo>

namespace irscope {

StageIndex::StageIndex(const Pipeline &pipeline, const Trace &trace)
    : trace_(trace), first_(sourceStage(pipeline)) {
    forEachNode(pipeline.passes, [this](const PassNode &node) { stages_[node.id] = node.stage; });
}

Stage StageIndex::operator[](StepIndex step) const {
    for (; step != StepIndex::Input; step = previous(step))
        if (const auto found = stages_.find(trace_[step].start.node); found != stages_.end())
            return found->second;
    return first_;
}

std::string describeStep(const Trace &trace, StepIndex step) {
    if (step == StepIndex::Input)
        return "the input";
    const StepStart &start = trace[step].start;
    return "step " + std::to_string(number(step)) + " (" + trace[start.pass] + " on " +
           describeUnit(start, trace) + ')';
}

QString inputFolderOf(const Document &document) {
    const Input &input = document.input();
    if (!input.path.empty())
        return QFileInfo(QString::fromStdString(input.path)).path();
    const QString directory = QString::fromStdString(document.settings().directory);
    return !input.confined && QFileInfo(directory).isDir() ? directory : QDir::currentPath();
}

Task<std::unique_ptr<Run>> exportedAt(const Document &document, StepIndex step, ExportFormat format,
                                      std::string kernel) {
    std::unique_ptr<Run> run = document.exportAt(step, format, kernel);
    if (run->isRunning())
        co_await SignalAwaiter(run.get(), &Run::finished);
    co_return run;
}

} // namespace irscope
