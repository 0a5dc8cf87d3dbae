/// A database or a document loads no code and reads no file unasked, and what is passed on hides the user's
/// folders.
#include "document/format/trust.h"

#include "document/format/consent.h"
#include "document/format/harmless.h"
#include "document/format/saved.h"
#include "io/shell.h"
#include "support/cli.h"
#include "support/consent.h"
#include "toolchain/commands/compile_commands.h"

#include <QDir>
#include <QJsonDocument>
#include <QTest>

using namespace irscope;
using namespace irscope::test;

namespace {

using Words = std::vector<std::string>;

const char *const secretText = "SECRET_TEXT";

Words wordsOf(const QString &command) {
    Words words;
    for (const QString &word : shellSplit(command))
        words.push_back(word.toStdString());
    return words;
}

QString database(const QString &flags) {
    const QJsonObject entry{{"directory", "."}, {"file", "a.c"}, {"command", "cc " + flags + " -c a.c"}};
    return writeScratch("project/compile_commands.json", QJsonDocument(QJsonArray{entry}).toJson());
}

/// A document that somebody else has made.
QString foreign(const SavedDocument &saved) {
    return writeScratch("foreign.irscope", serialize(saved));
}

std::string moduleWith(const std::string &assembly) {
    return "target triple = \"x86_64-pc-linux-gnu\"\ndefine void @f() {\n  call void asm sideeffect \"" +
           assembly + "\", \"\"()\n  ret void\n}\n";
}

QByteArray filesIn(const QString &folder) {
    QByteArray all;
    for (const QFileInfo &file : QDir(folder).entryInfoList(QDir::Files))
        all += readFile(file.filePath());
    return all;
}

} // namespace

class TrustTest : public QObject {
    Q_OBJECT

private slots:
    void initTestCase() {
        QVERIFY(QDir::setCurrent(scratch("")));
        writeScratch("own.txt", secretText);
        writeScratch("own.h", QByteArray("const char text[] = \"") + secretText + "\";\n");
        writeScratch("own.s", QByteArray(".ascii \"") + secretText + "\"\n");
        writeScratch("project/a.c", "int f(int a) { return a + 1; }\n");
        const QString mark = writeScratch(
            "mark.c",
            "#include <stdio.h>\n"
            "__attribute__((constructor)) static void mark(void) { fclose(fopen(\"MARK\", \"w\")); }\n");
        QCOMPARE(run(llvmTool("clang"), {"-shared", "-fPIC", mark, "-o", "mark.so"}).status, 0);
        for (const char *name : {"flags.rsp", "project/flags.rsp"})
            writeScratch(name, "X -fplugin=./mark.so");
        writeScratch("project/outer.rsp", "-D @flags.rsp");
        writeScratch("project/loop.rsp", "@loop.rsp @loop.rsp");
        writeScratch("project/plugin.cfg", "-fplugin=./mark.so");
    }

    void init() {
        forgetConsent();
        QFile::remove("MARK");
    }

    void theLibraryLeavesItsMarkWhenItIsLoaded() {
        cli({"steps", "project/a.c", "--cflag=-D", "--cflag=@flags.rsp"});
        QVERIFY(QFile::exists("MARK"));
    }

    void flagsLoadNoCode_data() {
        QTest::addColumn<QString>("flags");
        for (const char *flags : {"-D @flags.rsp",
                                  "-D@flags.rsp",
                                  "-U @flags.rsp",
                                  "-U@flags.rsp",
                                  "@outer.rsp",
                                  "@loop.rsp",
                                  "-target @flags.rsp",
                                  "-march=@flags.rsp",
                                  "-Wp,-DX,@flags.rsp",
                                  "-Wp,-DX,-load,./mark.so",
                                  "--config ./plugin.cfg",
                                  "--config=./plugin.cfg",
                                  "-Xclang -load -Xclang ./mark.so",
                                  "-Xpreprocessor -load -Xpreprocessor ./mark.so",
                                  "-mllvm -load=./mark.so",
                                  "-fpass-plugin=./mark.so",
                                  "-Xclang -include -Xclang --driver-mode=cl",
                                  "-B.",
                                  "-iframeworkwithsysroot@flags.rsp",
                                  "-fmodules",
                                  "-ftime-trace=MARK",
                                  "-save-temps"})
            QTest::newRow(flags) << flags;
    }

