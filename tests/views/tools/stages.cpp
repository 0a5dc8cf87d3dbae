/// Shaders in the real window: the stages of a pipeline, entry points, invalid steps and embedded source.
#include "support/spirv_fixture.h"
#include "tabs/result_user.h"

#include <QListWidget>
#include <QMenu>
#include <QTreeWidget>

using namespace irscope;
using namespace irscope::test;

namespace {

QStringList warningsOf(Driver &user) {
    QStringList texts;
    const auto *notes = user.find<QListWidget>("resourceNotes");
    for (int row = 0; notes->isVisible() && row < notes->count(); ++row)
        texts << notes->item(row)->text();
    return texts;
}

void chooseStageAction(Driver &user, int index) {
    QMenu *menu = user.find<QAction>("shaderStages")->menu();
    menu->popup({});
    clickItem(*menu, menu->actions().at(index));
    user.settle();
}

} // namespace

class Stages : public QObject {
    Q_OBJECT

private slots:
    void aStageIsAddedWatchedAndRemoved() {
        const QByteArray right = readFile(caseFile("scene.frag"));
        const QString fragment =
            writeScratch("scene.frag", QByteArray(right).replace("0) in vec3", "5) in vec3"));
        Driver user({.file = caseFile("scene.vert").toStdString()});
        chooseStageAction(user, 0);
        user.answer(fragment);
        QTRY_COMPARE(warningsOf(user).filter("! Interface in the input: the fragment stage").size(), 1);
        const auto *table = user.find<QTreeWidget>("bindings");
        const auto usedOf = [&](const QString &member) {
            const QList<QTreeWidgetItem *> rows =
                table->findItems(member, Qt::MatchStartsWith | Qt::MatchRecursive);
            return rows.size() == 1 ? rows[0]->parent()->text(0) + ' ' + rows[0]->text(3) : "not one row";
        };
        QTRY_COMPARE(usedOf("direction"), "lights: Light[2] yes");
        QCOMPARE(usedOf("power"), "lights: Light[2] no");

        writeScratch("scene.frag", right);
        QTRY_COMPARE_WITH_TIMEOUT(warningsOf(user), QStringList(), 30'000);
        user.settle();
        chooseStageAction(user, 1);
        QTRY_COMPARE(usedOf("direction"), "lights: Light[2] no");
        user.window->activateWindow();
        QTRY_COMPARE(QApplication::activeWindow(), user.window.get());
        user.press(QKeySequence::Undo);
        QCOMPARE(user.window->document.settings().shaders.size(), 1U);
    }

    void anEntryPointIsAskedFor() {
        const QString path =
            writeScratch("bare.hlsl", "float4 shade(float4 c : COLOR) : COLOR { return c * 2; }\n");
        Driver user({.file = path.toStdString()});
        QVERIFY(user.window->document.failure()->message.ends_with("choose Pipeline > Entry point"));
        user.chooseInMenu(Workbench::Menu::Pipeline, "entryPoint");
        user.answer("shade:frag");
        QVERIFY(!user.window->document.failure());
        QVERIFY(!user.changes().filter("inline-entry-points-exhaustive").isEmpty());
    }

    void aModulesDebugInformationHoldsItsSource() {
        const QString shader = writeScratch("gone.frag", readFile(caseFile("shader-debug-info.frag")));
        khronos("glslangValidator", {"-V", "-gVS", shader, "-o", scratch("debug.spv")});
        QVERIFY(QFile::remove(shader));
        ResultUser user(scratch("debug.spv"), "");
        QVERIFY(!user.changes().filter("invalid").isEmpty());
        user.window->showView("result");
        user.chooseFunction("main");
        QTRY_VERIFY(user.editor->toPlainText().contains("void main() { paint = dim(tone); }"));
        user.clickSource(int(user.editor->toPlainText().section("void main", 0, 0).count('\n')) + 1);
        QVERIFY(std::ranges::any_of(user.ir->code().lines, [&](const LinkedLine &line) {
            return line.line.text.find("OpFunctionCall") != std::string::npos &&
                   user.ir->emphasisOf(line) == Emphasis::Current;
        }));
    }
};

QTEST_MAIN(Stages)
#include "stages.moc"
