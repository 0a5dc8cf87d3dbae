/// The rows on how soon LLVM's analyses answer.
#include "document/module_at_step.h"
#include "probes.h"
#include "stage.h"

#include <QEventLoop>

namespace irscope::workbench {
namespace {

void ask(ModuleAtStep &module, const FunctionLocals &locals, LocalIndex value) {
    QEventLoop loop;
    module.ask(locals, value, LocalIndex::None, [&](const Result<Explanation> &answer) {
        if (!answer)
            qFatal("%s", answer.failure().message.c_str());
        loop.quit();
    });
    loop.exec();
}

} // namespace

void measureExplaining(const QString &inputs) {
    const QString file = inputs + "/stb_image.ll";
    Stage stage;
    stage.record(file);
    const Trace &trace = stage.window.selection.trace();
    for (const int percent : {10, 50, 100}) {
        const StepIndex step{number(trace.latest()) * percent / 100};
        const FunctionLocals locals(trace, *trace.findFunction("stbi__load_main", step), step);
        std::vector<double> ratios;
        std::vector<double> later;
        for (int turn = 0; turn < 5; ++turn) {
            Stage peer;
            const double running = millisecondsOf([&] {
                peer.open(file);
                peer.await([&] { return peer.window.selection.reached() >= step; });
            });
            peer.settle();
            std::optional<ModuleAtStep> module;
            ratios.push_back(millisecondsOf([&] {
                                 ask(module.emplace(stage.window.document, step), locals, LocalIndex{0});
                             }) /
                             running);
            for (std::uint32_t i = turn; i < locals.count(); i += locals.count() / 40 + 1)
                later.push_back(millisecondsOf([&] { ask(*module, locals, LocalIndex{i}); }));
        }
        const QString where = QStringLiteral(" at %1% of the steps").arg(percent);
        report("First answer against running" + where, median(ratios), "x", 1);
        report("Later answers" + where, median(later), "ms", 50,
               QStringLiteral("median of %1; the longest took %2 ms; %3 values")
                   .arg(later.size())
                   .arg(qRound(std::ranges::max(later)))
                   .arg(locals.count()));
    }
}

} // namespace irscope::workbench
