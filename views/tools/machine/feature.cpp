#include "views/shell/workbench.h"
#include "views/tools/machine/processor_dialog.h"

#include <QMenu>

namespace irscope {

void addCodeGeneration(Workbench &workbench) {
    Document &document = workbench.document;
    QAction *action =
        workbench.menu(Workbench::Menu::Pipeline)
            .addAction(QObject::tr("Code &generation…"), &workbench.owner(), [&] {
                auto *dialog = new ProcessorDialog(document.settings(), &workbench.frame());
                dialog->setAttribute(Qt::WA_DeleteOnClose);
                QObject::connect(dialog, &QDialog::accepted, &workbench.owner(), [&document, dialog] {
                    document.edit(QObject::tr("Change code generation"),
                                  [&](Settings &settings) { dialog->applyTo(settings); });
                });
                dialog->open();
            });
    action->setObjectName("codeGeneration");
    workbench.requireInput(action, Capability::Rerun);
    QObject::connect(&document, &Document::settingsChanged, action, [&document, action] {
        if (document.input().language() == Language::Spirv)
            action->setEnabled(false);
    });
}

} // namespace irscope
