/// Exported pages, from the command line and the window, as Chromium shows them.
#include "browser.h"
#include "driver.h"
#include "support/cli.h"
#include "views/shell/document_controller.h"
#include "workspace/bookmarks.h"

#include <QLineEdit>
#include <QProgressDialog>
#include <QPushButton>

using namespace irscope;
using namespace irscope::test;

namespace {

const char *const passes = "--passes=function(sroa,simplifycfg,instsimplify,loop(loop-rotate))";
const char *const shownTitles =
    "[...document.querySelectorAll('h2')].filter(h => h.checkVisibility()).map(h => h.textContent).join()";

QString example() {
    return source("resources/examples/tour.c");
}

/// With IRSCOPE_TEST_PICTURES set to a folder, it keeps a screenshot there.
void keepPicture(Browser &browser, const QString &name) {
    if (QFile file(qEnvironmentVariable("IRSCOPE_TEST_PICTURES") + '/' + name + ".png");
        qEnvironmentVariableIsSet("IRSCOPE_TEST_PICTURES") && file.open(QIODevice::WriteOnly))
        file.write(QByteArray::fromBase64(
            browser.call("Page.captureScreenshot").value("data").toString().toLatin1()));
}

void addNote(Driver &user, const std::string &title, const std::string &text, const std::string &view) {
    Bookmark place = bookmarkOf(user.window->selection);
    place.view = view;
    user.window->document.notebook().edit(
        "Add", [&](std::vector<Note> &notes) { notes.push_back({title, text, place}); });
}

void exportAs(Driver &user, const char *action, const QString &path) {
    user.find<QAction>(action)->trigger();
    user.answer(path);
    user.settle();
}

} // namespace

class PageTest : public QObject {
    Q_OBJECT

    Browser browser_;
    const QString steps_ = scratch("größe steps.html");
    QStringList titles_;

    QString shown() { return browser_(shownTitles).toString(); }
    QString textOf(const QString &selector) {
        return browser_("[...document.querySelectorAll('" + selector +
                        "')].map(e => e.textContent).join('\\n')")
            .toString();
    }

private slots:
    void initTestCase() {
        const Outcome outcome = cli({"html", example(), passes, "--function", "triangle", "-o", steps_});
        QVERIFY2(outcome.status == 0, outcome.err);
        titles_ = {"The input"};
        for (const auto &step : cliJson({"steps", example(), passes}).value("steps").toArray())
            if (step.toObject().value("changed").toArray().contains("triangle"))
                titles_ << step.toObject().value("pass").toString();
        titles_ << "All of it together";
        QVERIFY(titles_.size() >= 4);
    }

    void cleanup() {
        QCOMPARE(std::exchange(browser_.complaints, {}).join('\n'), "");
        QVERIFY2(browser_.requests.size() <= 1, qPrintable(browser_.requests.join(' ')));
    }

    void keysAndButtonsStep() {
        browser_.open(steps_);
        QCOMPARE(browser_.requests.size(), 1);
        browser_.press("ArrowLeft");
        for (const QString &title : std::as_const(titles_)) {
            QCOMPARE(shown(), title);
            browser_.press("ArrowRight");
        }
        QCOMPARE(shown(), titles_.last());
        browser_.click("#previous");
        QCOMPARE(shown(), titles_[titles_.size() - 2]);
        keepPicture(browser_, "steps");
        browser_.press("ArrowLeft");
        browser_.click("#next");
        QCOMPARE(shown(), titles_[titles_.size() - 2]);
        browser_.open(steps_, "#2");
        QCOMPARE(shown(), "sroa");
        browser_.open(steps_, "#nonsense");
        QCOMPARE(shown(), "The input");
    }

