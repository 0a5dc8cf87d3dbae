/// What the commands give for good input, judged by opt, llc, spirv-val and running the code.
#include "support/cli.h"
#include "support/difference.h"

#include <QImage>
#include <QJsonDocument>
#include <QRegularExpression>
#include <QStringEncoder>
#include <QTest>

using namespace irscope::test;

namespace {

QString tour() {
    return source("resources/examples/tour.c");
}

QString caseFile(const QString &name) {
    return source("tests/cases/inputs/" + name);
}

QByteArray exported(const QString &name, const QStringList &arguments) {
    const Outcome outcome = cli(QStringList{"export", "-o", scratch(name)} + arguments);
    return outcome.status == 0 ? readFile(scratch(name)) : "failed: " + outcome.err;
}

} // namespace

class CommandsTest : public QObject {
    Q_OBJECT

private slots:
    void codeIsWhatLlcMakesOfTheExportedBitcode_data() {
        QTest::addColumn<QString>("target");
        for (const char *target : {"native", "aarch64-linux-gnu", "riscv64-linux-gnu",
                                   "x86_64-pc-windows-msvc", "arm64-apple-macos", "wasm32"})
            QTest::newRow(target) << target;
    }

    void codeIsWhatLlcMakesOfTheExportedBitcode() {
        QFETCH(QString, target);
        const QStringList withOpt = {tour(), "--passes=module(default<O2>)", "--target", target};
        for (const QStringList &arguments : {withOpt, withOpt + QStringList{"--step", "120"}}) {
            const QByteArray bitcode = exported("out.bc", arguments);
            QVERIFY2(!bitcode.startsWith("failed"), bitcode);
            COMPARE_MODULES(exported("out.o", arguments),
                            run(llvmTool("llc"), {"-relocation-model=pic", "-filetype=obj"}, bitcode).out);
            COMPARE_MODULES(exported("out.s", arguments),
                            run(llvmTool("llc"), {"-relocation-model=pic"}, bitcode).out);
        }
    }

    void codeOfSourceIsWhatClangMakes_data() { codeIsWhatLlcMakesOfTheExportedBitcode_data(); }

    void codeOfSourceIsWhatClangMakes() {
        QFETCH(QString, target);
        QStringList flags = {"-O2", "-c", "-o-", tour()};
        if (target != "native")
            flags << "--target=" + target;
        COMPARE_MODULES(exported("out.o", {tour(), "--target", target}), run(llvmTool("clang"), flags).out);
    }

    void theProcessorAndTheLevelReachTheBackEnd() {
        const QByteArray text =
            "target triple = \"x86_64-linux-gnu\"\ndefine <8 x i32> @f(<8 x i32> %a, <8 x i32> %b) {\n"
            "  %r = mul <8 x i32> %a, %b\n  ret <8 x i32> %r\n}\n";
        const QString module = writeScratch("wide.ll", text);
        const QByteArray plain = exported("wide.s", {module, "--passes="});
        for (const auto &[ours, theirs] : {std::pair("--cpu=haswell", "-mcpu=haswell"),
                                           {"--features=+sse4.1", "-mattr=+sse4.1"},
                                           {"--codegen-level=0", "-O0"}}) {
            const QByteArray assembly = exported("wide.s", {module, "--passes=", ours});
            QCOMPARE(assembly,
                     run(llvmTool("llc"), {"-relocation-model=pic", theirs, module, "-o", "-"}).out);
            QVERIFY2(assembly != plain, ours);
        }
        QVERIFY(cli({"show", tour(), "--target=x86_64-linux-gnu", "--cpu=haswell", "--function=amplify"})
                    .out.contains("%ymm"));
    }

    void anObjectFromAnyStepComputesTheSame() {
        const QString driver = writeScratch(
            "driver.c", "int triangle(int); unsigned gcd(unsigned, unsigned); int days_in(int);\n"
                        "int main() { return triangle(10) + gcd(84, 36) + days_in(2); }");
        for (const char *step : {"0", "9", "124", "300"}) {
            exported("tour.o", {tour(), "--step", step});
            QCOMPARE(run(llvmTool("clang"), {driver, scratch("tour.o"), "-o", scratch("tour")}).status, 0);
            QCOMPARE(run(scratch("tour"), {}).status, 55 + 12 + 28);
        }
    }

