#include "document/graphviz.h"

#include "document/side_worker.h"

#include <QEventLoop>

namespace irscope {

Result<Geometry> layOutWithGraphviz(Graph graph) {
    Result<Geometry> result = Geometry();
    SideWorker worker;
    QEventLoop loop;
    worker.layOut(std::move(graph), [&](Result<Geometry> answer) {
        result = std::move(answer);
        loop.quit();
    });
    loop.exec();
    return result;
}

} // namespace irscope
