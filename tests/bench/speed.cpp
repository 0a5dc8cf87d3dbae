/// bench_speed FOLDER NAME...: measures the real window, and the runs behind it, against their targets.
#include "probes.h"
#include "support/programs.h"

#include <QApplication>
#include <QSettings>

int main(int argc, char **argv) {
    using namespace irscope;
    const QApplication application(argc, argv);
    QApplication::setOrganizationName("irscope-bench");
    QSettings::setPath(QSettings::NativeFormat, QSettings::UserScope, test::scratch("settings"));
    qputenv("IRSCOPE_WORKER", test::built("bin/irscope-worker").toLocal8Bit());
    workbench::markWorkers();
    const QMap<QString, void (*)(const QString &)> all = {{"recording", workbench::measureRecording},
                                                          {"scaling", workbench::measureScaling},
                                                          {"toggling", workbench::measureToggling},
                                                          {"typing", workbench::measureTyping},
                                                          {"explaining", workbench::measureExplaining},
                                                          {"sqlite", workbench::measureSqlite},
                                                          {"html", workbench::measureHtml}};
    const QStringList arguments = QApplication::arguments();
    if (arguments.size() != 3 || !all.contains(arguments[2]))
        qFatal("usage: bench_speed FOLDER %s", qPrintable(all.keys().join('|')));
    all[arguments[2]](arguments[1]);
    return workbench::anyTargetMissed();
}