    void bitcodeIsWhatOptWritesAndLoadsAgain() {
        const QString module = unoptimised("shapes.cpp");
        const QByteArray bitcode = exported("shapes.bc", {module});
        COMPARE_MODULES(bitcode, run(llvmTool("opt"), {"-O2", module, "-o", "-"}).out);
        QCOMPARE(cli({"show", scratch("shapes.bc"), "--passes="}).out,
                 run(llvmTool("opt"), {"-S", scratch("shapes.bc")}).out);
    }

    void kernelsExportAsValidSpirv_data() {
        QTest::addColumn<QStringList>("options");
        QTest::newRow("as it is") << QStringList();
        QTest::newRow("no passes") << QStringList{"--passes="};
        QTest::newRow("O0") << QStringList{"--passes=default<O0>"};
        QTest::newRow("opencl") << QStringList{"--target", "opencl"};
    }

    void kernelsExportAsValidSpirv() {
        QFETCH(QStringList, options);
        options << source("tests/cases/gpu/kernels.cl");
        const QByteArray binary = exported("kernels.spv", options);
        QVERIFY2(run("spirv-val", {scratch("kernels.spv")}).status == 0, binary);
        const QByteArray text = exported("kernels.spvasm", options);
        QCOMPARE(text.count("OpEntryPoint Kernel"), 10);
        COMPARE_MODULES(text, run("spirv-dis", {scratch("kernels.spv")}).out);
    }

    void aVulkanModuleGoesThroughTheBareBackEndUnoptimised() {
        const QString module = source("tests/cases/gpu/target-opencl.ll");
        const Outcome outcome = cli({"export", module, "--passes=", "-o", scratch("bare.spv")});
        QVERIFY2(outcome.status == 0 && outcome.err.contains("--target vulkan"), outcome.err);
        QCOMPARE(run("spirv-val", {"--target-env", "vulkan1.3", scratch("bare.spv")}).status, 0);
    }

    void retargetingIrWarns() {
        const Outcome outcome = cli({"export", unoptimised("stb_rect_pack.c"), "--target",
                                     "sparcv9-linux-gnu", "-o", scratch("sparc.s")});
        QCOMPARE(outcome.status, 0);
        QVERIFY(outcome.err.contains("warning: this IR was made for "));
        QVERIFY(readFile(scratch("sparc.s")).contains("restore"));
        QCOMPARE(cli({"steps", unoptimised("stb_rect_pack.c"), "--target", "native"}).err, "");
    }

    void aSourceIsCompiledAtThePresetsLevel() {
        QVERIFY(cli({"show", tour(), "--passes=default<Oz>", "--step", "0"}).out.contains("minsize"));
        QVERIFY(cli({"show", tour(), "--passes=default<O0>", "--step", "0"}).out.contains("optnone"));
        QVERIFY(cli({"show", tour(), "--step", "0", "--function", "gcd"}).out.contains("%a.addr = alloca"));
    }

    void flagsComeFromTheCommandLineAndTheDatabase() {
        writeScratch("my project/inc dir/answer.h", "#define ANSWER (BASE + sizeof WORD)\n");
        const QString file =
            writeScratch("my project/src/a.c", "#include <answer.h>\nint f(void) { return ANSWER; }\n");
        QCOMPARE(cli({"steps", file}).status, 1);
        const QJsonObject entry{
            {"directory", scratch("my project/build")},
            {"file", "../src/a.c"},
            {"command",
             R"(gcc -O1 "-I../inc dir" -D BASE=30 -DWORD=\"abc\" -MD -MF a.d -o a.o -c ../src/a.c)"}};
        writeScratch("my project/build/compile_commands.json", QJsonDocument(QJsonArray{entry}).toJson());
        QVERIFY(cli({"show", file, "--function", "f"}).out.contains("ret i32 34"));
        QVERIFY(cli({"show", file, "--function", "f", "--cflag=-UBASE", "--cflag=-DBASE=1"})
                    .out.contains("ret i32 5"));
        QCOMPARE(cli({"steps", file, "--compile-commands", "none"}).status, 1);
    }

