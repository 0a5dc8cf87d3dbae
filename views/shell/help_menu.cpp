/// The Help menu: the command palette, the shortcut sheet, and About.
#include "views/shell/commands.h"
#include "views/shell/workbench.h"
#include "views/widgets/widgets.h"

#include <QMainWindow>
#include <QMenu>
#include <QMessageBox>
#include <QPointer>

namespace irscope {
namespace {

void openAbout(QWidget &window) {
    auto *box = deletedOnClose(new QMessageBox(QMessageBox::NoIcon, QObject::tr("About irscope"),
                                               "irscope " + QCoreApplication::applicationVersion(),
                                               QMessageBox::Close, &window));
    box->setInformativeText(
        QObject::tr("Shows what compiler passes do to LLVM IR, machine code and SPIR-V.\n\n"
                    "Made with LLVM, SPIRV-Tools, Graphviz and Qt %1.\n"
                    "Licence: Apache-2.0 WITH LLVM-exception.")
            .arg(qVersion()));
    box->open();
}

} // namespace

void addHelp(Workbench &workbench) {
    QMenu &menu = workbench.menu(Workbench::Menu::Help);
    auto &window = static_cast<QMainWindow &>(workbench.frame());
    menu.addAction(QObject::tr("&Command palette…"), Qt::CTRL | Qt::SHIFT | Qt::Key_P, &window,
                   [&window] { openCommandPalette(window); });
    menu.addAction(QObject::tr("&Keyboard shortcuts…"), Qt::Key_F1, &window,
                   [&window, sheet = QPointer<QDialog>()]() mutable {
                       delete sheet;
                       sheet = openShortcutSheet(window);
                   });
    menu.addSeparator();
    menu.addAction(QObject::tr("&About irscope…"), &window, [&window] { openAbout(window); });
}

} // namespace irscope
