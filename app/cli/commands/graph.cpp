#include "commands/graph.h"

#include "client/query_worker.h"
#include "document/files.h"

#include <QEventLoop>
#include <QJsonDocument>

#include <iostream>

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

std::string fileOf(const Invocation &invocation, QJsonObject json) {
    const std::optional<Failure> &runFailure = invocation.runFailure();
    json["error"] = runFailure ? QJsonValue(QString::fromStdString(runFailure->message)) : QJsonValue();
    return QJsonDocument(json).toJson().toStdString();
}

std::string fileOf(const Invocation &invocation, const Drawing &drawing) {
    return invocation.options.format == "svg" ? svgOf(drawing) : pngOf(drawing);
}

int graph(Invocation &invocation) {
    const Options &options = invocation.options;
    if (const std::optional<Failure> failure = invocation.record())
        return invocation.fail(*failure);
    const Result<StepIndex> base = options.diff || options.from ? invocation.base() : invocation.step();
    const auto write = options.kind == "resources" ? resourceGraph
                       : options.kind == "memory"  ? memoryGraph
                                                   : controlFlowGraph;
    const Result<std::string> bytes = base ? write(invocation, *base) : base.failure();
    if (!bytes)
        return invocation.fail(bytes.failure());
    if (options.output.empty())
        std::cout << *bytes;
    else if (const std::optional<Failure> failure = writeFile(QString::fromStdString(options.output), *bytes))
        return invocation.fail(*failure);
    return invocation.runFailure() ? printFailure(*invocation.runFailure()) : 0;
}

} // namespace irscope::cli
