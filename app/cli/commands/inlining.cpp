/// `irscope-cli inlining`: where a function was inlined, where it was kept and why, and when it was deleted.
#include "analysis/explain/inlining.h"

#include "command.h"
#include "output.h"
#include "workspace/last_optimised.h"

namespace irscope::cli {
namespace {

int inlining(Invocation &invocation) {
    invocation.document.tracksLocations = true;
    if (const std::optional<Failure> failure = invocation.recordFunction())
        return invocation.fail(*failure);
    const Trace &trace = invocation.trace();
    const FunctionFate fate = fateOf(trace, invocation.function(),
                                     lastOptimisedStep(trace, invocation.document.settings().pipeline,
                                                       StepIndex::Input, invocation.step()));
    QJsonArray inlined;
    for (const FunctionFate::InlinedCall &call : fate.inlinedInto)
        inlined.append(QJsonObject{{"caller", text(trace.nameAt(call.caller, call.step))},
                                   {"step", qint64{number(call.step)}},
                                   {"line", lineOrNull(call.position.line)}});
    QJsonArray kept;
    for (const FunctionFate::Caller &caller : fate.keptIn)
        kept.append(QJsonObject{{"caller", text(trace.nameAt(caller.call.global, caller.call.step))},
                                {"reason", text(caller.reason)},
                                {"calls", qint64{caller.calls}}});
    if (!invocation.options.json)
        print(factsOf(trace, invocation.function(), fate), invocation.terminal());
    return invocation.finish(
        {{"inlined_into", inlined}, {"kept_in", kept}, {"deleted", stepOrNull(fate.deleted)}});
}

} // namespace

void declareInlining(Command &command) {
    command.define("inlining", inlining, "Show where a function was inlined, where it was not, and why",
                   "  irscope-cli inlining a.c --function clamp");
}

} // namespace irscope::cli
