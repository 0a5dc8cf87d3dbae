/// The source pane and the table of totals, through the real window.
#include "driver.h"
#include "views/panes/source/source_text.h"
#include "views/panes/totals/totals_model.h"
#include "views/tabs/text/text_pane.h"

#include <QAbstractItemModelTester>
#include <QCheckBox>
#include <QHeaderView>
#include <QLabel>
#include <QPushButton>
#include <QTableView>

using namespace irscope;
using namespace irscope::test;

namespace {

QString program() {
    writeScratch("hé \"lper\".h", "\n\nstatic inline int triple(int x) {\n\treturn x * 3;\n}\n");
    return writeScratch("main é.c", "\xef\xbb\xbf#include <hé \"lper\".h>\r\n"
                                    "int f(int a, int b) {\r\n"
                                    "    int s = a / b;\r\n"
                                    "    return triple(s) ^ 5;\r\n"
                                    "}\r\n");
}

RunOptions withFlags(const QString &file, std::vector<std::string> flags) {
    RunOptions options = optionsFor(file);
    options.settings.compilerFlags = std::move(flags);
    return options;
}

void clickLast(Driver &user, const QString &text) {
    const TextPane &pane = *user.find<TextPane>();
    const TextLayout::TextPosition spot = pane.textLayout().find(text).back();
    const TextViewport frame = pane.textViewport();
    QTest::mouseClick(pane.viewport(), Qt::LeftButton, {},
                      QPointF(frame.left(spot.side, spot.column) + 2,
                              frame.top(pane.textLayout().visibleIndexOf(spot.row)) + 6)
                          .toPoint());
    user.settle();
}

QByteArrayList litLines(const SourceText &text) {
    QByteArrayList lines;
    for (const auto &[line, column] : text.marks().highlighted)
        lines << text.line(line).trimmed();
    return lines;
}

QStringList litInstructions(Selection &selection) {
    QStringList opcodes;
    for (const Line &line : selection.comparison()->after.lines)
        if (std::ranges::count(selection.highlighted(), line.value) > 0)
            opcodes << QString::fromStdString(flattened(line.text)).section("= ", -1).section(' ', 0, 0);
    return opcodes;
}

} // namespace

class PanesTest : public QObject {
    Q_OBJECT

private slots:
    void instructionsAndSourceLinesLightEachOther() {
        Driver user(withFlags(program(), {"-I" + scratch("").toStdString()}));
        user.press(Qt::CTRL | Qt::Key_U);
        auto *text = user.find<SourceText>();
        auto *message = user.find<QLabel>("sourceMessage");
        QVERIFY(message->text().contains("no debug locations"));
        QTest::mouseClick(user.find<QPushButton>("compileWithLocations"), Qt::LeftButton);
        user.settle();

        clickLast(user, "%div = sdiv");
        QCOMPARE(litLines(*text), QByteArrayList{"int s = a / b;"});
        QCOMPARE(message->text(), "main é.c:3:15");

        QTest::mouseClick(text->viewport(), Qt::LeftButton, {}, text->rectOf(4).center());
        QCOMPARE(litInstructions(user.window->selection), (QStringList{"mul", "xor", "ret"}));
        QTest::keyClick(text, Qt::Key_Up);
        QCOMPARE(litInstructions(user.window->selection), QStringList{"sdiv"});

        clickLast(user, "%mul.i = mul");
        QCOMPARE(litLines(*text), QByteArrayList{"return x * 3;"});
        QCOMPARE(message->text(), "hé \"lper\".h:4:11, inlined at main é.c:4:12");
        QVERIFY(user.window->selection.highlighted().empty());
    }

    void aMissingSourceIsNamed() {
        const QString file = writeScratch("gone.c", "int f(int a) { return a / 3; }\n");
        QCOMPARE(
            run(llvmTool("clang"), {"-g", "-O1", "-S", "-emit-llvm", file, "-o", scratch("gone.ll")}).status,
            0);
        QVERIFY(QFile::remove(file));
        Driver user(optionsFor(scratch("gone.ll")));
        user.press(Qt::CTRL | Qt::Key_U);
        QVERIFY(user.find<QLabel>("sourceMessage")->text().contains("gone.c is not there"));
    }

    void opLinesLeadToAShadersSource() {
        Driver user(withFlags(writeScratch("one.comp", "#version 450\nlayout(binding = 0) buffer B { float "
                                                       "v; };\nvoid main() {\n    v = v * 2.0;\n}\n"),
                              {"-g"}));
        user.press(Qt::CTRL | Qt::Key_U);
        auto *text = user.find<SourceText>();
        QCOMPARE(text->line(4).trimmed(), "v = v * 2.0;");
        QTest::mouseClick(text->viewport(), Qt::LeftButton, {}, text->rectOf(4).center());
        QVERIFY(litInstructions(user.window->selection).contains("OpFMul"));
    }

    void totalsSortAndLeadToTheirSteps() {
        Driver user(optionsFor(source("resources/examples/tour.c")));
        user.press(Qt::CTRL | Qt::Key_T);
        auto *table = user.find<QTableView>("totals");
        const QAbstractItemModel &model = *table->model();
        const QAbstractItemModelTester tester(table->model());
        QHeaderView *header = table->horizontalHeader();
        QTest::mouseClick(header->viewport(), Qt::LeftButton, {},
                          {header->sectionViewportPosition(TotalsModel::Growth) + 20, 5});
        QCOMPARE(model.index(0, TotalsModel::Pass).data(), "sroa");
        QTest::mouseClick(table->viewport(), Qt::LeftButton, {},
                          table->visualRect(model.index(0, 0)).center());
        QCOMPARE(user.currentPass(), "sroa");
        const Selection &selection = user.window->selection;
        QVERIFY(changes(selection.trace()[selection.step()], selection.function()));

        const int inModule = model.index(0, TotalsModel::Growth).data(TotalsModel::sortRole).toInt();
        QTest::mouseClick(user.find<QCheckBox>("totalsOfFunction"), Qt::LeftButton, {}, {8, 8});
        QVERIFY(model.index(0, TotalsModel::Growth).data(TotalsModel::sortRole).toInt() > inModule);
        user.tick(user.pass("gvn"));
        QVERIFY(model.rowCount() > 20);
        QVERIFY(model.match(model.index(0, 0), Qt::DisplayRole, "gvn", 1, Qt::MatchExactly).isEmpty());
    }

    void aMissedRemarkShowsOnItsStep() {
        Driver user(optionsFor(source("resources/examples/tour.c")));
        user.chooseFunction("gcd");
        QTest::mouseClick(user.find<QCheckBox>("listMissed"), Qt::LeftButton, {}, {8, 8});
        user.find<QWidget>("steps")->setFocus();
        user.press(Qt::Key_Home);
        for (int presses = 0; presses < 40 && user.currentPass() != "inline"; ++presses)
            user.press(Qt::Key_Down);
        QVERIFY(user.find<QTextEdit>("details")->toPlainText().contains("should never be inlined"));
    }
};

QTEST_MAIN(PanesTest)
#include "source_and_totals.moc"