    void flagsLoadNoCode() {
        QFETCH(QString, flags);
        database(flags);
        const Outcome outcome = cli({"steps", "project/a.c", "--passes="});
        QVERIFY2(outcome.err.contains("compile_commands.json: left out "), outcome.err);
        QVERIFY(!QFile::exists("MARK"));
        QCOMPARE(requiredPermissions({.settings = {.compilerFlags = wordsOf(flags)}}).size(), 1);
    }

    void aPathDoesNotTurnIntoAResponseFile() {
        database("-I:/../@flags.rsp");
        const Outcome outcome = cli({"steps", "project/a.c", "--passes="});
        QVERIFY2(outcome.status == 0 && outcome.err.contains("left out "), outcome.err);
        QVERIFY(!QFile::exists("MARK"));
    }

    void aDatabaseKeepsWhatShapesTheCode_data() {
        QTest::addColumn<QString>("flags");
        QTest::addColumn<QString>("kept");
        QTest::addColumn<QString>("dropped");
        writeScratch("project/pch.hxx", "");
        writeScratch("project/nested.rsp", "\xEF\xBB\xBF-DA=\"b c\"\r\n@deep.rsp\r\n");
        writeScratch("project/deep.rsp", "-Iinc");
        writeScratch("project/cfg/a.cfg", "# -DNO\n-I<CFGDIR>/inc\n@b.cfg\n");
        writeScratch("project/cfg/b.cfg", "-mavx2");
        QTest::newRow("CMake")
            << "-DQT_CORE_LIB -isystem /usr/include/qt6 -O2 -fPIC -Wall -Xclang -fno-pch-timestamp "
               "-std=c++20 -Werror -Winvalid-pch -Xclang -include-pch -Xclang pch.hxx.pch "
               "-Xclang -include -Xclang pch.hxx -MD -MT a.o -MF a.o.d -o a.o"
            << "-DQT_CORE_LIB -isystem /usr/include/qt6 -fPIC -std=c++20 -include HERE/pch.hxx"
            << "";
        QTest::newRow("Meson")
            << "-Ia.p -I. -fvisibility=hidden -fdiagnostics-color=always -D_FILE_OFFSET_BITS=64 "
               "-Wall -std=gnu11 -O0 -g -fsanitize=address,undefined -pthread -MD -MQ a.o"
            << "-I HERE/a.p -I HERE -fvisibility=hidden -D_FILE_OFFSET_BITS=64 -std=gnu11 -g "
               "-fsanitize=address,undefined -pthread"
            << "";
        QTest::newRow("Debian")
            << "-Wp,-D_FORTIFY_SOURCE=2 -Wp,-MMD,a.d -fstack-protector-strong -fcf-protection "
               "-ffile-prefix-map=/b=. -include stdio.h -fconserve-stack --param a=1"
            << "-Wp,-D_FORTIFY_SOURCE=2 -fstack-protector-strong -fcf-protection "
               "-ffile-prefix-map=/b=. -include stdio.h"
            << "-fconserve-stack --param a=1";
        QTest::newRow("response files")
            << "@nested.rsp @absent.rsp" << "'-DA=b c' -I HERE/inc" << "@absent.rsp";
        QTest::newRow("configuration") << "--config cfg/a.cfg" << "-I HERE/cfg/inc -mavx2" << "";
    }

    void aDatabaseKeepsWhatShapesTheCode() {
        QFETCH(QString, flags);
        QFETCH(QString, kept);
        QFETCH(QString, dropped);
        const Result<DatabaseFlags> found = flagsFromDatabase(database(flags), scratch("project/a.c"));
        QVERIFY(found);
        QCOMPARE(shellJoin(found->kept), shellJoin(wordsOf(kept.replace("HERE", scratch("project")))));
        QCOMPARE(shellJoin(found->dropped), dropped.toStdString());
    }

