#include "io/installation.h"

#include <QCoreApplication>
#include <QDir>
#include <QFileInfo>

namespace irscope {
namespace {

QString belowPrefix(const QString &path) {
    return QDir::cleanPath(QFileInfo(workerPath()).canonicalPath() + "/../" + path);
}

} // namespace

QString workerPath() {
    return qEnvironmentVariable("IRSCOPE_WORKER", QCoreApplication::applicationDirPath() + "/irscope-worker");
}

std::string ownPluginFlag() {
    for (const QString folder : {"lib", "lib/irscope/plugins"})
        if (const QString plugin = belowPrefix(folder + "/libirscope-passes.so"); QFileInfo::exists(plugin))
            return "-load-pass-plugin=" + plugin.toStdString();
    return {};
}

} // namespace irscope
