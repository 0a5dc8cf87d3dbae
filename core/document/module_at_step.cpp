#include "document/module_at_step.h"

#include "pipeline/edit.h"
#include "pipeline/text.h"

#include <QRegularExpression>

namespace irscope {
namespace {

/// Returns the settings with those of the compiler's -mllvm options that affect an analysis.
Settings withCompilersOptions(const Document &document) {
    static const QRegularExpression analysis(
        "^(?:-mllvm=|-Cllvm-args=|llvm-args=)?(--?(?:inline|scalar-evolution|scev|memssa|basic-aa|"
        "enable-tbaa|enable-scoped-noalias|max-dependences|force-vector|runtime-memory-check|"
        "hot-callsite)[^ ]*)$");
    Settings settings = document.settings();
    const std::vector<std::string> &command = document.host().command;
    for (std::size_t i = 1; i < command.size(); ++i)
        if (const QRegularExpressionMatch match = analysis.match(QString::fromStdString(command[i]));
            match.hasMatch() && (match.capturedStart(1) > 0 || command[i - 1] == "-mllvm") &&
            std::ranges::count(settings.llvmOptions, match.captured(1).toStdString()) == 0)
            settings.llvmOptions.push_back(match.captured(1).toStdString());
    return settings;
}

} // namespace

ModuleAtStep::ModuleAtStep(const Document &document, StepIndex step)
    : step(step),
      setUp_{withCompilersOptions(document), document.input().confined, document.limits.memoryBytes()},
      level_(optimisationLevel(document.settings().pipeline.source)), worker_(document.limits.seconds),
      export_(document.exportAt(step, ExportFormat::ShownBitcode)) {
    worker_.start(); // It loads LLVM while the other worker runs the passes.
    QObject::connect(export_.get(), &Run::finished, &worker_, [this] { askNext(); }, Qt::QueuedConnection);
}

void ModuleAtStep::ask(const FunctionLocals &locals, LocalIndex value, LocalIndex other,
                       std::function<void(Result<Explanation>)> answer) {
    waiting_.emplace(
        Question{locals.trace.nameAt(locals.function, locals.step), locals.count(), value, other, level_},
        std::move(answer));
    QTimer::singleShot(0, &worker_, [this] { askNext(); });
}

void ModuleAtStep::askNext() {
    if (!waiting_ || isAsking_ || (export_ && export_->isRunning()))
        return;
    auto [question, answer] = *std::exchange(waiting_, std::nullopt);
    if (export_ && export_->failure())
        return answer(*export_->failure());
    if (const std::unique_ptr<Run> done = std::move(export_)) {
        setUp_.module = done->exported();
        worker_.setUp(std::move(setUp_));
    }
    isAsking_ = true;
    worker_.explain(std::move(question), [this, answer = std::move(answer)](Result<Explanation> explanation) {
        isAsking_ = false;
        if (waiting_)
            askNext();
        else
            answer(std::move(explanation));
    });
}

StepIndex stepToAskAt(const Trace &trace, const Pipeline &pipeline, ValueId function, StepIndex step) {
    const auto generatesCode = [&] {
        const PassNode *node = findNode(pipeline, trace[step].start.node);
        return node && node->stage >= Stage::Generate;
    };
    while (generatesCode() && std::ranges::count(trace[step].changed, function) == 0)
        step = previous(step);
    return step;
}

} // namespace irscope
