/// The answers of `explain`, against opt's printers on stb_image, and of `inlining`, against clang's remarks.
#include "document/module_at_step.h"
#include "support/cli.h"
#include "workspace/options.h"

#include <QEventLoop>
#include <QRegularExpression>
#include <QTest>

using namespace irscope;
using namespace irscope::test;

namespace {

QString text(const Spans &spans) {
    return QString::fromStdString(textOf(spans));
}

QString withoutMetadata(const QString &instruction) {
    return instruction.section(", !", 0, 0).simplified();
}

QJsonObject explain(const QString &file, const QString &function, const QString &value,
                    const QStringList &more = {}) {
    return cliJson(QStringList{"explain", file, "--function", function, "--value", value} + more);
}

} // namespace

class AnalysesTest : public QObject {
    Q_OBJECT

    Explanation ask(const FunctionLocals &locals, LocalIndex value, LocalIndex other = LocalIndex::None) {
        QEventLoop loop;
        Result<Explanation> answer = Failure{};
        module_->ask(locals, value, other, [&](Result<Explanation> given) {
            answer = std::move(given);
            loop.quit();
        });
        loop.exec();
        if (!answer)
            qFatal("%s", answer.failure().message.c_str());
        return *answer;
    }

    /// Keeps the module after the n-th step of a pass, or the last step, and returns what opt prints for it.
    QString printed(const QString &pass, int n, const QStringList &arguments) {
        const Trace &trace = *document_.run()->trace();
        StepIndex step = StepIndex::Input;
        while (step < trace.latest() && n > 0)
            n -= trace[trace[step = next(step)].start.pass] == pass.toStdString();
        module_ = std::make_unique<ModuleAtStep>(document_, step);
        const std::unique_ptr<Run> exported = document_.exportAt(step, ExportFormat::Bitcode);
        exported->wait();
        bitcode_ = writeScratch("step.bc", QByteArray::fromStdString(exported->exported()));
        return arguments.isEmpty()
                   ? QString()
                   : run(llvmTool("opt"), arguments + QStringList{"-disable-output", bitcode_}).err;
    }

    /// Visits each function that `heading` opens a part of the text for. By default only some are taken.
    void forEachFunction(const QString &all, const QString &heading, const auto &visit) {
        static const QRegularExpression some("^stbi__(zbuild|parse_zlib|convert_format$|build_huff|resample|"
                                             "vertical|bmp_parse|process_marker)");
        const Trace &trace = *document_.run()->trace();
        for (const QString &part : all.split(heading).mid(1))
            if (const QString name = part.section(QRegularExpression("['\\n]"), 0, 0);
                qEnvironmentVariableIsSet("IRSCOPE_TEST_EVERYTHING") || name.contains(some))
                visit(FunctionLocals(trace, *trace.findFunction(name.toStdString(), module_->step),
                                     module_->step),
                      part);
    }

    static void addSteps() {
        QTest::addColumn<QString>("pass");
        QTest::addColumn<int>("n");
        QTest::newRow("among the loop passes") << "indvars" << 150;
        QTest::newRow("at the end") << "" << 1;
    }

    Document document_;
    std::unique_ptr<ModuleAtStep> module_;
    QString bitcode_;

private slots:
    void initTestCase() {
        std::vector<std::string> warnings;
        QVERIFY(!openFile(document_, {.file = unoptimised("stb_image.c").toStdString()}, warnings));
        document_.start();
        document_.wait();
        QVERIFY(!document_.failure());
    }

