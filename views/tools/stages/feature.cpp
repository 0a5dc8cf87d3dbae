/// The menu that adds the other shaders of a pipeline to the open one, and removes them.
#include "document/changes.h"
#include "document/files.h"
#include "views/shell/workbench.h"
#include "views/widgets/widgets.h"

#include <QFileDialog>
#include <QMenu>

namespace irscope {
namespace {

void addFiles(Workbench &workbench, const QStringList &paths) {
    std::vector<Input> shaders = workbench.document.settings().shaders;
    for (const QString &path : paths) {
        Result<Input> shader = readShader(path);
        if (!shader)
            return workbench.showError(QString::fromStdString(shader.failure().message));
        addShader(shaders, workbench.document.input(), std::move(*shader));
    }
    workbench.document.edit(QObject::tr("Add shader stages"),
                            [&](Settings &settings) { changeShaders(settings, shaders); });
    workbench.showView("resources");
}

void askForFiles(Workbench &workbench) {
    const QString folder = QFileInfo(QString::fromStdString(workbench.document.input().path)).path();
    auto *dialog = deletedOnClose(
        new QFileDialog(&workbench.frame(), QObject::tr("Add the other stages of the pipeline"), folder));
    dialog->setFileMode(QFileDialog::ExistingFiles);
    QObject::connect(
        dialog, &QFileDialog::filesSelected, &workbench.frame(),
        [&workbench](const QStringList &paths) { addFiles(workbench, paths); }, Qt::QueuedConnection);
    dialog->open();
}

void listStages(QMenu &menu, Workbench &workbench) {
    // The first entry adds stages. One of the others may be sending its signal.
    for (QAction *action : menu.actions().sliced(1)) {
        menu.removeAction(action);
        action->deleteLater();
    }
    for (const Input &shader : workbench.document.settings().shaders) {
        const QString name = plainMenuText(QFileInfo(displayName(shader.name)).fileName());
        menu.addAction(QObject::tr("Remove %1").arg(name), &menu, [&workbench, file = shader.name] {
            std::vector<Input> shaders = workbench.document.settings().shaders;
            std::erase_if(shaders, [&](const Input &each) { return each.name == file; });
            workbench.document.edit(QObject::tr("Remove a shader stage"),
                                    [&](Settings &settings) { changeShaders(settings, shaders); });
        });
    }
}

} // namespace

void addStages(Workbench &workbench) {
    QMenu *menu = workbench.menu(Workbench::Menu::Pipeline).addMenu(QObject::tr("S&hader stages"));
    menu->menuAction()->setObjectName("shaderStages");
    menu->menuAction()->setEnabled(false);
    menu->addAction(QObject::tr("&Add…"), menu, [&workbench] { askForFiles(workbench); })
        ->setObjectName("addStages");
    QObject::connect(&workbench.document, &Document::settingsChanged, menu, [menu, &workbench] {
        menu->menuAction()->setEnabled(workbench.document.input().language() == Language::Spirv);
        listStages(*menu, workbench);
    });
}

} // namespace irscope
