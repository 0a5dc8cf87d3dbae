#include "student.h"

#include "views/panes/passes/pass_tree.h"
#include "views/shell/document_controller.h"
#include "views/tools/lessons/lessons.h"
#include "views/widgets/editor/source_editor.h"

#include <QDialog>
#include <QDockWidget>
#include <QJsonArray>
#include <QJsonDocument>
#include <QLabel>
#include <QLineEdit>
#include <QMenu>
#include <QPushButton>
#include <QScrollBar>
#include <QTableView>
#include <QTextBrowser>

namespace irscope::test {

Student::Student(const QString &title) {
    window->documents().enablePrompts();
    for (QPushButton *button : window->findChildren<QPushButton *>())
        if (button->text().endsWith(". " + title))
            QTest::mouseClick(button, Qt::LeftButton);
    settle();
    if (tour().count() == 0)
        qFatal("no lesson is called %s", qPrintable(title));
    QVERIFY(find<SourceEditor>("source")->isVisible());
    QCOMPARE(find<SourceEditor>("source")->toPlainText().toStdString(), window->document.input().bytes);
    checkPlace();
}

void Student::checkPlace() {
    checkStrip();
    QCOMPARE(tour().mismatch(), "");
    QVERIFY(!tour().isAway());
    Bookmark wanted = tour().bookmark();
    if (const std::string pane = std::exchange(wanted.pane, {}); !pane.empty() && pane != "detailsPane")
        QVERIFY(find<QDockWidget>(QString::fromStdString(pane))->isVisible());
    QVERIFY(tour().here() == wanted);
}

void Student::checkStrip() {
    for (const char *name : {"tourText", "tourFeedback"})
        if (const auto *box = find<QTextEdit>(name); box->isVisible())
            QCOMPARE(box->verticalScrollBar()->maximum(), 0);
    for (const QPushButton *button : window->findChildren<QPushButton *>("choice"))
        QVERIFY(!button->isVisible() || button->width() >= button->sizeHint().width());
}

void Student::nextNote() {
    checkStrip();
    QVERIFY2(!tour().exercise() || tour().isDone(), qPrintable(text() + '\n' + message() + '\n' + after()));
    const int index = tour().index();
    click("nextNote");
    QCOMPARE(tour().index(), index + 1);
    QVERIFY2(!tour().isDone(), qPrintable(text()));
    QVERIFY2(!tour().hasChanges(), qPrintable(text()));
    checkPlace();
}

void Student::finish() {
    checkStrip();
    QCOMPARE(tour().index() + 1, tour().count());
    QVERIFY2(!tour().exercise() || tour().isDone(), qPrintable(text() + '\n' + message() + '\n' + after()));
    QVERIFY(!window->isWindowModified());
    const Lesson *lesson = tour().nextLesson();
    if (!lesson) {
        QCOMPARE(window->documents().lesson(), lessons().back().path);
        QVERIFY(!find<QAction>("nextNote")->isEnabled());
        return;
    }
    QCOMPARE(find<QAction>("nextNote")->iconText(), "Next lesson");
    click("nextNote");
    HAS(window->windowTitle(), lesson->title);
    QCOMPARE(tour().index(), 0);
    QCOMPARE(tour().mismatch(), "");
    QVERIFY(!tour().isDone());
}

void Student::clickChoice(const QString &choice) {
    const QList<QPushButton *> buttons = window->findChildren<QPushButton *>("choice");
    const auto button = std::ranges::find(buttons, choice, &QPushButton::text);
    QVERIFY2(button != buttons.end() && (*button)->isVisible(), qPrintable(choice));
    QTest::mouseClick(*button, Qt::LeftButton);
    settle();
}

void Student::predict(const QString &choice) {
    QCOMPARE(feedback(), "");
    clickChoice(choice);
    HAS(feedback(), "Right");
    checkPlace();
}

void Student::retype(const QString &from, const QString &to) {
    auto *editor = find<SourceEditor>("source");
    QVERIFY(editor->isVisible());
    const qsizetype at = editor->toPlainText().indexOf(from);
    QVERIFY2(at >= 0, qPrintable(from));
    QTextCursor cursor(editor->document());
    cursor.setPosition(static_cast<int>(at));
    editor->revealLine(cursor.blockNumber() + 1);
    QTest::mouseClick(editor->viewport(), Qt::LeftButton, {}, editor->cursorRect(cursor).center());
    QCOMPARE(editor->textCursor().position(), at);
    for (qsizetype i = 0; i < from.size(); ++i)
        QTest::keyClick(editor, Qt::Key_Right, Qt::ShiftModifier);
    QTest::keyClick(editor, Qt::Key_Delete);
    for (const QChar letter : to)
        QTest::keyClick(editor, letter == '\n' ? '\r' : letter.toLatin1());
    settle();
}

void Student::addFlag(const QString &flag) {
    HAS(text(), flag);
    auto *field = find<QLineEdit>("flags");
    QVERIFY(field->isVisible());
    enter(field, field->text() + ' ' + flag);
}

void Student::setParameters(const QString &pass, const QString &parameters) {
    HAS(text(), parameters);
    auto *tree = find<PassTree>();
    const QPoint at =
        tree->isVisible() ? tree->visualItemRect(this->pass(pass)).center() : changeRow(pass).center();
    QWidget *list = tree->isVisible() ? tree->viewport() : find<QTableView>("steps")->viewport();
    QTest::mouseClick(list, Qt::LeftButton, {}, at);
    settle();
    QTest::mouseDClick(list, Qt::LeftButton, {}, at);
    answer(parameters);
}

void Student::choose(Workbench::Menu menu, const QString &text) {
    for (QAction *action : window->menu(menu).actions())
        if (action->text().remove('&').remove(u'…') == text) {
            QVERIFY(action->isEnabled());
            return chooseInMenu(menu, action);
        }
    QFAIL(qPrintable("no item " + text));
}

QString Student::closeDialog() {
    const QString verdict = outcome();
    for (QDialog *dialog : window->findChildren<QDialog *>())
        if (dialog->isVisible())
            QTest::keyClick(dialog, Qt::Key_Escape);
    activate();
    return verdict;
}

QString Student::text() {
    return QString::fromStdString(tour().notes().at(tour().index()).text);
}

QString Student::quoted(const QString &part) {
    const QStringList pieces = text().split('`');
    for (qsizetype i = 1; i < pieces.size(); i += 2)
        if (pieces[i].contains(part))
            return pieces[i];
    qFatal("the note does not quote %s", qPrintable(part));
}

QString Student::feedback() {
    const auto *box = find<QTextEdit>("tourFeedback");
    return box->isVisible() ? box->toPlainText() : QString();
}

QString Student::before() {
    return QString::fromStdString(textOf(selection().comparison()->before));
}

QString Student::after() {
    return QString::fromStdString(textOf(selection().comparison()->after));
}

QString Student::finalCode() {
    const Trace &trace = selection().trace();
    return QString::fromStdString(textOf(listGlobal(trace, selection().function(), trace.latest())));
}

QString Student::details() {
    return find<QTextBrowser>("details")->toPlainText();
}

QString Student::blocks() {
    QStringList names;
    for (const ListedBlock &block : selection().comparison()->after.blocks)
        names << QString::fromStdString(block.name);
    return names.join(' ');
}

QString Student::block(const std::string &name) {
    const Listing &listing = selection().comparison()->after;
    QString lines;
    for (const ListedBlock &each : listing.blocks)
        for (std::size_t i = each.begin; each.name == name && i < each.end; ++i)
            lines += QString::fromStdString(flattened(listing.lines[i].text)).section(", !", 0, 0) + '\n';
    return lines;
}

QString Student::changers() {
    const Trace &trace = selection().trace();
    QStringList passes;
    for (StepIndex step{1}; step <= trace.latest(); step = next(step))
        if (trace[step].status() == StepStatus::Changed)
            passes << QString::fromStdString(trace[trace[step].start.pass]);
    return passes.join(' ');
}

QString Student::cliWith(const QByteArray &from, const QByteArray &to, const QString &command,
                         const QStringList &more) {
    SavedDocument saved = window->documents().snapshot();
    if (!from.isEmpty()) {
        saved.input.bytes = QByteArray::fromStdString(saved.input.bytes).replace(from, to).toStdString();
        saved.input.compiled.clear();
    }
    const QString file = writeScratch("lesson.irscope", serialize(saved));
    const Outcome outcome = run(built("bin/irscope-cli"), QStringList{command, file, "--trust"} + more);
    if (outcome.status != 0)
        QTest::qFail(outcome.err, __FILE__, __LINE__);
    return outcome.out;
}

QString Student::cli(const QString &command, const QStringList &more) {
    return cliWith({}, {}, command, more);
}

QString Student::cliHere(const QString &command, const QStringList &more) {
    return cli(command, QStringList{"--step", QString::number(number(selection().step()))} + more);
}

QString Student::listed(const QString &kind, const QString &list, const QStringList &keys) {
    const QJsonDocument graph =
        QJsonDocument::fromJson(cliHere("graph", {"--kind", kind, "--json"}).toUtf8());
    QStringList entries;
    for (const QJsonValue entry : graph[list].toArray()) {
        QStringList values;
        for (const QString &key : keys)
            values << (entry[key].isNull() ? "-" : entry[key].toVariant().toString());
        entries << values.join(' ');
    }
    entries.sort();
    return entries.join(", ");
}

} // namespace irscope::test
