/// Projects, commands with several modules, and the Modules pane, through the real window.
#include "driver.h"
#include "support/consent.h"
#include "views/shell/document_controller.h"

#include <QAbstractItemModelTester>
#include <QDockWidget>
#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>
#include <QLineEdit>
#include <QPushButton>
#include <QTreeView>

using namespace irscope;
using namespace irscope::test;

namespace {

QString project(const QString &flags = {}) {
    QJsonArray entries;
    for (const QString name : {"main.c", "sum.c", "<b>.c"})
        entries.append(QJsonObject{
            {"directory", "."}, {"file", name}, {"command", "clang-22 -O1 " + flags + " -c " + name}});
    writeScratch("project/compile_commands.json", QJsonDocument(entries).toJson());
    return scratch("project");
}

QStringList rows(Driver &user) {
    const QAbstractItemModel &model = *user.find<QTreeView>("modules")->model();
    QStringList names;
    for (int row = 0; row < model.rowCount(); ++row)
        names << model.index(row, 0).data().toString();
    return names;
}

void clickRow(Driver &user, int row) {
    const auto *tree = user.find<QTreeView>("modules");
    clickItem(*tree, tree->model()->index(row, 0));
    user.settle();
}

std::string selectedFunction(const Driver &user) {
    const Selection &selection = user.window->selection;
    return selection.trace().nameAt(selection.function(), selection.step());
}

} // namespace

class ModulesTest : public QObject {
    Q_OBJECT

private slots:
    void initTestCase() {
        writeScratch("project/main.c", "int sum(int);\nint main(void) { return sum(1); }\n");
        writeScratch("project/sum.c", "int before(void) { return 0; }\nint sum(int a) { return a + 2; }\n");
        writeScratch("project/<b>.c", "int other(void) { return 3; }\n");
    }

    void aProjectListsItsModules() {
        Driver user(optionsFor(project()));
        const QAbstractItemModelTester tester(user.find<QTreeView>("modules")->model());
        const Document &document = user.window->document;
        QVERIFY(user.find<QTreeView>("modules")->isVisible());
        QCOMPARE(rows(user), (QStringList{"main.c", "sum.c", "<b>.c"}));
        QCOMPARE(document.input().name, "main.c");
        clickRow(user, 2);
        QCOMPARE(selectedFunction(user), "other");
        user.enter(user.find<QLineEdit>("moduleFilter"), "SU");
        QCOMPARE(rows(user), QStringList("sum.c"));
        QCOMPARE(document.input().name, "sum.c");
        QCOMPARE(Opener::recentFiles(), QStringList(project()));

        user.press(QKeySequence::Open);
        user.answer(writeScratch("alone.c", "int f(void) { return 0; }"));
        QVERIFY(user.find<QDockWidget>("modulesPane")->isHidden());
        user.press(QKeySequence::Open);
        user.answer(project() + "/compile_commands.json");
        QCOMPARE(rows(user).size(), 3);
        QVERIFY(user.find<QTreeView>("modules")->isVisible());
    }

    void theArrowKeysGoThroughTheModules() {
        Driver user(optionsFor(project()));
        user.find<QLineEdit>("moduleFilter")->setFocus();
        for (const Qt::Key key : {Qt::Key_Down, Qt::Key_Down, Qt::Key_Return})
            user.press(key);
        QCOMPARE(user.window->document.input().name, "sum.c");
    }

    void aSearchOpensTheFunction() {
        Driver user(optionsFor(project()));
        auto *field = user.find<QLineEdit>("moduleFunction");
        user.enter(field, "sum");
        QCOMPARE(rows(user), QStringList("sum.c"));
        QCOMPARE(selectedFunction(user), "sum");
        user.enter(field, "absent");
        QVERIFY2(user.message().contains("no module defines"), qPrintable(user.message()));
        QCOMPARE(rows(user).size(), 3);

        field->setText("other");
        QTest::keyClick(field, Qt::Key_Return);
        auto *stop = user.find<QPushButton>("stopModuleSearch");
        QVERIFY(stop->isVisible());
        QTest::mouseClick(stop, Qt::LeftButton);
        user.settle();
        QVERIFY(stop->isHidden());
        QCOMPARE(selectedFunction(user), "sum");
    }

    void aCommandListsItsModules() {
        Driver user;
        QVERIFY(QDir::setCurrent(project()));
        user.window->open({.command = {"clang-22", "-O1", "-c", "main.c", "sum.c"}});
        user.settle();
        QCOMPARE(rows(user), (QStringList{"main.c", "sum.c"}));
        user.enter(user.find<QLineEdit>("moduleFunction"), "sum");
        QCOMPARE(selectedFunction(user), "sum");
        user.enter(user.find<QLineEdit>("moduleFunction"), "");
        clickRow(user, 0);
        QCOMPARE(selectedFunction(user), "main");
    }

    void aProjectAsksForConsent() {
        forgetConsent();
        for (const char *answer : {"no", "yes"}) {
            Driver user;
            user.window->documents().enablePrompts();
            user.window->open(optionsFor(project("-B.")));
            QTRY_VERIFY_WITH_TIMEOUT(QApplication::activeModalWidget(), 60'000);
            QTest::mouseClick(user.find<QPushButton>(answer), Qt::LeftButton);
            user.settle();
            const bool isTrusted = answer == QByteArray("yes");
            QCOMPARE(std::ranges::count(user.window->documents().snapshot().settings.command, "-B."),
                     isTrusted ? 1 : 0);
            QCOMPARE(user.message().contains("-B."), !isTrusted);
            QCOMPARE(selectedFunction(user), "main");
        }
        Driver user(optionsFor(project("-B.")));
        QCOMPARE(selectedFunction(user), "main");
    }
};

QTEST_MAIN(ModulesTest)
#include "modules.moc"
