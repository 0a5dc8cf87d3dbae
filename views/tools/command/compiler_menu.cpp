#include "views/tools/command/compiler_menu.h"

#include "document/document.h"
#include "io/installation.h"
#include "io/paths.h"
#include "render/theme.h"
#include "toolchain/compiler_command.h"
#include "toolchain/programs.h"
#include "toolchain/recorders.h"
#include "views/widgets/widgets.h"

#include <QFileDialog>

namespace irscope {

std::string compilerOf(const Document &document) {
    const Input &input = document.input();
    return input.isSource() && input.language() == Language::Llvm
               ? compilerCommand({.format = input.format}, document.settings()).front()
               : "";
}

CompilerMenu::CompilerMenu(const Document &document, std::function<void(const std::string &)> choose,
                           QWidget *parent)
    : QMenu(parent), document_(document), choose_(std::move(choose)) {
    connect(this, &QMenu::aboutToShow, this, &CompilerMenu::fill);
    fill();
}

void CompilerMenu::fill() {
    clear();
    const std::string own = compilerOf(document_);
    for (const std::string &program : own.empty()
                                          ? std::vector<std::string>()
                                          : compilersLike(own, ownRecordersFolder(installationFolder()))) {
        QAction *action =
            addAction(plainMenuText(displayName(program)), this, [this, program] { choose_(program); });
        action->setCheckable(program == own);
        action->setChecked(program == own);
    }
    addSeparator();
    addAction(tr("&Another program…"), this, &CompilerMenu::askForProgram);
}

void CompilerMenu::askForProgram() {
    auto *dialog = deletedOnClose(new QFileDialog(parentWidget()->window(), tr("Choose a compiler")));
    dialog->setFileMode(QFileDialog::ExistingFile);
    // The behaviour of clang depends on the name that it is called with.
    dialog->setOption(QFileDialog::DontResolveSymlinks);
    connect(
        dialog, &QFileDialog::fileSelected, this,
        [this](const QString &path) { choose_(path.toStdString()); }, Qt::QueuedConnection);
    dialog->open();
}

} // namespace irscope
