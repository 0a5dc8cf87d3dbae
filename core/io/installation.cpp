#include "io/installation.h"

#include <QCoreApplication>
#include <QDir>
#include <QFileInfo>
#include <QStandardPaths>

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

std::string installationFolder() {
    return QFileInfo(QFileInfo(workerPath()).canonicalPath()).path().toStdString();
}

std::string checkerPath() {
    return QDir::cleanPath(QFileInfo(workerPath()).canonicalPath() +
                           "/../lib/irscope/attach/libirscope-checker.so")
        .toStdString();
}

std::string commandLineProgram() {
    const QString own = QFileInfo(workerPath()).canonicalPath() + "/irscope-cli";
    return QFileInfo(QStandardPaths::findExecutable("irscope-cli")).canonicalFilePath() == own
               ? "irscope-cli"
               : own.toStdString();
}

} // namespace irscope
