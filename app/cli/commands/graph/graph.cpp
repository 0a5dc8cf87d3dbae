/// `irscope-cli graph`: writes a graph as data or as a picture.
#include "commands/graph/graph.h"

#include "client/query_worker.h"
#include "document/files.h"

#include <QEventLoop>
#include <QFileInfo>

#include <unistd.h>

namespace irscope::cli {

Result<Geometry> layOutWithGraphviz(Graph graph) {
    Result<Geometry> result = Geometry();
    QueryWorker worker;
    QEventLoop loop;
    worker.layOut(std::move(graph), [&](Result<Geometry> answer) {
        result = std::move(answer);
        loop.quit();
    });
    loop.exec();
    return result;
}

QJsonObject jsonOf(const Rect &box, QJsonObject object) {
    object["x"] = box.x;
    object["y"] = box.y;
    object["width"] = box.width;
    object["height"] = box.height;
    return object;
}

QJsonArray jsonOf(const std::vector<Point> &points) {
    QJsonArray array;
    for (const Point &point : points)
        array.append(QJsonArray{point.x, point.y});
    return array;
}

std::string fileOf(const Drawing &drawing, GraphFormat format) {
    return format == GraphFormat::Svg ? svgOf(drawing) : pngOf(drawing);
}

namespace {

using enum GraphFormat;

/// Returns --format, else the format that the output's extension names, else `fallback`.
GraphFormat formatOf(const GraphOptions &own, GraphFormat fallback) {
    if (own.format != Default)
        return own.format;
    const QString suffix = QFileInfo(own.output).suffix().toLower();
    return suffix == "json" ? Json : suffix == "svg" ? Svg : suffix == "png" ? Png : fallback;
}

int graph(Invocation &invocation, const GraphOptions &given) {
    GraphOptions own = given;
    own.format = formatOf(given, invocation.options.json ? Json : Dot);
    invocation.options.json = own.format == Json && own.output.isEmpty();
    if (own.format == Png && own.output.isEmpty() && isatty(STDOUT_FILENO))
        return printFailure({"a PNG cannot be shown in a terminal; give -o OUT", Failure::Kind::Usage});
    if (const std::optional<Failure> failure = invocation.record())
        return invocation.fail(*failure);
    const Result<StepIndex> base = own.diff || own.from ? invocation.base(own.from) : invocation.step();
    const Result<std::string> bytes = base ? own.write(invocation, own, *base) : base.failure();
    if (!bytes)
        return invocation.fail(bytes.failure());
    if (own.output.isEmpty())
        std::cout << *bytes;
    else if (const std::optional<Failure> failure = writeFile(own.output, *bytes))
        return invocation.fail(*failure);
    return invocation.runFailure() ? printFailure(*invocation.runFailure()) : 0;
}

} // namespace

void declareGraph(Command &command) {
    GraphOptions &own =
        command.define("graph", graph, "Write a graph as data or as a picture",
                       "  irscope-cli graph a.c --function main -o main.svg\n"
                       "  irscope-cli graph a.c --function main --step 40 --diff --format dot");
    command.addChoice("--kind", own.write,
                      {{"cfg", controlFlowGraph}, {"resources", resourceGraph}, {"memory", memoryGraph}},
                      "Which graph (default: cfg)");
    command.addChoice("--format", own.format, {{"json", Json}, {"dot", Dot}, {"svg", Svg}, {"png", Png}},
                      "Default: by the extension of OUT, else dot");
    command.addChoice("--layout", own.usesGraphviz, {{"layered", false}, {"graphviz", true}},
                      "Who lays out control flow (default: layered)");
    command.addFlag("--diff", own.diff, "Merge the graph with the one before, and mark what changed");
    command.addPath("-o,--output", own.output, "OUT", "Write it here, not to standard output");
    command.addFrom(own.from);
    command.needsFonts = [&own] { return formatOf(own, Dot) == Svg || formatOf(own, Dot) == Png; };
}

} // namespace irscope::cli
