/// `irscope-cli cost`: the bytes, stack, spills and registers of each function, and the cycles of its loops.
#include "analysis/explain/cost_totals.h"
#include "analysis/explain/origin_facts.h"
#include "command.h"
#include "document/measuring.h"
#include "output.h"

namespace irscope::cli {
namespace {

QJsonValue jsonOf(std::optional<double> amount) {
    return amount && *amount >= 0 ? QJsonValue(*amount) : QJsonValue();
}

QJsonObject jsonOf(const FunctionCost &function) {
    QJsonArray loops;
    for (const LoopCost &loop : function.loops)
        loops.append(QJsonObject{{"header", text(loop.header)},
                                 {"block", textOrNull(loop.block)},
                                 {"line", lineOrNull(loop.line)},
                                 {"instructions", qint64{loop.instructions}},
                                 {"cycles", jsonOf(loop.cycles)},
                                 {"bottleneck", text(loop.bottleneck)},
                                 {"source_iterations", qint64{loop.sourceIterations}},
                                 {"remainder", loop.isRemainder}});
    return {{"name", text(function.name)},
            {"bytes", numberOrNull(function.bytes)},
            {"stack_bytes", numberOrNull(function.stackBytes)},
            {"dynamic_stack", function.hasDynamicStack},
            {"spills", numberOrNull(function.spills)},
            {"reloads", numberOrNull(function.reloads)},
            {"registers", numberOrNull(function.registers)},
            {"vector_registers", numberOrNull(function.vectorRegisters)},
            {"scalar_registers", numberOrNull(function.scalarRegisters)},
            {"occupancy", numberOrNull(function.occupancy)},
            {"processor", text(function.processor)},
            {"cycles", jsonOf(cyclesOf(function))},
            {"loops", loops}};
}

void print(const Costs &costs, const Terminal &terminal) {
    std::cout << terminal(Style::Faint, "   bytes   stack  spills reloads    regs  function") << '\n';
    for (const FunctionCost &function : costs.functions) {
        for (const std::int64_t figure :
             {function.bytes, function.stackBytes, function.spills, function.reloads, function.registers})
            std::cout << std::setw(8) << (figure < 0 ? "-" : std::to_string(figure));
        std::cout << "  " << terminal(Style::Bold, function.name)
                  << (function.hasDynamicStack ? ", more stack at run time" : "")
                  << (function.occupancy < 0 ? "" : ", occupancy " + std::to_string(function.occupancy))
                  << '\n';
        for (const LoopCost &loop : function.loops)
            std::cout << "          loop " << printable(loop.header)
                      << (loop.line == 0 ? "" : ", line " + std::to_string(loop.line)) << ": "
                      << printable(describe(loop)) << '\n';
    }
    for (const FunctionCost &function : costs.functions)
        if (!function.loops.empty() && !function.processor.empty()) {
            std::cout << terminal(Style::Faint,
                                  "Cycles are llvm-mca's estimates for " + function.processor + '.')
                      << '\n';
            break;
        }
}

int cost(Invocation &invocation) {
    const Options &options = invocation.options;
    Document &document = invocation.document;
    document.tracksLocations = true;
    // Only a trace knows a function's short names, and what was spilled.
    if (const std::optional<Failure> failure =
            options.function ? invocation.record() : invocation.openForExport())
        return invocation.fail(*failure);
    const Trace &trace = invocation.trace();
    const MeasureRequest wanted{
        .function = options.function ? trace.nameAt(invocation.function(), invocation.step()) : ""};
    const RunRecipe recipe(document.request(), document.limits);
    const Result<Costs> costs = resultOf(measureAfter(recipe, options.stepOrLast(), wanted));
    if (!costs)
        return invocation.fail(prefixed(costs.failure(), document.input().name));
    if (options.function && costs->functions.empty())
        return invocation.failForInput("no code is generated for " + wanted.function +
                                       ". `irscope-cli inlining` says what became of it");
    if (!costs->whyNoBytes.empty())
        warn("the bytes are not known: " + costs->whyNoBytes);
    QJsonArray functions;
    for (const FunctionCost &function : costs->functions)
        functions.append(jsonOf(function));
    if (!options.json) {
        print(*costs, invocation.terminal());
        print(spillFactsOf(trace, invocation.function()), invocation.terminal());
    }
    return invocation.finish({{"functions", functions},
                              {"bytes", jsonOf(totalOf(*costs, Metric::Bytes))},
                              {"cycles", jsonOf(totalOf(*costs, Metric::Cycles))}});
}

} // namespace

void declareCost(Command &command) {
    command.define("cost", cost,
                   "Measure the generated code: bytes, stack, spills, registers and estimated cycles",
                   "  irscope-cli cost a.c --cpu znver3\n"
                   "  irscope-cli cost a.c --step 40 --function main\n"
                   "  irscope-cli cost kernels.cl --target amdgcn-amd-amdhsa --cpu gfx90a");
}

} // namespace irscope::cli
