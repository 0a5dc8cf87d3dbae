/// A write that fails, or that would replace an input, leaves every old file as it was.
#include "support/cli.h"

#include <QDir>
#include <QTest>

using namespace irscope::test;

namespace {

const char *const module = "define i32 @f(i32 %a) {\n  %b = add i32 %a, 0\n  ret i32 %b\n}\n";

/// Runs a shell command in the folder, with the programs on the PATH.
Outcome shell(const QString &folder, const QString &command) {
    return run("bash", {"-c", R"(cd "$1" && PATH="$2:$PATH" && )" + command, "bash", folder, built("bin")});
}

/// A new folder with the file a.ll.
QString newFolder() {
    static int count = 0;
    return QFileInfo(writeScratch(QString::number(++count) + "/a.ll", module)).path();
}

QMap<QString, QByteArray> contentOf(const QString &folder) {
    QMap<QString, QByteArray> files;
    for (const QFileInfo &file : QDir(folder).entryInfoList(QDir::Files | QDir::Hidden))
        files[file.fileName()] = readFile(file.filePath());
    return files;
}

} // namespace

class WritingTest : public QObject {
    Q_OBJECT

private slots:
    void aShortWriteKeepsTheOldFile_data() {
        QTest::addColumn<QString>("command");
        QTest::addColumn<QString>("output");
        QTest::newRow("document") << "irscope-cli save a.ll -o" << "a.irscope";
        QTest::newRow("export") << "irscope-cli export a.ll -o" << "a.bc";
        QTest::newRow("page") << "irscope-cli html a.ll -o" << "a.html";
        QTest::newRow("graph") << "irscope-cli graph a.ll -o" << "a.svg";
        QTest::newRow("screenshot") << "irscope a.ll --screenshot" << "a.png";
    }

    /// A limit of 1 KiB on the size of files stands in for a nearly full disk.
    void aShortWriteKeepsTheOldFile() {
        QFETCH(const QString, command);
        QFETCH(const QString, output);
        const QString folder = newFolder();
        QCOMPARE(shell(folder, command + ' ' + output).status, 0);
        const auto before = contentOf(folder);
        QVERIFY(before[output].size() > 1024);
        const Outcome outcome = shell(folder, "ulimit -f 1 && " + command + ' ' + output);
        QCOMPARE(outcome.status, 1);
        QVERIFY2(outcome.err.contains(output.toUtf8() + ": cannot write it: File too large"), outcome.err);
        QVERIFY(contentOf(folder) == before);
    }

    void aReportIsWrittenWholeOrNotAtAll() {
        const QString folder = newFolder();
        // The module must be larger than the limit.
        QCOMPARE(shell(folder, "for i in $(seq 99); do echo \"@g$i = global i32 0\"; done >> a.ll").status,
                 0);
        const QString command = "irscope-cli report a.ll --passes=instsimplify --step 1 -o ";
        const Outcome outcome = shell(folder, "ulimit -f 1 && " + command + "cut");
        QCOMPARE(outcome.status, 1);
        QVERIFY2(outcome.err.contains("cannot write it"), outcome.err);
        QVERIFY(contentOf(folder + "/cut").isEmpty());
        QCOMPARE(shell(folder, command + "whole && whole/reproduce.sh").status, 0);
    }

    void aFullStandardOutputIsAnError_data() {
        QTest::addColumn<QString>("command");
        for (const char *command : {"irscope-cli show a.ll", "irscope-cli steps a.ll --json",
                                    "irscope-cli graph a.ll", "irscope-cli graph a.ll -o /dev/stdout",
                                    "irscope-cli --help", "irscope-cli --generate man", "irscope --version"})
            QTest::newRow(command) << command;
    }

    void aFullStandardOutputIsAnError() {
        QFETCH(const QString, command);
        const Outcome outcome = shell(newFolder(), command + " > /dev/full");
        QCOMPARE(outcome.status, 1);
        QVERIFY2(outcome.err.contains("cannot write"), outcome.err);
    }

