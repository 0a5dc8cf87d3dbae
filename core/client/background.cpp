#include "client/background.h"

#include "io/paths.h"

#include <QFileInfo>

namespace irscope {
namespace {

QThreadPool *enlarged(QThreadPool *pool) {
    constexpr int maxThreads = 64;
    pool->setMaxThreadCount(maxThreads);
    return pool;
}

} // namespace

QThreadPool *backgroundPool() {
    return enlarged(QThreadPool::globalInstance());
}

QThreadPool *poolForReading(const QString &path) {
    static QThreadPool *const pipes = enlarged(new QThreadPool); // Its destructor would wait.
    return QFileInfo(pathForQt(path)).isFile() ? backgroundPool() : pipes;
}

} // namespace irscope