    void scevsAndTripCountsAreThoseOfThePrinter_data() { addSteps(); }
    void scevsAndTripCountsAreThoseOfThePrinter() {
        QFETCH(QString, pass);
        QFETCH(int, n);
        static const QRegularExpression value(R"(\n  %(\S+) = .*\n  -->  (.*?) U: (\S+) S: (\S+))");
        static const QRegularExpression loop(
            R"(Loop %(\S+): (?:<multiple exits> )?(?:Unpredictable )?()"
            R"((?:constant max )?backedge-taken count)(?: is (?:i\d+ )?([^,\n]*))?)");
        int values = 0;
        int loops = 0;
        forEachFunction(
            printed(pass, n, {"-passes=print<scalar-evolution>"}), "Classifying expressions for: @",
            [&](const FunctionLocals &locals, const QString &part) {
                for (const QRegularExpressionMatch &match : value.globalMatch(part)) {
                    const Explanation answer = ask(locals, *locals.find(match.captured(1).toStdString()));
                    QCOMPARE(text(locals.resolve(answer.scev)), match.captured(2));
                    QCOMPARE(answer.unsignedRange.c_str(), match.captured(3));
                    QCOMPARE(answer.signedRange.c_str(), match.captured(4));
                    ++values;
                }
                for (const QRegularExpressionMatch &match : loop.globalMatch(part)) {
                    const Explanation::Loop answer =
                        ask(locals, *locals.find(match.captured(1).toStdString())).loop;
                    if (!match.captured(2).startsWith("constant"))
                        QCOMPARE(text(locals.resolve(answer.backedgeTakenCount)), match.captured(3));
                    else if (!match.captured(3).startsWith('-'))
                        QCOMPARE(answer.maxTripCount.c_str(),
                                 match.captured(3).isEmpty()
                                     ? ""
                                     : QString::number(match.captured(3).toULongLong() + 1));
                    ++loops;
                }
            });
        qInfo("%d values and %d counts of loops", values, loops);
        QVERIFY(values > 300 && loops > 20);
    }

    void clobbersAreThoseOfMemorySsa_data() { addSteps(); }
    void clobbersAreThoseOfMemorySsa() {
        QFETCH(QString, pass);
        QFETCH(int, n);
        static const QRegularExpression load(R"(; (MemoryUse\((\w+)\))\n  %(\S+) = load )");
        int loads = 0;
        forEachFunction(printed(pass, n, {"-passes=print<memoryssa>"}),
                        "MemorySSA for function: ", [&](const FunctionLocals &locals, const QString &part) {
                            for (const QRegularExpressionMatch &match : load.globalMatch(part)) {
                                const Explanation::Clobber answer =
                                    ask(locals, *locals.find(match.captured(3).toStdString())).clobber;
                                QCOMPARE(answer.access.c_str(), match.captured(1));
                                const QStringList definition =
                                    part.section("\n; " + match.captured(2) + " = ", 1).split('\n');
                                if (definition.front().startsWith("MemoryDef") &&
                                    !definition[1].contains("call"))
                                    QCOMPARE(withoutMetadata(text({locals.lineOf(answer.clobbers.at(0))})),
                                             withoutMetadata(definition[1]));
                                else if (definition.front().startsWith("MemoryPhi"))
                                    QCOMPARE(text(locals.resolve(answer.definition)),
                                             match.captured(2) + " = " + definition.front());
                                ++loads;
                            }
                        });
        qInfo("%d loads", loads);
        QVERIFY(loads > 100);
    }

    void aliasesAreThoseOfAaEval() {
        (void)printed("", 1, {});
        const Trace &trace = *document_.run()->trace();
        static const QRegularExpression pair(R"((No|May|Partial|Must)Alias[^:\n]*: +(.*) <-> +(.*))");
        QSet<QString> seen;
        for (const char *name :
             {"stbi__zbuild_huffman", "stbi__build_huffman", "stbi__refill_buffer", "stbi__get16be"}) {
            const Result<ValueId> function = trace.findFunction(name, module_->step);
            const FunctionLocals locals(trace, *function, module_->step);
            QMultiHash<QString, LocalIndex> accesses;
            for (std::uint32_t i = 0; i < locals.count(); ++i)
                accesses.insert(withoutMetadata(text({locals.lineOf(LocalIndex{i})})), LocalIndex{i});
            const QByteArray alone = run(llvmTool("llvm-extract"), {"--func", name, bitcode_, "-o", "-"}).out;
            const QString all = run(llvmTool("opt"),
                                    {"-passes=aa-eval", "-evaluate-aa-metadata",
                                     "-print-all-alias-modref-info", "-disable-output"},
                                    alone)
                                    .err;
            QHash<QString, int> counts;
            for (const QRegularExpressionMatch &match : pair.globalMatch(all)) {
                const QString first = withoutMetadata(match.captured(2));
                const QString second = withoutMetadata(match.captured(3));
                if (accesses.count(first) != 1 || accesses.count(second) != 1 ||
                    ++counts[match.captured(1)] > 100)
                    continue;
                QCOMPARE(ask(locals, accesses.value(first), accesses.value(second)).alias.c_str(),
                         match.captured(1).toLower());
                seen << match.captured(1);
            }
        }
        QVERIFY(seen.contains("No") && seen.contains("May") && seen.contains("Must"));
    }