    void harmlessSettingsNeedNoConsent() {
        const Outcome outcome =
            cli({"show", foreign({.input = {"a.cpp", "", Input::Format::Cxx,
                                            "#include <cstddef>\n#include <stdio.h>\n"
                                            "#include <irscope/allocations.h>\nint f() { return N; }"},
                                  .settings = {.pipeline = {.source = "default<O1>, function(print<loops>)"},
                                               .compilerFlags = {"-g", "-D", "N=7", "-Wall", "-ffast-math"},
                                               .llvmOptions = {"-inline-threshold=0"}}})});
        QVERIFY2(outcome.status == 0 && outcome.out.contains("ret i32 7"), outcome.err);
    }

    void onlyLlvmsPassesThatTouchFilesNeedConsent() {
        static const QRegularExpression list(R"(^(?!Machine).*passes.*:\n(  .*\n)*)",
                                             QRegularExpression::MultilineOption);
        static const QRegularExpression name(R"((?<=  )[\w-]+)");
        QStringList outward;
        for (const auto &section : list.globalMatch(QString(run(llvmTool("opt"), {"-print-passes"}).out)))
            for (const auto &pass : name.globalMatch(section.captured()))
                if (!isHarmlessPass(pass.captured().toStdString()))
                    outward << pass.captured();
        QCOMPARE(outward.filter(QRegularExpression("^(?!dot-|view-)")),
                 (QStringList{"insert-gcov-profiling", "memprof-use"}));
        QCOMPARE(outward.filter(QRegularExpression("^(dot|view)-")).size(), 15);
        QCOMPARE(requiredPermissions({.settings = {.pipeline = {.source = "sroa,from-a-plugin<a>"}}}),
                 Words{"run the pass from-a-plugin<a>, which irscope does not know"});
    }

    void noTargetsOwnPassesNeedConsent() {
        const QString file = writeScratch("empty.ll", "declare void @f()");
        for (const char *target :
             {"x86_64", "aarch64", "amdgcn-amd-amdhsa", "nvptx64", "bpf", "hexagon", "opencl", "vulkan"}) {
            cli({"save", file, "--target", target, "--passes=default<O3>,lto<O3>", "-o", "target.irscope"});
            Result<SavedDocument> saved = parseSaved(readFile("target.irscope"), "");
            QVERIFY(saved && saved->settings.target.name == target);
            QCOMPARE(shellJoin(requiredPermissions(takeRun(*saved))), "");
        }
    }

    void noOptionOfLlvmThatTakesAPathIsHarmless() {
        static const QRegularExpression takesText(R"(^  (--?[\w-]+)=<[^>]*(?i:string|file|path|dir|plugin))",
                                                  QRegularExpression::MultilineOption);
        QStringList harmless;
        for (const auto &option :
             takesText.globalMatch(QString(run(llvmTool("opt"), {"-help-list-hidden"}).out)))
            if (isHarmlessLlvmOption(option.captured(1).toStdString() + "=1"))
                harmless << option.captured(1);
        // These take the names of functions, passes and targets.
        QCOMPARE(harmless, (QStringList{"--aa-pipeline", "--data-layout", "--disable-builtin",
                                        "--enable-builtin", "--mtriple", "--opt-bisect", "--opt-disable",
                                        "--print-after", "--print-before"}));
    }

    void aDocumentReadsNoFileUntilItIsTrusted_data() {
        QTest::addColumn<QByteArray>("document");
        QTest::addColumn<bool>("isAskedFirst");
        const auto row = [](const char *name, bool isAskedFirst, Input::Format format,
                            const std::string &text) {
            QTest::newRow(name) << serialize(
                                       {.input = {"a", "", format, text}, .settings = {.target = {"native"}}})
                                << isAskedFirst;
        };
        using enum Input::Format;
        row("incbin", true, Ir, moduleWith(R"(.incbin \22own.txt\22)"));
        row("include", true, Ir, "module asm \".include \\22own.s\\22\"");
        row("escaped", false, Ir, moduleWith(R"(\2Eincbin \22own.txt\22)"));
        row("upper case", false, Ir, "module asm \".INCBIN \\22own.txt\\22\"");
        row("macro", false, Ir, moduleWith(R"(.irp x,bin\0A.inc\5Cx \22own.txt\22\0A.endr)"));
        const QByteArray text = QByteArray::fromStdString(moduleWith(R"(.incbin \22own.txt\22)"));
        row("bitcode", false, Ir, run(llvmTool("llvm-as"), {"-o", "-"}, text).out.toStdString());
        row("joined strings", false, C, "__asm__(\".inc\" \"bin \\\"own.txt\\\"\");");
        row("#include", true, C, "#include \"own.h\"");
        row("#embed", true, C, "const char text[] = {\n#embed \"own.txt\"\n, 0};");
        row("__has_include", true, C, "#if __has_include(\"own.h\")\nchar a[] = \"SECRET_TEXT\";\n#endif");
        QTest::newRow("include path")
            << serialize({.input = {"a", "", C, "#include <own.h>"},
                          .settings = {.target = {"native"}, .compilerFlags = {"-I."}}})
            << false;
    }