    void anInputIsNeverReplaced_data() {
        QTest::addColumn<QString>("setUp");
        QTest::addColumn<QString>("command");
        const QString saved = "irscope-cli save a.ll -o a.irscope";
        QTest::newRow("same name") << ":" << "irscope-cli graph a.ll -o a.ll";
        QTest::newRow("other spelling") << "mkdir d" << "irscope-cli export a.ll -o \"$PWD/d/../a.ll\"";
        QTest::newRow("linked folder") << "ln -s . d" << "irscope-cli export d/a.ll -o a.ll";
        QTest::newRow("symbolic link") << "ln -s a.ll a.html" << "irscope-cli html a.ll -o a.html";
        QTest::newRow("hard link") << "ln a.ll a.irscope" << saved;
        QTest::newRow("standard input") << ":" << "irscope-cli export - -o a.ll < a.ll";
        QTest::newRow("document") << saved << "irscope-cli graph a.irscope -o a.irscope";
        QTest::newRow("edit") << "cp a.ll f.ll" << "irscope-cli export a.ll --edit 0=f.ll -o f.ll";
        QTest::newRow("database") << "echo 'void f(void) {}' > a.c && echo [] > compile_commands.json"
                                  << "irscope-cli graph a.c -o compile_commands.json";
        QTest::newRow("file in a flag") << "echo 'void f(void) {}' > a.h && touch a.c"
                                        << "irscope-cli graph a.c --cflag=-include --cflag=a.h -o a.h";
        const QString header = "echo 'void f(void) {}' > a.s && echo '#include \"a.s\"' > a.c";
        QTest::newRow("header") << header << "irscope-cli graph a.c -o a.s";
        QTest::newRow("header of an export") << header << "irscope-cli export a.c -o a.s";
        QTest::newRow("input of a link")
            << "echo 'int main(void) {}' > a.c && clang-22 -O2 -flto -c a.c"
            << "irscope-cli export -o a.o -- clang-22 -O2 -flto -fuse-ld=lld a.o";
        QTest::newRow("reflection") << "cp '" + source("tests/cases/gpu/blur.comp") + "' ."
                                    << "irscope-cli export blur.comp -o b.spv --reflect blur.comp";
        QTest::newRow("screenshot") << saved << "irscope a.irscope --screenshot a.irscope";
    }

    void anInputIsNeverReplaced() {
        QFETCH(const QString, setUp);
        QFETCH(const QString, command);
        const QString folder = newFolder();
        QCOMPARE(shell(folder, setUp).status, 0);
        const auto before = contentOf(folder);
        const Outcome outcome = shell(folder, command);
        QVERIFY2(outcome.err.contains("would overwrite the input"), outcome.err);
        QCOMPARE(outcome.status, 1);
        QVERIFY(contentOf(folder) == before);
    }

    void anyOtherNameGetsWhatTheCommandMakes() {
        const QString folder = newFolder();
        const Outcome outcome = shell(folder, "echo 'int main(void) { return 7; }' > a.c && touch old.out && "
                                              "irscope-cli export -o app -- clang-22 -O2 a.c && "
                                              "irscope-cli export -o old.out -- clang-22 -O2 a.c && "
                                              "irscope-cli export -o object -- clang-22 -O2 -c a.c && "
                                              "test -x old.out && test ! -x object && ./app");
        QVERIFY2(outcome.status == 7, outcome.err);
        const Outcome plain = shell(folder, "irscope-cli export a.c -o other");
        QVERIFY2(plain.status == 2 && plain.err.contains("the extension names the format"), plain.err);
    }

    void lldExportsNoIsolatedFunction() {
        const QString folder = newFolder();
        const Outcome outcome = shell(
            folder, "echo 'int main(void) {}' > a.c && clang-22 -O2 -flto -c a.c && "
                    "irscope-cli export --isolate main -o out.o -- clang-22 -O2 -flto -fuse-ld=lld a.o");
        QVERIFY2(outcome.status == 1 && outcome.err.contains("lld does not let a plugin"), outcome.err);
        QVERIFY(!QFileInfo::exists(folder + "/out.o"));
    }

    void aDocumentCanBeSavedOverItself() {
        const QString folder = newFolder();
        QCOMPARE(
            shell(folder,
                  "irscope-cli save a.ll -o a.irscope && chmod 600 a.irscope && ln -s a.irscope b.irscope && "
                  "irscope-cli save a.irscope --title Second -o b.irscope")
                .status,
            0);
        QVERIFY(readFile(folder + "/a.irscope").contains("Second"));
        QCOMPARE(shell(folder, "test -L b.irscope && stat -c %a a.irscope").out, "600\n");
    }

    void twoResultsCannotShareAFile() {
        const QString folder = newFolder();
        const Outcome outcome = shell(folder, "irscope-cli export '" + source("tests/cases/gpu/blur.comp") +
                                                  "' -o b.spv --reflect ./b.spv");
        QCOMPARE(outcome.status, 1);
        QVERIFY2(outcome.err.contains("two of the files"), outcome.err);
        QVERIFY(!QFileInfo::exists(folder + "/b.spv"));
    }

    void aPipeOrStandardOutputIsWrittenInPlace() {
        const QString folder = newFolder();
        QVERIFY(shell(folder, "irscope-cli graph a.ll -o >(cat); wait $!").out.startsWith("digraph"));
        QCOMPARE(shell(folder, "echo old > log && irscope-cli graph a.ll -o /dev/stdout >> log").status, 0);
        QVERIFY(readFile(folder + "/log").startsWith("old\ndigraph"));
    }
};

QTEST_GUILESS_MAIN(WritingTest)
#include "writing.moc"