    void inlineCostsAreThoseOfThePrinter() {
        const QStringList parts =
            printed("globalopt", 1, {"-passes=print<inline-cost>"}).split("Analyzing call of ").mid(1);
        const Trace &trace = *document_.run()->trace();
        static const QRegularExpression delta(R"(cost delta = (-?\d+))");
        QHash<QString, int> callsSeen;
        int calls = 0;
        for (const QString &part : parts) {
            const QString callee = part.section("...", 0, 0);
            const QString caller = part.section("(caller:", 1).section(')', 0, 0);
            const int earlier = callsSeen[caller + ' ' + callee]++;
            if (!qEnvironmentVariableIsSet("IRSCOPE_TEST_EVERYTHING") && !caller.contains("png"))
                continue;
            const FunctionLocals locals(trace, *trace.findFunction(caller.toStdString(), module_->step),
                                        module_->step);
            std::uint32_t index = 0;
            for (int skipped = 0; !text({locals.lineOf(LocalIndex{index})}).contains('@' + callee + '(') ||
                                  skipped++ < earlier;)
                ++index;
            const Explanation::Inlining answer = ask(locals, LocalIndex{index}).inlining;
            QCOMPARE(answer.cost, part.section("\n      Cost: ", 1).section('\n', 0, 0).toInt());
            QCOMPARE(answer.threshold, part.section("\n      Threshold: ", 1).section('\n', 0, 0).toInt());
            int sum = 0;
            for (const QRegularExpressionMatch &match : delta.globalMatch(part))
                sum += match.captured(1).toInt();
            for (const Explanation::CalleeInstruction &instruction : answer.instructions)
                sum -= instruction.cost;
            QCOMPARE(sum, 0);
            ++calls;
        }
        qInfo("%d calls", calls);
        QVERIFY(calls > 50);
    }

    void aRecursiveCallCostsWhatThePrinterSays() {
        const QString file = scratch("fib.ll");
        QCOMPARE(cli({"export",
                      writeScratch("fib.c", "int fib(int n) { return n < 2 ? n : fib(n - 1) * fib(n - 2); }"),
                      "--passes=sroa", "-o", file})
                     .status,
                 0);
        const QString report =
            run(llvmTool("opt"), {"-passes=print<inline-cost>", "-disable-output", file}).err;
        for (const auto &[index, call] : {std::pair(1, "call"), {2, "call2"}})
            QCOMPARE(explain(file, "fib", call, {"--passes="})["inline"][u"cost"],
                     report.section("\n      Cost: ", index).section('\n', 0, 0).toInt());
    }

