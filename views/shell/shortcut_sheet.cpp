/// A dialog that lists all keyboard shortcuts: those of commands, and the keys that views handle directly.
#include "views/shell/commands.h"
#include "views/widgets/widgets.h"

#include <QDialog>
#include <QDialogButtonBox>
#include <QMainWindow>
#include <QScreen>
#include <QTextBrowser>

namespace irscope {
namespace {

/// Returns the keys that widgets handle directly, without a QAction.
std::vector<WindowCommand> ownKeys() {
    const auto tr = [](const char *text) { return QObject::tr(text); };
    return {{tr("Diff"), tr("Select the next or previous instruction"), "Ctrl+Down, Ctrl+Up"},
            {tr("Diff"), tr("Select its next or previous operand"), "Ctrl+Right, Ctrl+Left"},
            {tr("Diff"), tr("Go to the operand's definition, or the callee"), "Enter"},
            {tr("Diff"), tr("Select nothing"), "Esc"},
            {tr("Diff"), tr("Pick all the text; copy it"), "Ctrl+A, Ctrl+C"},
            {tr("Control flow"), tr("Select the next or previous block"), "Ctrl+Down, Ctrl+Up"},
            {tr("Control flow"), tr("Select an instruction in it"), "Ctrl+Right, Ctrl+Left"},
            {tr("Control flow"), tr("Fold or unfold its loop"), "Enter"},
            {tr("Resources"), tr("Mark the next or previous function or resource"), "Ctrl+Down, Ctrl+Up"},
            {tr("Resources"), tr("Go to it, or to its next use"), "Enter"},
            {tr("Memory"), tr("Select the next or previous buffer"), "Ctrl+Down, Ctrl+Up"},
            {tr("Memory"), tr("Select the next or previous block"), "Ctrl+Right, Ctrl+Left"},
            {tr("Memory"), tr("Show it in the text"), "Enter"},
            {tr("Any picture"), tr("Zoom in, zoom out"), "+, -"},
            {tr("Any picture"), tr("Fit; actual size"), "0, 1"},
            {tr("Any picture"), tr("Pan"), "Left, Right, PgUp, PgDown"},
            {tr("Any picture"), tr("The menu of what is selected"), "Menu"},
            {tr("Passes"), tr("Move the cursor in the list, and stay at this step"), "Ctrl+Down, Ctrl+Up"},
            {tr("Passes"), tr("Tick or untick the pass"), "Space"},
            {tr("Passes"), tr("Go to its step, or to its next change"), "Enter"},
            {tr("Result"), tr("Select the next or previous line of code"), "Ctrl+Down, Ctrl+Up"},
            {tr("View"), tr("Leave presentation mode"), "Esc"}};
}

QString sheetOf(const QMainWindow &window) {
    std::vector<WindowCommand> commands = commandsOf(window);
    std::ranges::move(ownKeys(), std::back_inserter(commands));
    QStringList groups;
    QHash<QString, QString> rows;
    for (const WindowCommand &command : commands) {
        if (command.keys.isEmpty())
            continue;
        if (!rows.contains(command.group))
            groups << command.group;
        rows[command.group] += QStringLiteral("<tr><td>%1</td><td style='white-space:pre'>%2</td></tr>")
                                   .arg(command.title.toHtmlEscaped(), command.keys.toHtmlEscaped());
    }
    QString html = "<table width='100%' cellpadding='2'>";
    for (const QString &group : std::as_const(groups))
        html += "<tr><td colspan='2' style='padding-top:10px'><b>" + group.toHtmlEscaped() +
                "</b></td></tr>" + rows[group];
    return html + "</table>";
}

} // namespace

QDialog *openShortcutSheet(QMainWindow &window) {
    auto *dialog = named("shortcutSheet", new QDialog(&window));
    dialog->setWindowTitle(QObject::tr("Keyboard shortcuts"));
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->resize(
        (QSize(38, 44) * dialog->fontMetrics().height()).boundedTo(window.screen()->availableSize() * 0.9));
    auto *text = new QTextBrowser;
    text->setAccessibleName(dialog->windowTitle());
    text->setHtml(sheetOf(window));
    auto *buttons = new QDialogButtonBox(QDialogButtonBox::Close);
    QObject::connect(buttons, &QDialogButtonBox::rejected, dialog, &QDialog::reject);
    vbox({text, buttons}, dialog);
    dialog->show();
    return dialog;
}

} // namespace irscope