    void theDiffIsThatOfTheCommandLine() {
        browser_.open(steps_, "#2");
        const QString step = QRegularExpression("step (\\d+)").match(textOf(".current .place")).captured(1);
        const QJsonObject diff =
            cliJson({"diff", example(), passes, "--function", "triangle", "--step", step});
        for (const QString kind : {"added", "removed"}) {
            // The command lists instructions, which are the lines with an indent.
            const QRegularExpression indent("^ +");
            const QStringList lines = textOf(".current td." + kind + " + td")
                                          .split('\n')
                                          .filter(indent)
                                          .replaceInStrings(indent, "");
            QVERIFY(!strings(diff[kind]).isEmpty());
            QCOMPARE(lines.join('\n'), strings(diff[kind]).join('\n'));
        }
        QVERIFY(textOf(".current svg text").contains("phi"));
        QVERIFY(browser_("document.querySelector('.current svg').getBBox().height").toDouble() > 200);
    }

    void picturesFollowTheTheme() {
        const auto paper = [&] {
            return browser_("getComputedStyle(document.body).backgroundColor + "
                            "getComputedStyle(document.querySelector('svg rect')).fill")
                .toString();
        };
        const QString light = QString("rgb(255, 255, 255)").repeated(2);
        const QString dark = QString("rgb(25, 28, 34)").repeated(2);
        browser_.open(steps_, "#3");
        QCOMPARE(paper(), light);
        browser_.click("#theme");
        QCOMPARE(paper(), dark);
        browser_("document.querySelector('.current figure').scrollIntoView()");
        keepPicture(browser_, "dark");
        browser_.call(
            "Emulation.setEmulatedMedia",
            {{"features", QJsonArray{QJsonObject{{"name", "prefers-color-scheme"}, {"value", "dark"}}}}});
        browser_.open(steps_);
        QCOMPARE(paper(), dark);
        browser_.call("Emulation.setEmulatedMedia", {{"media", "print"}});
        QCOMPARE(paper(), light);
        QCOMPARE(shown(), titles_.join(','));
        browser_.call("Emulation.setEmulatedMedia", {{"media", ""}});
    }

    void withoutScriptsAllIsThere() {
        browser_.call("Emulation.setScriptExecutionDisabled", {{"value", true}});
        browser_.open(steps_);
        browser_.call("Emulation.setScriptExecutionDisabled", {{"value", false}});
        QCOMPARE(shown(), titles_.join(','));
        QCOMPARE(browser_("document.querySelector('nav').checkVisibility()"), QJsonValue(false));
    }

    void aTourShowsEachNoteInItsView() {
        Driver user(
            optionsFor(source("resources/examples/image-pipeline.c"), "function(sroa),lower-allocations"));
        QVERIFY(!user.find<QAction>("exportTourAsHtml")->isEnabled());
        user.press(Qt::Key_Home);
        user.press(Qt::Key_Down);
        user.press(QKeySequence("Ctrl+Down"));
        addNote(user, "text", "First `sroa` runs.\n\nIt promotes.", "text");
        addNote(user, "cfg", "The blocks stay.", "cfg");
        user.press(Qt::Key_Down);
        addNote(user, "memory", "Buffers share slots.", "memory");
        addNote(user, "resources", "Who calls whom.", "resources");
        user.press(QKeySequence("Ctrl+Shift+B"));
        user.tick(user.pass("lower-allocations"));
        user.window->selection.compareResults();
        addNote(user, "runs", "Without it.", "text");
        exportAs(user, "exportTourAsHtml", scratch("runs.html"));
        browser_.open(scratch("runs.html"), "#3");
        QVERIFY(textOf(".current .notice").contains("unticked"));
        browser_.open(scratch("runs.html"), "#5");
        QVERIFY(textOf(".current th").startsWith("Before: the baseline"));
        QVERIFY(textOf(".current td.removed + td").contains(" = alloca "));

        const QString expected = textOf("section");
        SavedDocument saved = user.window->documents().snapshot();
        saved.title = "A lesson";
        QVERIFY(!writeSaved(scratch("lesson.irscope"), saved));
        const Outcome outcome = cli({"html", scratch("lesson.irscope"), "-o", scratch("lesson.html")});
        QVERIFY2(outcome.status == 0, outcome.err);
        browser_.open(scratch("lesson.html"));
        QCOMPARE(textOf("section"), expected);
        QCOMPARE(textOf("title"), "A lesson");

        user.tick(user.pass("lower-allocations"));
        exportAs(user, "exportTourAsHtml", scratch("tour.html"));
        QCOMPARE(user.message(), "");
        browser_.open(scratch("tour.html"));
        QCOMPARE(textOf(".current code"), "sroa");
        QVERIFY(textOf(".current .marked + td").contains("alloca"));
        for (const auto &[title, caption] : {std::pair("text", ""),
                                             {"cfg", "Control flow"},
                                             {"memory", "Buffers and their lifetimes"},
                                             {"resources", "Resources"}}) {
            QCOMPARE(shown(), title);
            QCOMPARE(textOf(".current figcaption"), caption);
            QVERIFY(textOf(".current :is(svg text, td)").size() > 40);
            keepPicture(browser_, title);
            browser_.press("ArrowRight");
        }
    }