    void bitsRangesAndCountsHaveTheirDocumentedForm() {
        const QString file = writeScratch("bits.ll", R"(define i8 @f(i8 %x, ptr noalias %p, ptr %q) {
entry:
  %low = and i8 %x, 28
  %set = or i8 %low, 1
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, 100
  br i1 %more, label %loop, label %end
end:
  ret i8 %set
})");
        const QJsonObject set = explain(file, "f", "entry:1", {"--step=0"});
        QCOMPARE(set["known_bits"], QJsonObject({{"zero", "0xe2"}, {"one", "0x1"}}));
        QCOMPARE(set["range"], "[1,30)");
        for (const char *key : {"loop", "clobber", "alias", "inline", "uniform"})
            QVERIFY2(set[key].isNull(), key);
        const QJsonObject counter = explain(file, "f", "%i", {"--step=0"});
        QCOMPARE(counter["loop"][u"trip_count"], 100);
        QCOMPARE(counter["loop"][u"max_trip_count"], 100);
        QCOMPARE(explain(file, "f", "p", {"--step=0", "--with=q"})["alias"], "no");
        QVERIFY(explain(file, "f", "lwo", {"--step=0"})["error"].toString().contains("Did you mean 'low'"));
        QVERIFY(explain(file, "f", "loop:4", {"--step=0"})["error"].toString().contains(
            "that block's last is 3"));
    }

    void aLoopNamesItsDependencesAndALoadItsClobber() {
        const QString file = source("tests/cases/why/scalar.c");
        const QJsonObject load = explain(file, "brighten", "for.body:1");
        QVERIFY2(load["clobber"].toString().contains("store i8"), qPrintable(load["clobber"].toString()));
        const QJsonValue loop = explain(file, "shift", "for.body",
                                        {"--passes=sroa,simplifycfg,loop(loop-rotate,indvars)"})["loop"];
        QCOMPARE(loop[u"trip_count"], 1000);
        QVERIFY(strings(loop[u"dependences"], "kind").contains("Backward"));
        QVERIFY(strings(loop[u"dependences"], "destination").front().startsWith("store i32"));
    }

    void theInlinersDecisionIsThatOfItsRemark() {
        const QString file = source("tests/cases/why/scalar.c");
        for (const QString level : {"-O2", "-O3", "-Os"}) {
            // Without -Rpass-missed, the inliner stops counting once it is past the threshold.
            const QJsonValue remark =
                cliJson({"remarks", file, "--cflag=" + level, "--function=either", "--pass=inline",
                         "--cflag=-Rpass-missed=inline"})["remarks"][0];
            const QJsonValue decision =
                explain(file, "either", "entry:0",
                        {"--cflag=" + level,
                         "--step=" + QString::number(remark[u"step"].toInt() - 1)})["inline"][u"decision"];
            QCOMPARE(decision[u"inlines"], false);
            QVERIFY2(remark[u"message"].toString().contains(
                         QStringLiteral("threshold=%1)").arg(decision[u"threshold"].toInt())),
                     qPrintable(remark[u"message"].toString()));
        }
    }

    void valuesOnAGpuAreUniformOrDivergent_data() {
        QTest::addColumn<QString>("target");
        QTest::newRow("OpenCL") << "opencl";
        QTest::newRow("AMDGPU") << "amdgcn-amd-amdhsa";
    }
    void valuesOnAGpuAreUniformOrDivergent() {
        QFETCH(QString, target);
        const QString file = source("tests/cases/why/divergence.cl");
        const auto isUniform = [&](const char *value) -> QJsonValue {
            return explain(file, "scale", value, {"--target", target})["uniform"];
        };
        QCOMPARE(isUniform("n"), true);
        QCOMPARE(isUniform("idxprom.i"), false);
        QCOMPARE(isUniform("mul5.i"), true);
        QCOMPARE(isUniform("merged.0.i.lcssa"), false);
    }

    void aFunctionsFateIsThatInClangsRemarks() {
        const QString file = source("tests/cases/sources/stb_image.c");
        const QString said = run(llvmTool("clang"),
                                 {"-O2", "-S", "-emit-llvm", "-o", scratch("stb.ll"), "-Rpass=inline", file})
                                 .err;
        const QString code = readFile(scratch("stb.ll"));
        for (const QString callee : {"stbi__get16be", "stbi__paeth"}) {
            QStringList expected;
            for (const auto &match :
                 QRegularExpression('\'' + callee + "' inlined into '(.*?)'").globalMatch(said))
                expected << match.captured(1);
            const QJsonObject fate = cliJson({"inlining", file, "--function", callee});
            QCOMPARE(strings(fate["inlined_into"], "caller"), expected);
            int kept = 0;
            for (const QJsonValueConstRef caller : fate["kept_in"].toArray()) {
                kept += caller[u"calls"].toInt();
                QVERIFY2(caller[u"reason"].toString().contains("cost="),
                         qPrintable(caller[u"reason"].toString()));
            }
            QCOMPARE(kept, code.count(QRegularExpression("call .*@" + callee + "\\(")));
            QCOMPARE(fate["deleted"].isNull(), code.contains('@' + callee + '('));
            QVERIFY(kept > 0 || !expected.isEmpty());
        }
    }

    void cleanupTestCase() { module_.reset(); }
};

QTEST_GUILESS_MAIN(AnalysesTest)
#include "analyses.moc"
