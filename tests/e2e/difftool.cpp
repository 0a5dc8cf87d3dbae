/// Both programs as the difftool of a real git repository, set up as docs/comparing.md says.
#include "support/programs.h"

#include <QTest>

using namespace irscope::test;

namespace {

QByteArray function(const QByteArray &name, const QByteArray &operation) {
    return "define i32 @" + name + "(i32 %x) {\n  %y = " + operation + " i32 %x, 2\n  ret i32 %y\n}\n";
}

Outcome git(const QStringList &arguments) {
    return run("git", QStringList{"-C", scratch("repo"), "-c", "user.name=test", "-c",
                                  "user.email=test@example.invalid"} +
                          arguments);
}

Outcome difftool(const QString &command, const QStringList &arguments) {
    return git(QStringList{"-c", "difftool.irscope.cmd=" + command + R"( "$LOCAL" "$REMOTE")", "difftool",
                           "--no-prompt", "--trust-exit-code", "--tool=irscope"} +
               arguments);
}

} // namespace

class DifftoolTest : public QObject {
    Q_OBJECT

private slots:
    void initTestCase() {
        qputenv("GIT_CONFIG_GLOBAL", "/dev/null");
        qputenv("GIT_CONFIG_NOSYSTEM", "1");
        qputenv("PATH", built("bin").toLocal8Bit() + ':' + qgetenv("PATH"));
        QVERIFY(QDir().mkpath(scratch("repo/sub dir")));
        QCOMPARE(git({"init"}).status, 0);
        const auto commit = [] {
            QCOMPARE(git({"add", "-A"}).status + git({"commit", "-m", "Change"}).status, 0);
        };
        writeScratch("repo/sub dir/größe.LL", function("changed", "mul"));
        writeScratch("repo/gone.ll",
                     function("gone", "udiv") + "; of no use to anyone any more, and so to be deleted\n");
        writeScratch("repo/renamed.ll", function("same", "xor"));
        writeScratch("repo/source.c", "int f(int x) { return x + 1; }\n");
        commit();
        writeScratch("repo/sub dir/größe.LL", function("changed", "shl"));
        QVERIFY(QFile::remove(scratch("repo/gone.ll")));
        writeScratch("repo/new.ll", function("fresh", "sub"));
        writeScratch("repo/new.spvasm", readFile(source("tests/cases/inputs/switch-64-bit.spvasm")));
        writeScratch("repo/renamed.ll", function("same", "xor").replace("%y", "%z").replace("\n", "\r\n"));
        writeScratch("repo/source.c", "int f(int x) { return x + 7; }\n");
        commit();
    }

    void theCommandShowsEachKindOfChange_data() {
        QTest::addColumn<QString>("file");
        QTest::addColumn<QString>("expected");
        QTest::newRow("changed") << "sub dir/größe.LL" << R"(=== changed.*mul i32.*shl i32)";
        QTest::newRow("added") << "new.ll" << R"(=== fresh  2 added\n.*\+ +%y = sub)";
        QTest::newRow("deleted") << "gone.ll" << R"(=== gone  2 removed\n.*- +%y = udiv)";
        QTest::newRow("only respelt") << "renamed.ll" << R"(^No difference\.\n$)";
        QTest::newRow("added SPIR-V") << "new.spvasm" << R"(\+ +OpSwitch)";
        QTest::newRow("source") << "source.c" << R"(=== f  1 changed.*, 1\n.*, 7\n)";
    }

    void theCommandShowsEachKindOfChange() {
        QFETCH(QString, file);
        QFETCH(QString, expected);
        const Outcome outcome = difftool("irscope-cli diff", {"HEAD~", "HEAD", "--", file});
        QVERIFY2(outcome.status == 0, outcome.err);
        QVERIFY2(QString(outcome.out)
                     .contains(QRegularExpression(expected, QRegularExpression::DotMatchesEverythingOption)),
                 outcome.out);
        // git's temporary copies have other names each time, which are no difference.
        QVERIFY2(!outcome.out.contains("git-blob"), outcome.out);
    }

    void aDifferenceDoesNotStopGit() {
        const Outcome outcome = git({"difftool", "--no-prompt", "--trust-exit-code",
                                     "--extcmd=irscope-cli diff", "HEAD~", "--", "*.ll"});
        QVERIFY2(outcome.status == 0, outcome.err);
        QVERIFY2(outcome.out.contains("=== gone") && outcome.out.contains("=== fresh") &&
                     outcome.out.contains("No difference"),
                 outcome.out);
    }

    void theWindowOpensOnEachKindOfChange() {
        for (const char *file : {"sub dir/größe.LL", "new.ll", "gone.ll"}) {
            QFile::remove(scratch("window.png"));
            const Outcome outcome = difftool("irscope --screenshot '" + scratch("window.png") + "'",
                                             {"HEAD~", "HEAD", "--", file});
            QVERIFY2(outcome.status == 0, outcome.err);
            QVERIFY(readFile(scratch("window.png")).startsWith("\x89PNG"));
        }
    }

    void aBrokenFileIsNamedAndFails() {
        writeScratch("repo/new.ll", "define nonsense\n");
        const Outcome outcome = difftool("irscope-cli diff", {"--", "new.ll"});
        QVERIFY(outcome.status > 0);
        QVERIFY2(outcome.err.contains("new.ll:1:8"), outcome.err);
    }
};

QTEST_GUILESS_MAIN(DifftoolTest)
#include "difftool.moc"
