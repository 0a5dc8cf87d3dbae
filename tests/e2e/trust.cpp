/// A database or a document loads no code and reads no file unasked, and what is passed on hides the user's
/// folders.
#include "document/format/trust.h"

#include "document/format/consent.h"
#include "document/format/harmless.h"
#include "document/format/saved.h"
#include "io/shell.h"
#include "support/cli.h"
#include "support/consent.h"
#include "support/variables.h"
#include "toolchain/commands/command_risks.h"
#include "workspace/projects/entry_settings.h"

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
            "mark.c", "#include <stdio.h>\n"
                      "__attribute__((constructor)) static void mark(void) {\n"
                      "    fputs(\"LOADED\\n\", stderr); // A compiler's command cannot write the file.\n"
                      "    fopen(\"MARK\", \"w\");\n"
                      "}\n");
        QCOMPARE(run(llvmTool("clang"), {"-shared", "-fPIC", mark, "-o", "mark.so"}).status, 0);
        QVERIFY(QFile::copy("mark.so", "project/mark.so"));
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

    void aTrustedDatabaseLoadsItsPlugin() {
        database("-fplugin=./absent.so");
        const Outcome outcome = cli({"steps", "project/a.c", "--trust"});
        QVERIFY2(outcome.err.contains("unable to load plugin"), outcome.err);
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
                                  "-I:/../@flags.rsp",
                                  "-o x/@flags.rsp",
                                  "-Xclang=-fpass-plugin=./mark.so",
                                  "-fplugin=mark.so",
                                  "-fuse-ld=./mark",
                                  "--ld-path=./mark",
                                  "-Wl,-plugin,./mark.so",
                                  "-Wl,-mllvm,-load=./mark.so",
                                  "-Wl,@flags.rsp",
                                  "-mllvm -exec-on-ir-change=true",
                                  "-fdebug-compilation-dir -mllvm -Bx",
                                  "-ftrapv-handler -Xlinker -Bstatic",
                                  "-fnew-alignment -mllvm -Bx",
                                  "-lazy_library -mllvm -Bx",
                                  "-multiply_defined -mllvm -Bx",
                                  "-object-file-name -mllvm -Bx",
                                  "-Wl,-e,-mllvm,--error-handling-script,./mark",
                                  "--specs=plugin.cfg",
                                  "-specs ./plugin.cfg",
                                  "--frobnicate"})
            QTest::newRow(flags) << flags;
    }

    void flagsLoadNoCode() {
        QFETCH(QString, flags);
        database(flags);
        const Outcome outcome = cli({"steps", "project/a.c", "--passes="});
        QVERIFY2(outcome.status == 1 && outcome.err.contains("compile_commands.json: this project asks to"),
                 outcome.err);
        QVERIFY(!QFile::exists("MARK") && !QFile::exists("project/MARK"));
        QCOMPARE(requiredPermissions({.settings = {.compilerFlags = wordsOf(flags)}}).size(), 1);
    }

    void aDatabaseWritesNoFile() {
        database("-ftime-trace=../MARK -MD -MF ../MARK -o ../MARK -save-temps --coverage -gsplit-dwarf");
        const QStringList before = QDir("project").entryList();
        const Outcome outcome = cli({"steps", "project/a.c"});
        QVERIFY2(outcome.status == 0, outcome.err);
        QVERIFY(!QFile::exists("MARK"));
        QCOMPARE(QDir("project").entryList(), before);
    }

    void ordinaryCommandsNeedNoConsent_data() {
        QTest::addColumn<QString>("command");
        QTest::newRow("CMake") << "/usr/bin/c++ -DQT_CORE_LIB -isystem /usr/include/qt6 -O2 -fPIC -Wall "
                                  "-Xclang -fno-pch-timestamp "
                                  "-std=c++20 -Werror -Winvalid-pch -Xclang -include-pch -Xclang pch.hxx.pch "
                                  "-Xclang -include -Xclang pch.hxx -MD -MT a.o -MF a.o.d -o a.o -c -- a.cpp";
        QTest::newRow("Meson")
            << "ccache cc -Ia.p -I. -fvisibility=hidden -fdiagnostics-color=always -D_FILE_OFFSET_BITS=64 "
               "-Wall -std=gnu11 -O0 -g -fsanitize=address,undefined -pthread -MD -MQ a.o";
        QTest::newRow("gcc") << "arm-none-eabi-gcc -Wp,-D_FORTIFY_SOURCE=2 -Wp,-MMD,a.d "
                                "-fstack-protector-strong -fcf-protection "
                                "-ffile-prefix-map=/b=. -include stdio.h -fconserve-stack --param a=1 "
                                "-fno-var-tracking-assignments "
                                "-mindirect-branch=thunk-extern -Wa,--noexecstack --specs=nano.specs "
                                "-Wshadow=local -flto=auto";
        QTest::newRow("tuning")
            << "clang -Ofast -flto=thin -fveclib=libmvec -mcmodel=large -fpack-struct=2 -march=armv8.2-a+sve "
               "-mllvm -inline-threshold=0 -mllvm -unroll-runtime -mllvm -slp-vectorize-hor=false -Xclang "
               "-disable-O0-optnone "
               "-Xclang -target-feature -Xclang -avx -Xclang -fno-builtin -Rpass=inline -x c++ -gz=zlib "
               "--sysroot=/usr/aarch64";
        QTest::newRow("profiles")
            << "clang-22 -fprofile-generate=/a/b -fprofile-use=a/b.profdata -fprofile-instr-generate "
               "-fprofile-instr-use=b.profdata -fcoverage-mapping -fprofile-update=atomic "
               "-fsanitize-ignorelist=a/b.txt";
        QTest::newRow("link") << "clang++ -flto -fuse-ld=lld -Wl,--gc-sections,-z,now -Wl,-rpath,$ORIGIN "
                                 "-Wl,-mllvm -Wl,-unroll-count=2 "
                                 "-Xlinker --icf=all -shared -L. -lm a.o lib/b.a -o c.so";
        QTest::newRow("lld") << "ld.lld --hash-style=gnu -m elf_x86_64 -pie -plugin-opt=mcpu=x86-64 "
                                "-plugin-opt=O2 --lto-O3 -o a a.o -lc";
        QTest::newRow("rustc") << "rustc --crate-name a --edition=2021 src/lib.rs --emit=dep-info,link -C "
                                  "opt-level=3 -C metadata=1f "
                                  "--cfg feature=a -C extra-filename=-1f --out-dir target "
                                  "-Ctarget-feature=+avx2 -C llvm-args=-unroll-count=2";
    }

    void ordinaryCommandsNeedNoConsent() {
        QFETCH(QString, command);
        QCOMPARE(shellJoin(commandRisks(wordsOf(command), "/a/project/build", "/a/project")), "");
    }

    void aRiskIsListedAndCanBeLeftOut_data() {
        QTest::addColumn<QString>("command");
        QTest::addColumn<QString>("harmless");
        for (const char *program : {"./clang", "/a/project/bin/clang", "/proc/self/cwd/clang", "wrapper"})
            QTest::newRow(program) << program + QString(" -c a.c") << "clang-22 -c a.c";
        for (const char *flag : {"--sysroot=tools", "--gcc-toolchain=/a/project/gcc", "-fno-integrated-as",
                                 "-Xclang -load -Xclang a.so"})
            QTest::newRow(flag) << QString("clang %1 a.c").arg(flag) << "clang a.c";
        for (const char *flag :
             {"-C linker=a", "-Zcodegen-backend=a.so", "--extern a=liba.so", "-L dependency=deps",
              "--sysroot a", "--target a-b.json", "-Clink-arg=-B.", "-Cllvm-args=-load=a.so"})
            QTest::newRow(flag) << QString("rustc %1 a.rs").arg(flag) << "rustc a.rs";
        QTest::newRow("lld") << "ld.lld --load-pass-plugin=a.so a.o" << "ld.lld a.o";
    }

    void aRiskIsListedAndCanBeLeftOut() {
        QFETCH(QString, command);
        QFETCH(QString, harmless);
        QCOMPARE(commandRisks(wordsOf(command), "/a/project/build", "/a/project").size(), 1);
        QCOMPARE(shellJoin(withoutRisks(wordsOf(command), "/a/project/build", "/a/project")),
                 harmless.toStdString());
    }

    void aProjectsRustToolchainNeedsConsent() {
        const std::string folder = scratch("crate").toStdString();
        writeScratch("crate/rust-toolchain.toml", "[toolchain]\nchannel = \"stable\"\n");
        QVERIFY(commandRisks({"rustc", "a.rs"}, folder, folder).empty());
        writeScratch("crate/rust-toolchain.toml", "[toolchain]\npath = \"/a/tools\"\n");
        QCOMPARE(commandRisks({"rustc", "a.rs"}, folder, folder).size(), 1);
    }

    void cargosHomeNeedsConsent() {
        QCOMPARE(environmentRisks({"CARGO_HOME=tools", "CARGO_PKG_HOMEPAGE=a"}).size(), 1);
    }

    void aCratesSourceStartsNoProgram() {
        if (!run("rustc", {"-vV"}).out.contains("LLVM version: 22."))
            QSKIP("this needs a rustc with LLVM 22, which packaging/test-rust installs");
        const std::string text = R"(#![feature(link_arg_attribute)]
            #[link(kind = "link-arg", name = "-wrapper", modifiers = "+verbatim")]
            #[link(kind = "link-arg", name = "touch,MARK,--", modifiers = "+verbatim")]
            extern "C" {}
            fn main() {})";
        writeScratch("linked/a.rs", text.c_str());
        writeScratch(
            "linked/compile_commands.json",
            R"([{"file": "a.rs", "command": "rustc a.rs", "environment": {"RUSTC_BOOTSTRAP": "1"}}])");
        // With an LLVM option, the compiler's programs are free to write the mark.
        const QStringList arguments = {"linked", "--module=1", "--llvm-option=-inline-threshold=0"};
        const Outcome asked = cli(QStringList{"export", "-o", "program"} + arguments);
        QVERIFY2(asked.status == 1 && asked.err.contains("RUSTC_BOOTSTRAP"), asked.err);
        const Outcome outcome = cli(QStringList{"modules", "--trust"} + arguments);
        QVERIFY2(outcome.status == 0 && !QFile::exists("linked/MARK"), outcome.err);
        const QString path =
            foreign({.input = {"a.rs", "", Input::Format::Rust, text},
                     .settings = {.pipeline = {.source = "default<O0>"}, .command = {"rustc", "a.rs"}}});
        const Outcome refused = cli({"export", path, "-o", "program"});
        QVERIFY2(refused.err.contains("cannot run the linker") && refused.err.contains("--trust"),
                 refused.err);
    }

    void aDatabasesCommandIsExpanded_data() {
        QTest::addColumn<QString>("flags");
        QTest::addColumn<QString>("expanded");
        QTest::addColumn<int>("warnings");
        writeScratch("project/nested.rsp", "\xEF\xBB\xBF-DA=\"b c\"\r\n@deep.rsp\r\n");
        writeScratch("project/deep.rsp", "-Iinc");
        writeScratch("project/cfg/a.cfg", "# -DNO\n-I<CFGDIR>/inc\n@b.cfg\n");
        writeScratch("project/cfg/b.cfg", "-mavx2");
        QTest::newRow("response files") << "@nested.rsp @absent.rsp" << "'-DA=b c' -Iinc" << 1;
        QTest::newRow("configuration")
            << "-O1 --config cfg/a.cfg"
            << "--start-no-unused-arguments -IHERE/cfg/inc -mavx2 --end-no-unused-arguments -O1" << 0;
        QTest::newRow("unbuilt header") << "-Xclang -include-pch -Xclang a.pch -Xclang -include -Xclang a.h"
                                        << "-Xclang -include -Xclang a.h" << 0;
    }

    void aDatabasesCommandIsExpanded() {
        QFETCH(QString, flags);
        QFETCH(QString, expanded);
        QFETCH(int, warnings);
        const QString path = database(flags);
        const Result<std::vector<CompileEntry>> entries = readDatabase(path);
        QVERIFY(entries);
        const EntrySettings entry = settingsOfEntry(entries->front(), path);
        QCOMPARE(shellJoin(entry.settings.command),
                 shellJoin(wordsOf("cc " + expanded.replace("HERE", scratch("project")) + " -c a.c")));
        QCOMPARE(shellJoin(entry.requests), "");
        QCOMPARE(std::ssize(entry.warnings), warnings);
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
        const auto home = withVariable("HOME", scratch("hidden"));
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

    void aSavedCommandHidesTheHomeFolderAndTheEnvironment() {
        const auto home = withVariable("HOME", scratch("hidden"));
        const std::string folder = scratch("hidden").toStdString();
        const std::string text = "int f(void) { return 1; }\n";
        const std::string file = writeScratch("hidden/a.c", text.c_str()).toStdString();
        const QString path =
            foreign({.input = {file, "", Input::Format::C, text},
                     .settings = {.pipeline = {.source = "default<O1>"},
                                  .command = {"clang-22", "-O1", "-g", "-I" + folder,
                                              "-Wp,-MD," + folder + "/a.d", "-c", file},
                                  .directory = folder,
                                  .environment = {"CARGO_TOKEN=SECRET_TEXT", "SOURCE_DATE_EPOCH=1"}}});
        const Outcome saving = cli({"save", path, "--trust", "-o", "shared.irscope"});
        QVERIFY2(saving.err.contains("command clang-22 -O1") &&
                     saving.err.contains("SOURCE_DATE_EPOCH=1; the folder '~'"),
                 saving.err);
        const QByteArray shared = readFile("shared.irscope");
        QVERIFY2(!shared.contains("hidden") && !shared.contains(secretText), shared);
        QCOMPARE(cli({"show", "shared.irscope", "--cflag=-DAGAIN"}).status, 0);
    }

    void aDocumentsCommandRunsNothingUnasked_data() {
        QTest::addColumn<QByteArray>("document");
        const std::string here = scratch("").toStdString();
        const QString script = writeScratch("bin/clang-22", "#!/bin/sh\necho LOADED >&2\nexit 1\n");
        QFile::setPermissions(script, QFile::permissions(script) | QFile::ExeOwner);
        const auto row = [](const char *name, Settings settings) {
            settings.pipeline.source = "default<O1>";
            QTest::newRow(name) << serialize(
                {.input = {"a.c", "", Input::Format::C, "int a;"}, .settings = settings});
        };
        row("flag", {.command = {"clang-22", "-fplugin=./mark.so", "-c", "a.c"}});
        row("program", {.command = {script.toStdString(), "-c", "a.c"}});
        row("compiler", {.compiler = script.toStdString()});
        row("variable", {.environment = {"CCC_OVERRIDE_OPTIONS=+-fplugin=" + here + "/mark.so"}});
    }

    void aDocumentsCommandRunsNothingUnasked() {
        QFETCH(QByteArray, document);
        const QString path = writeScratch("command.irscope", document);
        const Outcome refused = cli({"steps", path});
        QVERIFY2(refused.status == 1 && refused.err.contains("this document asks to"), refused.err);
        QVERIFY(!refused.err.contains("LOADED") && !QFile::exists("MARK"));
        const Outcome trusted = cli({"steps", path, "--trust"});
        QVERIFY2(trusted.err.contains("LOADED"), trusted.err);
    }

    void aHarmlessCommandWritesNoFile() {
        const Outcome outcome =
            cli({"show", foreign({.input = {"a.c", "", Input::Format::C, "int f(void) { return 7; }"},
                                  .settings = {.pipeline = {.source = "default<O1>"},
                                               .command = {"clang-22", "-O1", "-MD", "-MF", "MARK", "-c",
                                                           "a.c", "-o", "MARK"},
                                               .directory = scratch("").toStdString()}})});
        QVERIFY2(outcome.status == 0 && outcome.out.contains("ret i32 7"), outcome.err);
        QVERIFY(!QFile::exists("MARK"));
    }

    void anLlvmOptionLetsADocumentWriteNoFile() {
        const std::string mark = scratch("MARK").toStdString();
        const Words commands[] = {{"ld.lld-22", "--gc-sections", "--print-gc-sections=" + mark, "-shared",
                                   "/usr/lib/x86_64-linux-gnu/crti.o"},
                                  {"clang-22", "-shared", "-fuse-ld=bfd", "-Wl,-Map," + mark, "a.c"}};
        for (const Words &command : commands) {
            const bool links = command.front() == "ld.lld-22";
            SavedDocument saved{.input = {"a.c", "", links ? Input::Format::Command : Input::Format::C,
                                          links ? "" : "int a;"}};
            saved.settings.pipeline.source = "default<O1>";
            saved.settings.command = command;
            saved.settings.llvmOptions = {"-inline-threshold=0"};
            const Outcome outcome =
                links ? cli({"steps", foreign(saved)}) : cli({"export", foreign(saved), "-o", "a.so"});
            QVERIFY2(!outcome.err.contains("this document asks to") && !QFile::exists("MARK"), outcome.err);
        }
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
