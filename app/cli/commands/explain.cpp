/// `irscope-cli explain`: what LLVM's analyses say about a value after a step.
#include "analysis/explain/origin_facts.h"
#include "base/text.h"
#include "command.h"
#include "document/module_at_step.h"
#include "output.h"
#include "syntax/machine_text.h"
#include "workspace/last_optimised.h"

#include <QEventLoop>

namespace irscope::cli {
namespace {

struct ExplainOptions {
    std::string value;
    std::optional<std::string> with;
};

QJsonValue resolved(const std::string &text, const FunctionLocals &locals) {
    return textOrNull(textOf(locals.resolve(text)));
}

/// JSON's numbers are signed, so a count that does not fit one stays text.
QJsonValue countOf(const std::string &count, const FunctionLocals &locals) {
    bool isNumber = false;
    const qint64 value = text(count).toLongLong(&isNumber);
    return isNumber ? value : resolved(count, locals);
}

QJsonValue jsonOf(const Explanation::Loop &loop, const FunctionLocals &locals) {
    if (loop.header == LocalIndex::None)
        return {};
    QJsonArray dependences;
    for (const Explanation::Dependence &dependence : loop.dependences)
        dependences.append(QJsonObject{{"kind", text(dependence.kind)},
                                       {"source", text(locals.lineOf(dependence.source).text)},
                                       {"destination", text(locals.lineOf(dependence.destination).text)}});
    return QJsonObject{{"header", text(locals.lineOf(loop.header).text.substr(1))},
                       {"depth", qint64{loop.depth}},
                       {"trip_count", countOf(loop.tripCount, locals)},
                       {"max_trip_count", countOf(loop.maxTripCount, locals)},
                       {"backedge_taken_count", countOf(loop.backedgeTakenCount, locals)},
                       {"memory_obstacle", textOrNull(loop.memoryObstacle)},
                       {"runtime_checks", qint64{loop.runtimeChecks}},
                       {"dependences", dependences}};
}

QJsonValue jsonOf(const Explanation::Inlining &call, const FunctionLocals &locals) {
    const Result<ValueId> callee = locals.trace.findFunction(call.callee, locals.step);
    if (call.callee.empty() || !callee)
        return {};
    const FunctionLocals inCallee(locals.trace, *callee, locals.step);
    QJsonArray instructions;
    for (const auto &[instruction, cost] : call.instructions)
        instructions.append(QJsonObject{{"text", text(inCallee.lineOf(instruction).text)}, {"cost", cost}});
    const auto figure = [&](int value) { return call.reason.empty() ? QJsonValue(value) : QJsonValue(); };
    return QJsonObject{{"callee", text(call.callee)},
                       {"cost", call.cost},
                       {"threshold", call.threshold},
                       {"instructions", instructions},
                       {"decision", QJsonObject{{"inlines", call.inlines},
                                                {"reason", textOrNull(call.reason)},
                                                {"cost", figure(call.decidingCost)},
                                                {"threshold", figure(call.decidingThreshold)}}}};
}

QJsonObject jsonOf(const Explanation &answer, const FunctionLocals &locals) {
    std::vector<std::string> clobbers;
    QJsonArray listed;
    for (const LocalIndex clobber : answer.clobber.clobbers)
        listed.append(text(clobbers.emplace_back(locals.lineOf(clobber).text)));
    const std::string definition = textOf(locals.resolve(answer.clobber.definition));
    const bool isMerged = definition.find("MemoryPhi") != std::string::npos && !clobbers.empty();
    const auto unlessEmpty = [](const std::string &sign, const QJsonObject &object) {
        return sign.empty() ? QJsonValue() : object;
    };
    return {{"known_bits", unlessEmpty(answer.knownZero,
                                       {{"zero", text(answer.knownZero)}, {"one", text(answer.knownOne)}})},
            {"range", textOrNull(answer.range)},
            {"scev", resolved(answer.scev, locals)},
            {"scev_ranges", unlessEmpty(answer.scev, {{"unsigned", text(answer.unsignedRange)},
                                                      {"signed", text(answer.signedRange)}})},
            {"loop", jsonOf(answer.loop, locals)},
            {"clobber", textOrNull(isMerged           ? definition + " ; " + join(clobbers, " ; ")
                                   : clobbers.empty() ? definition
                                                      : clobbers.front())},
            {"memory_ssa", unlessEmpty(definition, {{"access", text(answer.clobber.access)},
                                                    {"definition", text(definition)},
                                                    {"clobbers", listed}})},
            {"alias", textOrNull(answer.alias)},
            {"inline", jsonOf(answer.inlining, locals)},
            {"uniform", answer.uniformity == Explanation::Uniformity::NotApplicable
                            ? QJsonValue()
                            : answer.uniformity == Explanation::Uniformity::Uniform}};
}

/// Prints the facts, or adds them to the JSON result.
int finish(const Invocation &invocation, QJsonObject result, const Facts &facts) {
    QJsonArray listed;
    for (const Fact &fact : facts) {
        QJsonArray lines;
        for (const Spans &line : fact.lines)
            lines.append(text(textOf(line)));
        listed.append(QJsonObject{{"label", text(fact.label)}, {"lines", lines}});
    }
    result["facts"] = listed;
    if (!invocation.options.json)
        print(facts, invocation.terminal());
    return invocation.finish(result);
}

int explainRegister(const Invocation &invocation, const ExplainOptions &own, StepIndex step) {
    const Trace &trace = invocation.trace();
    const std::string name = own.value.starts_with('%') ? own.value : '%' + own.value;
    for (const Line &line : listGlobal(trace, invocation.function(), step).lines)
        for (const RegisterOperand &operand : registersIn(line.text))
            if (operand.name == name && !own.with)
                return finish(invocation,
                              jsonOf(Explanation(), FunctionLocals(trace, invocation.function(), step)),
                              originFactsOf(trace, invocation.function(), operand.id, step));
    return invocation.fail({trace.nameAt(invocation.function(), step) + " is machine IR after step " +
                            std::to_string(number(step)) +
                            ", so give one of its virtual registers, and no --with"});
}

int explain(Invocation &invocation, const ExplainOptions &own) {
    Document &document = invocation.document;
    document.tracksLocations = true;
    if (const std::optional<Failure> failure = invocation.recordFunction())
        return invocation.fail(*failure);
    if (const std::optional<Failure> failure = invocation.runFailure())
        return invocation.fail(*failure);
    const Trace &trace = invocation.trace();
    const ValueId function = invocation.function();
    const Pipeline &pipeline = document.settings().pipeline;
    const StepIndex step = invocation.options.step
                               ? invocation.step()
                               : lastOptimisedStep(trace, pipeline, StepIndex::Input, invocation.step());
    const Version *version = trace.versionAt(function, step);
    if (version && version->language == Language::Machine)
        return explainRegister(invocation, own, step);
    if (const QString why = document.whyNot(Capability::Export); !why.isEmpty())
        return invocation.failForInput(why.toStdString());
    const FunctionLocals locals(trace, function, step);
    if (locals.count() == 0)
        return invocation.failForInput(trace.nameAt(function, step) + " has no body in LLVM IR after step " +
                                       std::to_string(number(step)) + ", and LLVM's analyses need one");
    const Result<LocalIndex> value = locals.find(own.value);
    const Result<LocalIndex> other = own.with ? locals.find(*own.with) : LocalIndex::None;
    if (!value || !other)
        return invocation.fail(prefixed((value ? other : value).failure(), document.input().name));

    QEventLoop loop;
    Result<Explanation> answer = Failure{};
    ModuleAtStep module(document, stepToAskAt(trace, pipeline, function, step));
    module.ask(locals, *value, *other, [&](Result<Explanation> given) {
        answer = std::move(given);
        loop.quit();
    });
    loop.exec();
    if (!answer)
        return invocation.fail(answer.failure());
    if (own.with && answer->alias.empty())
        return invocation.fail({"--with needs two loads, stores or pointers", Failure::Kind::Usage});
    SourceMap sources(trace);
    const Span line = locals.lineOf(*value);
    const ValueId header = locals.lineOf(answer->loop.header).target.value;
    Facts facts = {{"After step " + std::to_string(number(step)) + ", computed afresh", {{line}}}};
    for (const Facts &more : {factsOf(*answer, locals, *other, sources),
                              remarkFactsOf(trace, *version, std::array{line.target.value, header},
                                            header != ValueId::None, step, sources),
                              originFactsOf(trace, function, line.target.value, step)})
        facts.insert(facts.end(), more.begin(), more.end());
    return finish(invocation, jsonOf(*answer, locals), facts);
}

} // namespace

void declareExplain(Command &command) {
    ExplainOptions &own = command.define(
        "explain", explain, "Ask LLVM's analyses about a value, a load, a loop or a call after a step",
        "  irscope-cli explain a.c --function main --value add --step 40\n"
        "  irscope-cli explain a.c --function main --value for.body:2 --with for.body:5");
    command.addText("--value", own.value, "V",
                    "A value or block by its name, or an instruction as BLOCK:INDEX from 0",
                    Command::Required);
    command.addText("--with", own.with, "W", "Another access or pointer, to see whether the two alias");
}

} // namespace irscope::cli