    void filesAsPeopleSaveThemGiveTheSameResult_data() {
        QTest::addColumn<QString>("original");
        QTest::newRow("IR") << caseFile("pasted-dump-banner.ll");
        QTest::newRow("C") << tour();
    }

    void filesAsPeopleSaveThemGiveTheSameResult() {
        QFETCH(QString, original);
        const QByteArray clean = readFile(original);
        const QString suffix = '.' + original.section('.', -1);
        const QByteArray expected = cli({"steps", original, "--json"}).out;
        QVERIFY(expected.contains("\"changed\","));
        const QByteArray utf16 =
            QStringEncoder(QStringEncoder::Utf16LE, QStringEncoder::Flag::WriteBom)(QString(clean));
        const Outcome wide = cli({"steps", writeScratch("wide" + suffix, utf16), "--json"});
        QVERIFY(suffix == ".c" ? wide.err.contains("UTF-16")
                               : wide.out == expected); // Clang takes none, and says so.
        for (const QString &variant : {writeScratch("crlf" + suffix, QByteArray(clean).replace("\n", "\r\n")),
                                       writeScratch("bom" + suffix, "\xEF\xBB\xBF" + clean),
                                       writeScratch("UPPER" + suffix.toUpper(), clean),
                                       writeScratch("-a größe $(x) 'b'" + suffix, clean)})
            QVERIFY2(cli({"steps", variant, "--json"}).out == expected, qPrintable(variant));
    }

    void theDiffOfAnIdleStepNamesIt() {
        QVERIFY(cli({"diff", tour(), "--passes=dce,dce", "--step", "2"})
                    .out.startsWith("No difference: step 2 (dce) changed nothing."));
    }

    void noBreakSpacesAreNamedAsTheCause() {
        for (const QString &file : {writeScratch("web.ll", "define\u00A0void @f() {\n  ret void\n}\n"),
                                    writeScratch("web.spvasm", "OpCapability\u00A0Shader\n")}) {
            const Outcome refused = cli({"steps", file});
            QVERIFY(refused.status != 0);
            QVERIFY2(refused.err.contains(":1:") && refused.err.contains("no-break spaces"), refused.err);
        }
    }

    void skipsAreNumberedAsInTheRunWithoutThem() {
        const QStringList run = {caseFile("loop-deleted-by-pass.ll"),
                                 "--passes=loop(loop-deletion),loop(loop-deletion),simplifycfg"};
        QCOMPARE(strings(cliJson(QStringList("steps") + run)["steps"], "pass").value(5), "simplifycfg");
        // With the first deletion skipped, the second has a loop to run on, which makes simplifycfg step 7.
        const QStringList skips = {"--skip", "3", "--skip", "6"};
        QCOMPARE(strings(cliJson(QStringList("steps") + run + skips)["steps"], "status"),
                 (QStringList{"unchanged", "unchanged", "skipped", "unchanged", "unchanged", "changed",
                              "skipped"}));
        const QByteArray module = cli(QStringList("show") + run + skips).out;
        QVERIFY(!module.contains("spin:") && module.contains("br label %done"));
    }

    void passesOfMixedLevelsAreNestedForTheUser() {
        QCOMPARE(strings(cliJson({"steps", caseFile("loop-pass-changes-outside-loop.ll"),
                                  "--passes=sroa, globaldce, licm"})["steps"],
                         "pass"),
                 (QStringList{"sroa", "globaldce", "loop-simplify", "lcssa", "licm"}));
    }

    void changesToGlobalsAndDeclarationsAreShown() {
        const QString module =
            writeScratch("globals.ll", "target triple = \"x86_64-linux-gnu\"\n@limit = internal global i32 "
                                       "4\n@dead = internal global i32 1\n"
                                       "declare i64 @strlen(ptr)\ndefine i64 @f() {\n  %n = call i64 "
                                       "@strlen(ptr @limit)\n  ret i64 %n\n}\n");
        const QJsonValue steps = cliJson({"steps", module, "--passes=inferattrs,globaldce"})["steps"];
        QCOMPARE(strings(steps[0]["changed_globals"]), QStringList{"strlen"});
        QCOMPARE(strings(steps[1]["changed_globals"]), QStringList{"dead"});
        const QByteArray diff = cli({"diff", module, "--passes=inferattrs,globaldce"}).out;
        QVERIFY(diff.contains("- @dead = internal global i32 1\n") &&
                diff.contains("+ declare i64 @strlen(ptr captures(none))"));
    }

