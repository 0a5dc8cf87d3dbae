/// Commands after "--", compilation databases, projects and captures, as a user meets them on the command
/// line.
#include "base/function_names.h"
#include "support/cli.h"
#include "support/consent.h"
#include "support/variables.h"

#include <QDir>
#include <QJsonDocument>
#include <QTest>

using namespace irscope;
using namespace irscope::test;

namespace {

/// Runs a script in the current folder, with irscope's programs on the PATH.
Outcome shell(const QString &script) {
    return run("sh", {"-ec", "PATH=$0:$PATH; " + script, built("bin")});
}

void write(const QString &name, const QByteArray &content) {
    writeScratch(QDir(scratch("")).relativeFilePath(QDir::current().filePath(name)), content);
}

/// Each command is for the file that is its last word.
void writeDatabase(const QStringList &commands, const QString &name = "compile_commands.json") {
    QJsonArray entries;
    for (const QString &command : commands)
        entries.append(QJsonObject{
            {"directory", QDir::currentPath()}, {"file", command.section(' ', -1)}, {"command", command}});
    write(name, QJsonDocument(entries).toJson());
}

QStringList moduleNames(const QStringList &arguments) {
    return strings(cliJson(QStringList("modules") + arguments)["modules"], "name");
}

} // namespace

#define VERIFY_PRINTS(script, text)                                                                          \
    do {                                                                                                     \
        const Outcome outcome = shell(script);                                                               \
        QVERIFY2(outcome.status == 0 && (outcome.out + outcome.err).contains(text),                          \
                 outcome.out + outcome.err);                                                                 \
    } while (false)

#define VERIFY_REFUSES(script, exitStatus, text)                                                             \
    do {                                                                                                     \
        const Outcome outcome = shell(script);                                                               \
        QVERIFY2(outcome.status == (exitStatus) && outcome.err.contains(text), outcome.out + outcome.err);   \
    } while (false)

class ProjectsTest : public QObject {
    Q_OBJECT

private slots:
    void init() {
        forgetConsent();
        const QString folder = scratch(QString("my work/") + QTest::currentTestFunction());
        QVERIFY(QDir().mkpath(folder) && QDir::setCurrent(folder));
        write("a.c", "#ifndef N\n#define N 1\n#endif\nint first(void) { return N; }\n");
        write("b.c", "int first(void);\nint main(void) { return first(); }\n");
    }

    void aCommandTakesThePlaceOfTheFile() {
        VERIFY_PRINTS("irscope-cli show --target= -- ccache clang-22 -O1 -DN=7 -c a.c -o a.o", "ret i32 7");
        VERIFY_PRINTS("irscope-cli search 'ret i32 7' -- clang-22 -O1 -DN=7 -c a.c", "first");
        VERIFY_PRINTS("irscope-cli steps --all -- clang-22 -O1 -c a.c", "isel");
        VERIFY_PRINTS("irscope-cli show --step 0 -- clang-22 -c a.c", "optnone");
        VERIFY_PRINTS("echo -Oz > flags; irscope-cli show --step 0 -- clang-22 @flags -c a.c", "minsize");
        VERIFY_PRINTS("irscope-cli show --step 0 --cflag=-Oz a.c", "minsize");
        VERIFY_PRINTS("cp a.c a.txt; irscope-cli show --step 0 -- clang-22 -x c++ -c a.txt", "_Z5firstv");
        QVERIFY(!QFile::exists("a.o"));
    }

    void anExportKeepsTheCommandsResponseFiles() {
        write("flags", "-O1");
        for (const QString flag : {"@flags", "--config ./flags", "--config=./flags"})
            VERIFY_REFUSES("irscope-cli export -o flags -- clang-22 -c a.c " + flag, 1, "would overwrite");
        QCOMPARE(readFile("flags"), "-O1");
    }

    void twoDashesStillEndTheOptions() {
        VERIFY_PRINTS("cp a.c ./-odd.c; irscope-cli show -- -odd.c", "ret i32 1");
        VERIFY_PRINTS("irscope-cli search a.c -- ret", "first");
        VERIFY_PRINTS("irscope-cli diff -- a.c b.c", "main");
    }