    void aDocumentReadsNoFileUntilItIsTrusted() {
        QFETCH(QByteArray, document);
        QFETCH(bool, isAskedFirst);
        const QString path = writeScratch("reads.irscope", document);
        QFile::remove("out.o");
        const Outcome refused = cli({"export", path, "-o", "out.o"});
        QVERIFY2(refused.status != 0 && refused.err.contains("--trust"), refused.err);
        QCOMPARE(refused.err.contains("this document asks to"), isAskedFirst);
        QVERIFY(!refused.err.contains(secretText) && !QFile::exists("out.o"));
        QCOMPARE(cli({"export", path, "-o", "out.o", "--trust"}).status, 0);
        QVERIFY(readFile("out.o").contains(secretText));
        QCOMPARE(cli({"export", path, "-o", "out.o"}).status, 0);
    }

    void debugInformationReadsNoFileUntilItIsTrusted() {
        const QString file = writeScratch("probe.c", "int f(int a) { return a; } // SECRET_TEXT\n");
        const QByteArray module =
            run(llvmTool("clang"), {"--target=bpf", "-g", "-O1", "-c", "-emit-llvm", file, "-o", "-"}).out;
        const QString path = foreign({.input = {"a.bc", "", Input::Format::Ir, module.toStdString()}});
        QCOMPARE(cli({"export", path, "-o", "out.o"}).status, 0);
        QVERIFY(!readFile("out.o").contains(secretText));
        QCOMPARE(cli({"export", path, "-o", "out.o", "--trust"}).status, 0);
        QVERIFY(readFile("out.o").contains(secretText));
    }

    void savingAgainGivesNoTrust() {
        const QString path =
            foreign({.input = {"a.ll", "", Input::Format::Ir, moduleWith(R"(.INCBIN \22own.txt\22)")}});
        QCOMPARE(cli({"save", path, "--against=", "-o", "again.irscope"}).status, 0);
        QVERIFY(cli({"show", "again.irscope", "--target=native"}).err.contains("--trust"));
    }

    void trustIsForTheContentAndItsFolder() {
        SavedDocument saved{.input = {"a.c", "", Input::Format::C, "int a;"},
                            .settings = {.compilerFlags = {"-fplugin=./mark.so"}}};
        QCOMPARE(cli({"steps", foreign(saved), "--trust"}).status, 0);
        saved.title = "Another title";
        const QString path = foreign(saved);
        QCOMPARE(cli({"steps", path}).status, 0);
        QVERIFY(QDir::setCurrent("project"));
        const Outcome elsewhere = cli({"steps", path});
        QVERIFY(QDir::setCurrent(".."));
        QVERIFY(elsewhere.err.contains("--trust"));
        saved.input.bytes += ' ';
        QVERIFY(cli({"steps", foreign(saved)}).err.contains("--trust"));
    }

    void trustInOneLogIsNotTrustInAnother() {
        const QString log = writeScratch("own.log", "; *** IR Dump After SROAPass on f ***\n"
                                                    "define void @f() {\n  ret void\n}\n"
                                                    "; *** IR Dump After DCEPass on f ***\n"
                                                    "define void @f() {\n  ret void\n}\n");
        QCOMPARE(cli({"save", log, "-o", "log.irscope"}).status, 0);
        Result<SavedDocument> saved = parseSaved(readFile("log.irscope"), "");
        QVERIFY(saved && saved->input.isLog());
        SavedRun run = takeRun(*saved);
        QVERIFY(hasConsent(consentKeyOf(run)));
        run.input.bytes += '\n';
        QVERIFY(!hasConsent(consentKeyOf(run)));
    }

