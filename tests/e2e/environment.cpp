/// The programs work with any file name, without a usable TMPDIR and without a desktop.
#include "support/cli.h"

#include <QTest>

using namespace irscope::test;

namespace {

/// Runs a script in a new folder that holds a.c. QProcess cannot pass bytes that are not UTF-8, so the script
/// gets such a name as $latin.
Outcome shell(const QString &script) {
    const QString start = R"sh(set -e; cli=$1; window=$2; cd "$(mktemp -d -p "$3")"; latin=$(printf 'caf\351')
        trap "rm -r '$PWD'" EXIT # Qt cannot remove such files.
        echo 'int f(int x) { return x + 7; }' > a.c
    )sh";
    return run("sh",
               {"-c", start + script, "sh", built("bin/irscope-cli"), built("bin/irscope"), scratch("")});
}

} // namespace

class EnvironmentTest : public QObject {
    Q_OBJECT

private slots:
    void itWorks_data() {
        QTest::addColumn<QString>("script"); // It prints the IR of a.c.
        const auto row = [](const char *name, const char *script) { QTest::newRow(name) << script; };
        row("input name", "mv a.c $latin.c; $cli show $latin.c");
        row("current folder", "mkdir $latin; mv a.c $latin; cd $latin; $cli export a.c -o a.ll; cat a.ll");
        row("output name", "mkdir $latin; $cli export a.c -o $latin/$latin.ll; test $(ls -A $latin) = "
                           "$latin.ll; cat $latin/*");
        row("include folder",
            "mkdir $latin; mv a.c $latin/a.h; echo '#include <a.h>' > b.c; $cli show b.c --cflag=-I$latin");
        row("document",
            "mv a.c $latin.c; $cli save $latin.c -o $latin.irscope 2> err; $cli show $latin.irscope");
        row("input is kept",
            "mv a.c $latin.c; $cli graph $latin.c --function f -o $latin.c 2> err || $cli show $latin.c");
        row("log", "$cli export a.c -o a.ll; for i in 1 2; do echo '; *** IR Dump After X on [module] ***'; "
                   "cat a.ll; done > $latin.log\n"
                   "$cli show $latin.log --function f; cat $latin.log | TMPDIR=absent $cli steps -");
        row("database", R"sh(mkdir $latin; cd $latin; sed s/7/N/ ../a.c > a.c
            echo '[{"directory": "'$PWD'", "file": "a.c", "command": "clang-22 -O2 -DN=7 a.c"}]' > compile_commands.json
            $cli show a.c)sh");
        row("missing TMPDIR", "TMPDIR=$PWD/absent $cli show a.c");
        row("read-only TMPDIR", "TMPDIR=/proc $cli show a.c");
        row("TMPDIR name", "mkdir $latin; TMPDIR=$latin $cli bisect a.c --as ll --test \"test -d "
                           "$PWD/caf*/irscope-bisect-* && grep alloca {}\" > out 2>&1; $cli show a.c");
        row("report folder",
            "for i in 1 2; do $cli report a.c --step 1 -o $latin/$latin > out; done; test "
            "$(ls -d caf*) = $latin; test -x $latin/$latin/step-1/reproduce.sh; $cli show a.c");
        row("picture",
            "env -u XDG_RUNTIME_DIR $cli graph a.c --function f --format svg > a.svg; $cli show a.c");
        row("screenshot", "mv a.c $latin.c; env -u XDG_RUNTIME_DIR $window $latin.c --screenshot $latin.png; "
                          "test -s $latin.png; $cli show $latin.c");
    }

    void itWorks() {
        QFETCH(QString, script);
        const Outcome outcome = shell(script);
        QCOMPARE(outcome.err, "");
        QCOMPARE(outcome.status, 0);
        QVERIFY2(outcome.out.contains("add nsw i32 %x, 7"), outcome.out);
    }

    void aMessageGivesTheNameAsItIs() {
        QVERIFY(shell("$cli show $latin.ll").err.contains("caf\xE9.ll: cannot read it: No such file"));
    }

    void anUnusableTmpdirIsNamed_data() {
        QTest::addColumn<QString>("command");
        QTest::newRow("bisect") << "bisect a.c --test true";
        QTest::newRow("report") << "report a.c --step 1 -o bug";
    }

    void anUnusableTmpdirIsNamed() {
        QFETCH(QString, command);
        for (const QByteArray folder : {"/proc", "/proc/absent"}) {
            const Outcome outcome = shell("TMPDIR=" + folder + " $cli " + command);
            QVERIFY2(outcome.err.contains("cannot make a temporary folder in " + folder + ": "), outcome.err);
        }
    }
};

QTEST_GUILESS_MAIN(EnvironmentTest)
#include "environment.moc"
