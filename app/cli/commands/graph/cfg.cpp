/// `irscope-cli graph --kind cfg`: the control flow of one function.
#include "commands/graph/graph.h"
#include "layout/layered.h"
#include "layout/loops.h"
#include "render/cfg/block_order_picture.h"
#include "render/cfg/picture.h"
#include "render/dot.h"

namespace irscope::cli {
namespace {

/// Returns --function, else the module's only function, else the only one that the step ran on or changed.
Result<ValueId> chooseFunction(const Invocation &invocation) {
    if (invocation.function() != ValueId::None)
        return invocation.function();
    const Trace &trace = invocation.trace();
    const Step &step = trace[invocation.step()];
    std::vector<ValueId> candidates = trace.functions();
    if (invocation.options.step && candidates.size() > 1)
        candidates = step.start.functions.size() == 1 ? step.start.functions : step.changed;
    std::erase_if(candidates, [&](ValueId id) { return !trace.isFunctionAround(id, invocation.step()); });
    if (candidates.size() == 1)
        return candidates.front();
    if (trace.functions().empty())
        return Failure{invocation.document.input().name + " defines no function, so it has no control flow"};
    return Failure{"choose a function with --function, such as '" +
                       trace.nameAt(trace.functions().front(), invocation.step()) + "'",
                   Failure::Kind::Usage};
}

using cli::jsonOf;

QJsonObject jsonOf(const Comparison &comparison, const CfgDiff &cfg, const Geometry &geometry) {
    const auto id = [&](int block) { return qint64{number(cfg.blocks[block].id)}; };
    QJsonArray nodes, edges, loops, order, orderBefore, moved;
    for (int i = 0; i < std::ssize(cfg.blocks); ++i)
        nodes.append(jsonOf(geometry.nodes[i], {{"id", id(i)},
                                                {"name", text(cfg.blocks[i].name)},
                                                {"status", nameOf(cfg.blocks[i].changeKind)},
                                                {"note", text(cfg.blocks[i].note)},
                                                {"divergent", cfg.blocks[i].isDivergent}}));
    for (std::size_t i = 0; i < cfg.edges.size(); ++i) {
        const CfgEdge &edge = cfg.edges[i];
        edges.append(QJsonObject{{"from", id(edge.from)},
                                 {"to", id(edge.to)},
                                 {"label", text(edge.label)},
                                 {"status", nameOf(edge.changeKind)},
                                 {"back", geometry.edges[i].back},
                                 {"points", jsonOf(geometry.edges[i].points)}});
    }
    const std::vector<CfgLoop> cycles = findLoops(measure(cfg)).loops; // Indexed like geometry.regions.
    for (std::size_t i = 0; i < geometry.regions.size(); ++i)
        loops.append(jsonOf(geometry.regions[i].bounds, {{"header", id(cycles[i].header)},
                                                         {"depth", cycles[i].depth},
                                                         {"irreducible", cycles[i].irreducible}}));
    const BlockOrderPicture columns(comparison);
    for (const ListedBlock &block : comparison.before.blocks)
        orderBefore.append(text(block.name));
    for (std::size_t i = 0; i < comparison.after.blocks.size(); ++i) {
        order.append(text(comparison.after.blocks[i].name));
        if (columns.after().entries[i].moved)
            moved.append(order.last());
    }
    const BlockOrder &counts = columns.after().order;
    return {{"function", text(cfg.name)},
            {"nodes", nodes},
            {"edges", edges},
            {"loops", loops},
            {"order", order},
            {"order_before", orderBefore},
            {"moved", moved},
            {"fall_throughs", counts.fallThroughs},
            {"backward_jumps", counts.backwardJumps},
            {"split_loops", counts.splitLoops}};
}

} // namespace

Result<std::string> controlFlowGraph(const Invocation &invocation, const GraphOptions &own, StepIndex base) {
    const Result<ValueId> function = chooseFunction(invocation);
    if (!function)
        return function.failure();
    const Comparison comparison = compare(invocation.trace(), *function, base, invocation.step());
    const CfgDiff cfg = cfgOf(comparison, CfgSide::Merged);
    if (cfg.blocks.empty())
        return Failure{"'" + cfg.name + "' has no body after step " +
                       std::to_string(number(invocation.step()))};
    if (own.format == GraphFormat::Dot)
        return dotOf(cfg);

    const Result<Geometry> geometry =
        own.usesGraphviz ? layOutWithGraphviz(measure(cfg)) : layOut(measure(cfg));
    if (!geometry)
        return geometry.failure();
    if (own.format == GraphFormat::Json)
        return jsonText(jsonOf(comparison, cfg, *geometry), invocation.runFailure());
    return fileOf(drawingOf(cfg, *geometry, Theme::light()), own.format);
}

} // namespace irscope::cli