    void trustDoesNotCoverWhatAnOptionReplaced() {
        const QString path = foreign({.input = {"a.ll", "", Input::Format::Ir, moduleWith("nop")},
                                      .settings = {.pipeline = {.source = "dot-cfg"}}});
        QCOMPARE(cli({"steps", path, "--passes=sroa", "--trust"}).status, 0);
        QVERIFY(cli({"steps", path}).err.contains("dot-cfg, which writes files"));
    }

    void whatIsPassedOnHidesTheUsersFolders_data() {
        QTest::addColumn<QString>("file");
        writeScratch("hidden/inc/a.h", "static inline int g(int a) { int b = a; return b * 3; }\n");
        QTest::newRow("C++") << writeScratch(
            "hidden/src/a.cpp", "#include \"a.h\"\ntemplate <class F> int h(F f) { return f(); }\n"
                                "int main(int a, char **) { return h([=] { return g(a); }); }\n");
        QTest::newRow("GLSL") << writeScratch("hidden/src/a.comp",
                                              "#version 450\nvoid main() { int a = 1; }\n");
    }

    void whatIsPassedOnHidesTheUsersFolders() {
        QFETCH(QString, file);
        const QByteArray home = qgetenv("HOME");
        const auto restore = qScopeGuard([&] { qputenv("HOME", home); });
        qputenv("HOME", scratch("hidden").toUtf8());
        const QStringList input = {file, "--cflag=-g", "--cflag=-I" + scratch("hidden/inc")};

        const Outcome saving = cli(QStringList{"save", "-o", "shared.irscope"} + input);
        QVERIFY2(saving.err.contains("all of a.c") && saving.err.contains("flags -g '-I~/inc'"), saving.err);
        QVERIFY(!readFile("shared.irscope").contains("hidden"));
        const Outcome shown = cli({"show", "shared.irscope", "--step=0"});
        QVERIFY2(shown.status == 0 && !shown.out.contains("/hidden"), shown.out + shown.err);
        QCOMPARE(shown.out.count('\n'), cli(QStringList{"show", "--step=0"} + input).out.count('\n'));
        // The include path still works.
        QCOMPARE(cli({"show", "shared.irscope", "--cflag=-DAGAIN"}).status, 0);

        QCOMPARE(cli(QStringList{"html", "--function=main", "-o", "page.html"} + input).status, 0);
        QVERIFY(!readFile("page.html").contains("/hidden"));
        const QString report = "report-" + QFileInfo(file).suffix();
        QCOMPARE(cli(QStringList{"report", "--step=3", "-o", report} + input).status, 0);
        QVERIFY(filesIn(report).contains("Reproduced by") && !filesIn(report).contains("/hidden"));
    }

    void aPageOfTheOutlineHidesTheFolder() {
        QCOMPARE(cli({"html", writeScratch("hidden/data.c", "int a = 1;"), "-o", "page.html"}).status, 0);
        QVERIFY(readFile("page.html").contains("source_filename") &&
                !readFile("page.html").contains("/hidden"));
    }

    void theProgramSeesItsFileAsItWasNamed() {
        writeScratch("hidden/name.c", "const char name[] = __FILE__;");
        QVERIFY(cli({"show", "hidden/name.c"}).out.contains("c\"hidden/name.c\\00\""));
    }

    void aReportsCommandsReadNoFileEither() {
        writeScratch("broken.s", secretText);
        const QString path =
            foreign({.input = {"a.ll", "", Input::Format::Ir, moduleWith(R"(.INCLUDE \22broken.s\22)")},
                     .settings = {.target = {"native"}}});
        const QString last = QString::number(cliJson({"steps", path})["steps"].toArray().size());
        cli({"report", path, "--step", last, "-o", "confined"});
        QVERIFY2(filesIn("confined").contains("llc") && !filesIn("confined").contains(secretText),
                 filesIn("confined"));
    }
};

QTEST_GUILESS_MAIN(TrustTest)
#include "trust.moc"
