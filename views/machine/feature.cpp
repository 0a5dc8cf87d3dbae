#include "views/machine/processor_dialog.h"
#include "views/window/workbench.h"

#include <QMenu>

namespace irscope {

void addCodeGeneration(Workbench &bench) {
    Document &document = bench.document;
    QAction *action =
        bench.menu(Workbench::Menu::Pipeline)
            .addAction(QObject::tr("Code &generation…"), &bench.owner(), [&] {
                auto *dialog = new ProcessorDialog(document.settings(), &bench.frame());
                dialog->setAttribute(Qt::WA_DeleteOnClose);
                QObject::connect(dialog, &QDialog::accepted, &bench.owner(), [&document, dialog] {
                    document.edit(QObject::tr("Change code generation"),
                                  [&](Settings &settings) { dialog->applyTo(settings); });
                });
                dialog->open();
            });
    action->setObjectName("codeGeneration");
    bench.requireInput(action, true);
    QObject::connect(&document, &Document::settingsChanged, action, [&document, action] {
        if (document.input().language() == Language::Spirv)
            action->setEnabled(false);
    });
}

} // namespace irscope