    void aTourComparesTheOptimisedIrAsTheWindowDoes() {
        const QString file = writeScratch("gcd.c", "int g(int a, int b) { return b ? g(b, a % b) : a; }\n");
        Driver user({.file = file.toStdString()});
        user.press(QKeySequence("Ctrl+Shift+B"));
        user.tickChange("tailcallelim");
        user.tickChange("tailcallelim", 1);
        user.press(QKeySequence("Ctrl+J"));
        addNote(user, "Recursion", "The call stays.", "text");
        exportAs(user, "exportTourAsHtml", scratch("gcd.html"));
        const QByteArray page = readFile(scratch("gcd.html"));
        QVERIFY(page.contains("the baseline at") && page.contains("srem") && !page.contains("idivl"));
    }

    void markupInNamesAndNotesStaysText() {
        const QByteArray name = "</svg></td><script>x=1</script><q>&lt;%1";
        const QByteArray module = "@\"g" + name + "\" = global i32 0\ndefine void @\"" + name +
                                  "\"() {\n\"b" + name + "\":\n  %\"" + name +
                                  "\" = alloca i32\n  store i32 1, ptr @\"g" + name +
                                  "\"\n  br label %\"\\EF\\BF\\BF\\01\\FF\"\n\"\\EF\\BF\\BF\\01\\FF\":\n  br "
                                  "label %last\nlast:\n  ret void\n}\n";
        Driver user(optionsFor(writeScratch("<q>&lt;.ll", module), ""));
        for (const char *view : {"text", "cfg", "resources", "memory"})
            addNote(user, name.toStdString(), name.toStdString(), view);
        exportAs(user, "exportTourAsHtml", scratch("names.html"));
        browser_.open(scratch("names.html"));
        QCOMPARE(
            browser_("[document.scripts.length, document.querySelectorAll('q').length, typeof x].join()"),
            QJsonValue("1,0,undefined"));
        QCOMPARE(browser_("document.title"), QJsonValue("<q>&lt;.ll"));
        for (int scene = 0; scene < 4; ++scene) {
            QCOMPARE(shown(), name);
            QCOMPARE(textOf(".current header p:not([class])"), name);
            QVERIFY(textOf(".current .place").startsWith(name));
            QVERIFY(textOf(".current .views").contains("</svg></td><script>"));
            QVERIFY(scene > 1 || textOf(".current .views").contains("void"));
            QVERIFY(scene != 1 || textOf(".current svg").contains("last"));
            browser_.press("ArrowRight");
        }
    }