    void whatIsNoCompilerIsExplained() {
        VERIFY_REFUSES("irscope-cli steps -- cargo build", 2, "capture -o build.capture -- cargo build");
        VERIFY_REFUSES("irscope-cli steps -- make", 2, "capture");
        VERIFY_REFUSES("irscope-cli steps -- clagn -c a.c", 1, "clagn: there is no such compiler");
        VERIFY_REFUSES("irscope-cli steps -- clang-22 -c absent.c", 1, "absent.c: cannot read it");
        VERIFY_REFUSES("clang-22 -c a.c b.c; irscope-cli steps -- clang-22 -fuse-ld=lld a.o b.o", 1,
                       "optimises no module");
    }

    void aCommandsModulesAreListedAndChosen() {
        QCOMPARE(strings(QJsonDocument::fromJson(
                             shell("irscope-cli modules --json -- clang-22 -c a.c b.c").out)["modules"],
                         "name"),
                 (QStringList{"a.c", "b.c"}));
        VERIFY_PRINTS("irscope-cli show --step 0 --function main -- clang-22 -c a.c b.c",
                      "define dso_local i32 @main");
        VERIFY_PRINTS("irscope-cli show --step 0 --module 2 -- clang-22 -c a.c b.c", "@main");
    }

    void aGccEntryIsFollowedWhole() {
        const Outcome outcome =
            cli({"show", source("tests/cases/compilers/db-dropped-flags/a.c"), "--passes=default<O1>"});
        for (const char *text : {"triple = \"aarch64", "ret i32 5", "ret i32 1"})
            QVERIFY2(outcome.out.contains(text), outcome.out + outcome.err);
        QVERIFY2(outcome.err.contains("clang"), outcome.err);
        writeDatabase({"ccache cc -Oz -Wp,-DN=8 -fconserve-stack -c a.c"});
        VERIFY_PRINTS("irscope-cli show a.c", "minsize");
        VERIFY_PRINTS("irscope-cli show a.c", "ret i32 8");
        VERIFY_PRINTS("irscope-cli show a.c", "-fconserve-stack");
        writeDatabase({"/absent/riscv64-linux-gnu-clang++ -O1 -c a.c"});
        VERIFY_PRINTS("irscope-cli show a.c 2>&1 | tr -d '\\n' | grep 'not installed.*riscv64'", "_Z5firstv");
    }

    void theNearestDatabaseThatListsTheFileWins() {
        write("sub/c.c", "int third(void) { return N; }\n");
        writeDatabase({"clang-22 -O1 -DN=3 -c sub/c.c"}, "build/compile_commands.json");
        writeDatabase({"clang-22 -O1 -DN=4 -c a.c"}, "sub/compile_commands.json");
        VERIFY_PRINTS("irscope-cli show sub/c.c", "ret i32 3");
        writeDatabase({"clang-22 -O1 -DN=4 b.c -lm -o program sub/c.c"}, "sub/compile_commands.json");
        VERIFY_PRINTS("irscope-cli show sub/c.c", "ret i32 4");
        VERIFY_PRINTS("irscope-cli show sub/c.c --compile-commands build", "ret i32 3");
    }

    void aCompilerInsideTheProjectNeedsConsentOnce() {
        // A command can write only to a few folders, of which irscope's cache is one.
        const auto cache = withVariable("XDG_CACHE_HOME", scratch("cache"));
        const QString mark = scratch("cache/irscope/MARK");
        QVERIFY(QDir().mkpath(scratch("cache/irscope")));
        write("tools/clang", "#!/bin/sh\n: > '" + mark.toUtf8() + "'\nexec clang-22 \"$@\"\n");
        writeDatabase({"tools/clang -O1 -c a.c", "tools/clang -O1 -c b.c"});
        VERIFY_REFUSES("chmod +x tools/clang; irscope-cli steps a.c", 1, "run the compiler tools/clang");
        VERIFY_REFUSES("irscope-cli steps . --function main", 1, "this project asks to");
        QCOMPARE(moduleNames({"."}), (QStringList{"a.c", "b.c"}));
        VERIFY_PRINTS("irscope-cli show a.c --compiler clang-22", "ret i32 1");
        QVERIFY(!QFile::exists(mark));
        VERIFY_PRINTS("irscope-cli show a.c --trust", "ret i32 1");
        QVERIFY(QFile::exists(mark));
        VERIFY_PRINTS("irscope-cli show b.c", "@main");
        writeDatabase({"tools/clang -O1 -fplugin=new.so -c a.c"});
        VERIFY_REFUSES("irscope-cli steps a.c", 1, "-fplugin=new.so");
    }

