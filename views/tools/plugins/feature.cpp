/// The menu entries for pass plugins and for LLVM's own options.
#include "views/shell/workbench.h"
#include "views/tools/plugins/step_checker.h"
#include "views/widgets/question.h"
#include "views/widgets/widgets.h"

#include <QFileDialog>
#include <QMenu>

namespace irscope {
namespace {

QString nameOf(const std::string &plugin) {
    return QFileInfo(QString::fromStdString(plugin)).fileName();
}

void askForPlugin(Workbench &workbench) {
    const std::vector<std::string> &loaded = workbench.document.settings().plugins;
    const std::string &near = loaded.empty() ? workbench.document.input().path : loaded.back();
    auto *dialog = deletedOnClose(new QFileDialog(&workbench.frame(), QObject::tr("Load a pass plugin"),
                                                  QFileInfo(QString::fromStdString(near)).path()));
    dialog->setFileMode(QFileDialog::ExistingFile);
    dialog->setNameFilters({QObject::tr("Shared libraries (*.so *.so.*)"), QObject::tr("All files (*)")});
    QObject::connect(dialog, &QFileDialog::fileSelected, dialog, [&workbench](const QString &file) {
        const std::string path = QFileInfo(file).absoluteFilePath().toStdString();
        workbench.document.edit(QObject::tr("Load %1").arg(nameOf(path)), [&](Settings &settings) {
            if (std::ranges::count(settings.plugins, path) == 0)
                settings.plugins.push_back(path);
        });
    });
    dialog->open();
}

void copyExample(Workbench &workbench, const QDir &folder) {
    if (folder.exists() && !folder.isEmpty())
        return workbench.showError(
            QObject::tr("%1 is not empty, so nothing was copied. Name a new folder.").arg(folder.path()));
    for (const QFileInfo &file : QDir(":/plugin").entryInfoList(QDir::Files)) {
        const QString copy = folder.filePath(file.fileName());
        // A copy of a resource is read-only.
        if (!folder.mkpath(".") || !QFile::copy(file.filePath(), copy) ||
            !QFile::setPermissions(copy, QFile::permissions(copy) | QFile::WriteOwner))
            return workbench.showError(QObject::tr("%1 cannot be written").arg(copy));
    }
    workbench.showStatus(QObject::tr("Copied the example plugin to %1").arg(folder.path()));
}

void askWhereToCopyExample(Workbench &workbench) {
    askForText(&workbench.frame(), QObject::tr("Copy the example plugin"), QObject::tr("To this new folder:"),
               QDir::home().filePath("strength").toStdString(), [&workbench](QString folder) {
                   if (folder.startsWith("~/"))
                       folder.replace(0, 1, QDir::homePath());
                   if (!folder.isEmpty())
                       copyExample(workbench, QDir::home().absoluteFilePath(folder));
               });
}

void listPlugins(Document &document, QMenu &menu) {
    menu.clear();
    for (const std::string &path : document.settings().plugins)
        menu.addAction(plainMenuText(nameOf(path)), &menu, [&document, path] {
            document.edit(QObject::tr("Unload %1").arg(nameOf(path)),
                          [&](Settings &settings) { std::erase(settings.plugins, path); });
        });
}

void askForOptions(Workbench &workbench) {
    askForWords(
        &workbench.frame(), QObject::tr("LLVM options"),
        QObject::tr("Options of LLVM and of the plugins, such as -inline-threshold=500 -unroll-count=4:"),
        workbench.document.settings().llvmOptions, [&workbench](const std::vector<std::string> &options) {
            workbench.document.edit(QObject::tr("Change the LLVM options"),
                                    [&](Settings &settings) { settings.llvmOptions = options; });
        });
}

} // namespace

void addPlugins(Workbench &workbench) {
    Document &document = workbench.document;
    QMenu &menu = workbench.menu(Workbench::Menu::Pipeline);
    menu.addSeparator();
    QAction *copy = named("copyPlugin", menu.addAction(QObject::tr("Copy the example plugin…"), &menu,
                                                       [&workbench] { askWhereToCopyExample(workbench); }));
    QAction *load = menu.addAction(QObject::tr("&Load a plugin…"), Qt::CTRL | Qt::Key_L, &menu,
                                   [&workbench] { askForPlugin(workbench); });
    QMenu *unload = named("unloadPlugin", menu.addMenu(QObject::tr("&Unload a plugin")));
    unload->setEnabled(false);
    QAction *check = named("checkPluginSteps", menu.addAction(QObject::tr("Chec&k the steps of plugins")));
    check->setCheckable(true);
    check->setToolTip(QObject::tr("After each run, call the functions that a plugin's pass has changed, and "
                                  "mark the steps that are wrong"));
    workbench.requireInput(check, Capability::Export);
    new StepChecker(workbench, *check);
    QAction *options = menu.addAction(QObject::tr("LLVM op&tions…"), Qt::CTRL | Qt::SHIFT | Qt::Key_L, &menu,
                                      [&workbench] { askForOptions(workbench); });
    QObject::connect(unload, &QMenu::aboutToShow, unload,
                     [&document, unload] { listPlugins(document, *unload); });
    for (QAction *action : {load, options})
        workbench.requireInput(action, Capability::Rerun);
    QObject::connect(&document, &Document::settingsChanged, &menu,
                     [&document, copy, load, unload, check, options] {
                         unload->setEnabled(!document.settings().plugins.empty());
                         for (QAction *action : {copy, load, check, options})
                             action->setVisible(document.input().language() == Language::Llvm);
                     });
    QObject::connect(&document, &Document::pluginRebuilt, &menu, [&workbench](const QString &path) {
        workbench.showStatus(
            QObject::tr("%1 was rebuilt, so the passes run again").arg(QFileInfo(path).fileName()));
    });
}

} // namespace irscope