    void theWindowWritesWhatTheCommandDoes() {
        Driver user(optionsFor(example(), QString(passes).section('=', 1).toStdString()));
        user.chooseFunction("triangle");
        exportAs(user, "exportStepsAsHtml", scratch("window.html"));
        browser_.open(steps_);
        const QString expected = textOf("section");
        browser_.open(scratch("window.html"));
        QCOMPARE(textOf("section"), expected);
    }

    void aStepShowsTheBlocksNearItsChanges() {
        const auto pageFor = [](int loops) {
            QByteArray code = "int c(int);\nvoid f(int n) {\n";
            for (int i = 0; i < loops; ++i)
                code += "for (int i = 0; i < n; i++) c(i * " + QByteArray::number(i + 2) + ");\n";
            const QString page = scratch(QStringLiteral("loops-%1.html").arg(loops));
            cli({"html", writeScratch("loops.c", code + "}\n"), "--passes=sroa,loop(loop-rotate)", "-o",
                 page});
            return page;
        };
        const qsizetype size = readFile(pageFor(8)).size();
        const QString page = pageFor(24);
        QVERIFY(size > 0 && readFile(page).size() < 4 * size);
        browser_.open(page, "#5");
        QCOMPARE(shown(), "loop-rotate");
        QVERIFY(textOf(".current svg text").contains("unchanged") &&
                textOf(".current svg text").contains("phi"));
        keepPicture(browser_, "near");
        for (const char *whole : {"#1", "#999"}) {
            browser_.open(page, whole);
            QCOMPARE(textOf(".current svg text").split('\n').count("@c"), 24);
        }
    }

    void cancellingLeavesTheOldPage() {
        QByteArray code = "int c(int);\nvoid f(int n) {\n";
        for (int i = 0; i < 200; ++i)
            code += "for (int i = 0; i < n; i++) c(i * " + QByteArray::number(i + 2) + ");\n";
        Driver user(optionsFor(writeScratch("long.c", code + "}\n"), "sroa,loop(loop-rotate)"));
        const QString page = scratch("cancelled.html");
        user.find<QAction>("exportStepsAsHtml")->trigger();
        QTRY_VERIFY(QApplication::activeModalWidget());
        auto *name = QApplication::activeModalWidget()->findChild<QLineEdit *>("fileNameEdit");
        name->setText(page);
        QTest::keyClick(name, Qt::Key_Return);
        QVERIFY(QTest::qWaitFor(
            [&] { return user.window->findChild<QProgressDialog *>("htmlProgress") != nullptr; }));
        writeScratch("cancelled.html", "old");
        auto *progress = user.find<QProgressDialog>("htmlProgress");
        QVERIFY(progress->maximum() > 200);
        progress->show();
        QTest::mouseClick(progress->findChild<QPushButton *>(), Qt::LeftButton);
        user.settle();
        QCOMPARE(user.message(), "");
        QCOMPARE(readFile(page), "old");
        QVERIFY(user.find<QAction>("exportStepsAsHtml")->isEnabled());
    }

    void refusalsLeaveTheOldPage() {
        const QString out = writeScratch("old.html", "old");
        const Outcome vague = cli({"html", example(), passes, "-o", out});
        QCOMPARE(vague.status, 2);
        QVERIFY2(vague.err.contains("--function"), vague.err);
        QCOMPARE(cli({"html", example(), passes, "--function", "missing", "-o", out}).status, 1);
        QCOMPARE(cli({"html", example(), "--function", "gcd", "-o", scratch("source.c")}).status, 2);

        QByteArray module;
        for (int i = 0; i < 4500; ++i)
            module +=
                "@g" + QByteArray::number(i) + " = constant [1600 x i8] c\"" + QByteArray(1600, '&') + "\"\n";
        const Outcome large = cli({"html", writeScratch("large.ll", module), "--passes=", "-o", out});
        QCOMPARE(large.status, 1);
        QVERIFY2(large.err.contains("32 MiB"), large.err);
        QCOMPARE(readFile(out), "old");
    }
};

QTEST_MAIN(PageTest)
#include "html.moc"