    void aModuleIsChosenByNumberNameOrFunction() {
        write("lib/a.c", "#define NAME(a, b) a##b\nint NAME(hid, den)(void) { return 5; }\n");
        writeDatabase({"clang-22 -O1 -c b.c", "clang-22 -O1 -c a.c", "clang-22 -O1 -o one.o -c lib/a.c",
                       "clang-22 -O1 -o two.o -c lib/a.c", "clang-22 -c start.S"});
        QCOMPARE(moduleNames({"compile_commands.json"}),
                 (QStringList{"b.c", "a.c", "lib/a.c (one.o)", "lib/a.c (two.o)"}));
        QCOMPARE(cliJson({"modules", "."})["modules"].toArray()[0].toObject()["command"].toString(),
                 "clang-22 -O1 -c b.c");
        QCOMPARE(moduleNames({".", "--function=first"}), QStringList("a.c"));
        VERIFY_PRINTS("irscope-cli show . --step 0", "@main");
        VERIFY_PRINTS("irscope-cli show . --step 0 --module 2", "ret i32 1");
        VERIFY_PRINTS("irscope-cli show . --step 0 --module a.c", "ret i32 1");
        VERIFY_PRINTS("irscope-cli show . --step 0 --module two", "ret i32 5");
        VERIFY_PRINTS("irscope-cli show . --step 0 --function hidden", "ret i32 5");
        VERIFY_PRINTS("irscope-cli compare . --function first --against='default<O0>'", "first");
        VERIFY_REFUSES("irscope-cli steps . --module lib/", 1, "4  lib/a.c (two.o)");
        VERIFY_REFUSES("irscope-cli steps . --module 5", 1, "there is no module '5'");
        VERIFY_REFUSES("irscope-cli steps . --function firsst", 1, "Did you mean 'first'?");
        write("bad.json", R"([{"file": "a.c"}])");
        VERIFY_REFUSES("irscope-cli steps bad.json", 1, "entry 1 has neither");
    }

    void functionsHaveShortNames() {
        for (const char *name : {"f", "b::f", "a::b::f", "f(int) const"})
            QVERIFY2(isShortNameOf(name, "a::b::f(int) const"), name);
        for (const char *demangled :
             {"std::pair<int, int> a::f<int>(int)", "(anonymous namespace)::f()", "f[abi:cxx11]()",
              "krate::f::h0123456789abcdef", "<krate::T as core::Tr>::f", "krate::f::<i32>"}) {
            QVERIFY2(isShortNameOf("f", demangled), demangled);
            QCOMPARE(identifierOf(demangled), "f");
        }
        for (const char *demangled :
             {"elf(int)", "f::g()", "g(a::f)", "f()::$_0::operator()() const", "a::f::{closure#0}"})
            QVERIFY2(!isShortNameOf("f", demangled), demangled);
        QVERIFY(isShortNameOf("T::f", "<krate::T>::f") &&
                isShortNameOf("operator<", "a::operator<(a const&) const"));
        QCOMPARE(identifierOf("_ZN5krate3dot17h0123456789abcdefE"), "dot");
    }

    void aCaptureLeavesTheBuildAsItIs() {
        VERIFY_PRINTS("env | grep -v ^_= | sort > own; irscope-cli capture -o c -- env | "
                      "grep -vE '^(_|LD_PRELOAD|IRSCOPE_CAPTURE)=' | sort | diff - own",
                      "compiled nothing");
        const Outcome failed =
            cli({"capture", "-o", "c", "--", "sh", "-c", "cat; clang-22 -c a.c; exit 7"}, "typed");
        QCOMPARE(failed.status, 7);
        QCOMPARE(failed.out, "typed");
        QCOMPARE(moduleNames({"c"}), QStringList("a.c"));
        const QJsonObject result =
            QJsonDocument::fromJson(shell("irscope-cli capture --json -o c -- sh -c 'echo x; cc -c b.c'").out)
                .object();
        QCOMPARE(result["compilations"].toInt(), 1);
        QCOMPARE(result["entries"].toInt(), 2);
        VERIFY_REFUSES("irscope-cli capture -o c", 2, "after --");
        VERIFY_REFUSES("irscope-cli capture -o c -- absent", 1, "absent: cannot run it");
        VERIFY_REFUSES("irscope-cli capture -o a.c -- touch MARK", 1, "cannot write");
        QVERIFY(!QFile::exists("MARK"));
    }

