#include "io/installation.h"

#include <QCoreApplication>
#include <QDir>
#include <QFileInfo>

namespace irscope {

QString workerPath() {
    return qEnvironmentVariable("IRSCOPE_WORKER", QCoreApplication::applicationDirPath() + "/irscope-worker");
}

std::string ownPluginFlag() {
    const QString prefix = QFileInfo(workerPath()).canonicalPath() + "/../";
    for (const QString folder : {"lib", "lib/irscope/plugins"})
        if (const QString plugin = QDir::cleanPath(prefix + folder + "/libirscope-passes.so");
            QFileInfo::exists(plugin))
            return "-load-pass-plugin=" + plugin.toStdString();
    return {};
}

} // namespace irscope