    void aRangeOfStepsIsOneDiff() {
        const QStringList run = {"diff", caseFile("typed-pointers.ll"), "--passes=instsimplify,instcombine"};
        QCOMPARE(cliJson(run + QStringList{"--from", "0", "--step", "2"}), cliJson(run));
        QCOMPARE(cliJson(run + QStringList{"--from", "1", "--step", "2"}),
                 cliJson(run + QStringList{"--step", "2"}));
        QVERIFY(cliJson(run + QStringList{"--step", "2"}) != cliJson(run));
    }

    void twoFilesAreComparedByStructure() {
        const QString original = caseFile("unnamed-values-renumbered.ll");
        exported("renumbered.ll", {original, "--passes=dce"});
        QJsonObject diff = cliJson({"diff", original, scratch("renumbered.ll")});
        QCOMPARE(diff, cliJson({"diff", original, "--passes=dce"}));

        // Other numbers for the same metadata are no change; other content under the same number is one.
        const QByteArray load = "define i8 @f(ptr %p) {\n  %v = load i8, ptr %p, !range !0\n  ret i8 %v\n}\n";
        const QString narrow = writeScratch("narrow.ll", load + "!0 = !{i8 0, i8 2}\n");
        diff = cliJson({"diff", narrow,
                        writeScratch("shifted.ll",
                                     "@g = global i8 0, !a !1\n" + load + "!1 = !{}\n!0 = !{i8 0, i8 2}\n"),
                        "--function", "f"});
        QCOMPARE(strings(diff["parts"]), QStringList());
        diff = cliJson({"diff", narrow, writeScratch("wider.ll", load + "!0 = !{i8 0, i8 9}\n")});
        QCOMPARE(diff["changed"].toArray().size(), 1);
    }

    void colourOnlyDecoratesTheText() {
        for (const char *command : {"steps", "show", "diff"}) {
            const QStringList arguments = {command, tour(), "--function", "amplify"};
            const QString coloured = cli(arguments + QStringList("--color=always")).out;
            QVERIFY(coloured.contains("\033["));
            QCOMPARE(QString(coloured).remove(QRegularExpression("\033\\[[0-9;]*m")), cli(arguments).out);
        }
    }

    void aNameCannotCommandTheTerminal() {
        const Outcome outcome =
            cli({"steps", "-", "--passes=dce", "--all"}, "define void @\"\\1B[2J\"() {\n  ret void\n}\n");
        QVERIFY(outcome.out.contains("\\1B[2J") && !outcome.out.contains('\033'));
    }

    void aGraphComesAsAPictureWithWeights() {
        const QString module = writeScratch("hot.ll", "define void @f(i1 %c) {\n  br i1 %c, label %a, label "
                                                      "%b, !prof !0\na:\n  ret void\nb:\n  ret void\n}\n"
                                                      "!0 = !{!\"branch_weights\", i32 3, i32 1}\n");
        QCOMPARE(strings(cliJson({"graph", module, "--passes="})["edges"], "label"),
                 (QStringList{"T 75%", "F 25%"}));
        QCOMPARE(cli({"graph", module, "--passes=", "-o", scratch("hot.PNG")}).status, 0);
        const QImage image(scratch("hot.PNG"), "PNG");
        QVERIFY(image.width() > 200 && image.convertToFormat(QImage::Format_Indexed8).colorCount() > 20);
    }

    void blockLayoutGivesTheExpectedOrdersWithRemarks() {
        const QStringList run = {source("tests/cases/block-layout/rules.ll"), "--passes=block-layout",
                                 "--function", "atomic_llvm"};
        const QJsonObject graph = cliJson(QStringList{"graph", "--diff"} + run);
        QCOMPARE(strings(graph["order"]).join(' '), "entry head swap store cas latch done");
        QVERIFY(!graph["moved"].toArray().isEmpty());
        const QStringList remarks =
            strings(cliJson(QStringList("steps") + run).value("steps")[0]["remarks"], "message");
        QCOMPARE(remarks.filter("wait for its atomic write").size(), 3);
    }
};

QTEST_GUILESS_MAIN(CommandsTest)
#include "commands.moc"