    void aCaptureNotesEachCompilationOnce() {
        write(
            "Makefile",
            "export COPY = $(MY_TOKEN)\nall:\n\tclang-22 --version\n\tclang-22 -E a.c\n"
            "\tcp a.c probe.c; cc -c probe.c; rm probe.c\n"
            "\techo -DN=$(N) > flags; ccache clang-22 -O2 -flto -fno-integrated-cc1 @flags -c a.c; rm flags\n"
            "\tclang-22 -O2 -flto -c b.c\n\tclang-22 -flto -fuse-ld=lld a.o b.o -o program\n"
            "\tcc b.c -c -o plain.o -MD; cc -shared plain.o -o plain.so\n");
        const QString capture =
            "CCACHE_DIR=$PWD/cache MY_TOKEN=SECRET_TEXT irscope-cli capture -o c -- make -j2 N=";
        VERIFY_PRINTS(capture + "5", "noted 4 compilations");
        VERIFY_PRINTS(capture + "6", "noted 4 compilations");
        QCOMPARE(moduleNames({"c"}), (QStringList{"a.c", "b.c", "b.c (plain.o)", "program (link)"}));
        QVERIFY(!readFile("c/compile_commands.json").contains("SECRET_TEXT"));
        VERIFY_PRINTS("irscope-cli show c --step 0 --function first", "ret i32 6");
        VERIFY_PRINTS("irscope-cli export c --module program -o again; cmp again program; echo same", "same");
    }

    void aCaptureWorksFromAnyFolder() {
        VERIFY_PRINTS(
            "p='a b:c'; mkdir -p \"$p/bin\" \"$p/lib/irscope/attach\"; : > \"$p/bin/irscope-worker\"; "
            "cp $0/../lib/irscope/attach/*capture.so \"$p/lib/irscope/attach\"; "
            "TMPDIR=$PWD/$p IRSCOPE_WORKER=$p/bin/irscope-worker irscope-cli capture -o c -- cc -c a.c",
            "noted 1 compilation");
    }

    void aCMakeProjectTakesTwoCommands() {
        QCOMPARE(run("cp", {"-r", source("tests/cases/projects/cmake"), "shapes"}).status, 0);
        VERIFY_PRINTS("cmake -S shapes -B shapes/build -G Ninja -DCMAKE_BUILD_TYPE=Release "
                      "-DCMAKE_EXPORT_COMPILE_COMMANDS=ON\n"
                      "irscope-cli steps shapes --function dot",
                      "loop-vectorize");
        VERIFY_PRINTS("CC=clang-22 CXX=clang++-22 irscope-cli capture -o c -- sh -c "
                      "'cmake -S shapes -B other -G Ninja -DCMAKE_BUILD_TYPE=Release && ninja -C other'",
                      "noted 3 compilations");
        VERIFY_PRINTS("irscope-cli export c --function geometry::dot -o a.o; "
                      "cmp a.o other/CMakeFiles/geometry.dir/src/geometry.cpp.o; echo same",
                      "same");
    }

    void aCargoProjectTakesTwoCommands() {
        if (!run("rustc", {"-vV"}).out.contains("LLVM version: 22.") || run("cargo", {"-V"}).status != 0)
            QSKIP("this needs cargo and a rustc with LLVM 22, which packaging/test-rust installs");
        QCOMPARE(run("cp", {"-r", source("tests/cases/projects/cargo/."), "."}).status, 0);
        VERIFY_PRINTS("MY_TOKEN=SECRET_TEXT MY_NAME=SECRET_TOO irscope-cli capture -o c -- cargo build "
                      "--release --offline\n"
                      "irscope-cli steps c --function dot | grep -q 'instcombine.*dot'\n"
                      "irscope-cli steps c --function dot --module 'shapes:(LTO)'",
                      "loop-vectorize");
        QCOMPARE(moduleNames({"c"}), (QStringList{"shapes", "seed", "shapes (build script)"}));
        const QByteArray text = cli({"show", "c", "--function=dot", "--step=0"}).out;
        QVERIFY2(text.contains("1009") && !text.contains("<badref>"), text);
        const QByteArray stored = readFile("c/compile_commands.json");
        QVERIFY2(!stored.contains("SECRET_T") && !stored.contains("jobserver"), stored);
        const QStringList units = moduleNames({"c", "--module=seed"});
        QVERIFY(units.value(0).startsWith("seed:"));
        QCOMPARE(cli({"steps", "c", "--step=1", "--module", units.last()}).status, 0);
        VERIFY_REFUSES("cp -r c downloaded; irscope-cli steps downloaded", 1, "procedural macros");
    }
};

QTEST_GUILESS_MAIN(ProjectsTest)
#include "projects.moc"
