/// Runs that are attached to clang, rustc and lld, judged by those programs: their objects and their dumps.
#include "document/document.h"
#include "document/files.h"
#include "model/listing.h"
#include "pipeline/edit.h"
#include "support/bisect_fixture.h"
#include "support/difference.h"
#include "syntax/canonical_ir.h"
#include "toolchain/commands/opt_command.h"

#include <QDirIterator>
#include <QJsonDocument>
#include <QRegularExpression>
#include <QTest>

#include <map>

using namespace irscope;
using namespace irscope::test;

#define VERIFY_RUNS(...)                                                                                     \
    do {                                                                                                     \
        const Outcome ran = __VA_ARGS__;                                                                     \
        QVERIFY2(ran.status == 0, ran.out + ran.err);                                                        \
    } while (false)

/// Exports with these arguments, and compares the file with `expected`.
#define COMPARE_EXPORT(expected, ...)                                                                        \
    do {                                                                                                     \
        QFile::remove("ours.o");                                                                             \
        const QStringList &given = __VA_ARGS__;                                                              \
        VERIFY_RUNS(cli(QStringList{"export", "-o", "ours.o"} + given));                                     \
        COMPARE_MODULES2(readFile("ours.o"), expected, qPrintable(given.join(' ')));                         \
    } while (false)

#define REQUIRE_RUSTC()                                                                                      \
    if (!hasRustc())                                                                                         \
    QSKIP("this needs a rustc with LLVM 22, which packaging/test-rust installs")

namespace {

bool hasRustc() {
    static const bool has = run("rustc", {"-vV"}).out.contains("LLVM version: 22.");
    return has;
}

QStringList words(const QString &text) {
    return text.split(' ', Qt::SkipEmptyParts);
}

QStringList clang(const QString &arguments) {
    return QStringList(llvmTool("clang")) + words(arguments);
}

QStringList rustc(const QString &arguments) {
    return words("rustc --edition=2021 " + arguments);
}

QStringList attachedTo(const QStringList &command) {
    return QStringList("--") + command;
}

Outcome run(const QStringList &command) {
    return test::run(command.front(), command.mid(1));
}

/// Runs `irscope-cli ARGUMENTS --json -- COMMAND`.
QJsonObject jsonOf(const QStringList &arguments, const QStringList &command) {
    const Outcome outcome = cli(arguments + QStringList("--json") + attachedTo(command));
    return QJsonDocument::fromJson(outcome.out).object();
}

/// Compiles the two halves of a program for link-time optimisation, and returns the command that links them.
QStringList linkCommand(const QString &flag) {
    if (const Outcome outcome = run(clang("-O2 -c link-main.c link-parts.c " + flag)); outcome.status != 0)
        qFatal("%s", outcome.err.constData());
    return clang("-O2 -fuse-ld=lld link-main.o link-parts.o -o program " + flag);
}

QStringList withFault(const QString &fault) {
    return {"-fpass-plugin=" + faultyPlugin(), "-mllvm", "-faulty-hide=" + fault};
}

QByteArray disassembly(const QString &file) {
    return run({llvmTool("llvm-objdump"), "-d", file}).out;
}

QByteArray withoutDebugInformation(const QString &object) {
    return run({llvmTool("llvm-objcopy"), "--strip-debug", object, "-"}).out;
}

/// Each file below the current folder, with its content and the time of its last change.
QMap<QString, std::pair<QByteArray, QDateTime>> allFiles() {
    QMap<QString, std::pair<QByteArray, QDateTime>> files;
    for (QDirIterator file(".", QDir::AllEntries | QDir::Hidden | QDir::NoDotAndDotDot,
                           QDirIterator::Subdirectories);
         file.hasNext();) {
        const QFileInfo info = file.nextFileInfo();
        files[info.filePath()] = {info.isDir() ? "" : readFile(info.filePath()), info.lastModified()};
    }
    return files;
}

/// Returns true if a process has this text in its environment.
bool anyProcessHas(const QByteArray &variable) {
    return std::ranges::any_of(QDir("/proc").entryList({"[0-9]*"}), [&](const QString &id) {
        QFile environment("/proc/" + id + "/environ");
        return environment.open(QIODevice::ReadOnly) && environment.readAll().contains(variable);
    });
}

/// A document whose run has ended.
struct Opened : Document {
    Opened(const QString &file, const std::string &level, Settings settings = {}) {
        settings.pipeline.source = "default<" + level + '>';
        open(*readInput(file), std::move(settings));
        start();
        wait();
    }

    [[nodiscard]] QByteArray error() const { return failure() ? failure()->message.c_str() : ""; }

    [[nodiscard]] QByteArray object() const {
        const std::unique_ptr<Run> exporting = exportAt(lastStep, ExportFormat::Object);
        exporting->wait();
        return QByteArray::fromStdString(exporting->failure() ? exporting->failure()->message
                                                              : exporting->exported());
    }

    [[nodiscard]] NodeId nodeNamed(const std::string &name) const {
        NodeId found{};
        forEachNode(settings().pipeline.passes, [&](const PassNode &node) {
            found = found == NodeId::None && node.name == name ? node.id : found;
        });
        return found;
    }

    void changePipeline(const std::function<void(Pipeline &)> &change) {
        edit("change", [&](Settings &settings) { change(settings.pipeline); });
        wait();
    }
};

/// rustc names its constants only when it writes IR, as it does for the dumps here.
QString withoutNamesOfConstants(QString text) {
    static const QRegularExpression name(R"(@(alloc_\w+|anon\.[\w.]+|\d+))");
    return text.replace(name, "@constant");
}

/// A function of IR without the numbers of metadata and attribute groups, which irscope keeps through a run.
std::string plainFunction(QString module, const std::string &name) {
    static const QRegularExpression numbers(R"((?<=!)\d+| #\d+)");
    return canonicalFunction(withoutNamesOfConstants(module.remove(numbers)).toStdString(), name);
}

/// Machine IR without slot indexes, the numbers of metadata, empty lines and the width of gaps.
QStringList plainLines(QString text) {
    static const QRegularExpression index("^(\\d+B)?\t", QRegularExpression::MultilineOption);
    static const QRegularExpression metadata("!\\d+|<0x[0-9a-f]+>");
    QStringList lines;
    for (const QString &line : withoutNamesOfConstants(text.remove(index).replace(metadata, "!")).split('\n'))
        if (!line.trimmed().isEmpty())
            lines << line.simplified();
    return lines;
}

int firstChangeBy(const QString &pass, const QString &function, const QStringList &command) {
    for (const QJsonValueConstRef each : jsonOf({"steps"}, command)["steps"].toArray())
        if (const QJsonObject step = each.toObject();
            step["pass"] == pass && strings(step["changed"]).contains(function))
            return step["index"].toInt();
    return -1;
}

QByteArray reportText(const QJsonObject &report) {
    return QFile::exists("bug/report.md") ? readFile("bug/report.md") : report["error"].toString().toUtf8();
}

Outcome reproduce() {
    return run({"env", "LLVM_DISABLE_SYMBOLIZATION=1", "bug/reproduce.sh"});
}

} // namespace

class Compilers : public QObject {
    Q_OBJECT

private slots:
    /// Each test works in a folder of its own, with a copy of the cases.
    void init() {
        static int count = 0;
        const QString folder = scratch(QString::number(++count));
        VERIFY_RUNS(run({"cp", "-r", source("tests/cases/compilers"), folder}));
        QVERIFY(QDir::setCurrent(folder));
        qputenv("PWD", folder.toUtf8());
    }

    void cleanupTestCase() { QDir::setCurrent(built("")); }

    void theObjectIsClangsOwn_data() {
        QTest::addColumn<QString>("flags");
        QTest::addColumn<QString>("file");
        for (const char *level : {"-O0", "-O1", "-O2", "-O3", "-Os", "-Oz"})
            QTest::newRow(level) << level << "kernels.c";
        for (const QString flags :
             {"-fsanitize=address", "-fsanitize=undefined", "-fprofile-generate",
              "-fprofile-use=run.profdata", "-mllvm -force-vector-width=2", "-fno-vectorize",
              "-fno-unroll-loops", "-flto=thin", "-ffunction-sections", "-march=haswell", "-ffast-math",
              "-fPIC", "-fstack-protector", "-fno-inline", "-g", "-g -gsplit-dwarf", "-mcmodel=large"})
            QTest::newRow(qPrintable(flags)) << "-O2 " + flags << "kernels.c";
        QTest::newRow("-fveclib") << "-O2 -fveclib=libmvec -fno-math-errno" << "clang-flag-veclib.c";
        QTest::newRow("Cortex-M") << "-O2 --target=arm-none-eabi -mcpu=cortex-m4" << "cortex-m.c";
        QTest::newRow("exceptions") << "-O2" << "exceptions.cpp";
    }
    void theObjectIsClangsOwn() {
        QFETCH(QString, flags);
        QFETCH(QString, file);
        if (flags.contains("-fprofile-use")) {
            VERIFY_RUNS(run(clang("-O2 -fprofile-generate kernels.c -lm -o counting")));
            VERIFY_RUNS(run(words("env LLVM_PROFILE_FILE=run.profraw ./counting")));
            VERIFY_RUNS(run({llvmTool("llvm-profdata"), "merge", "run.profraw", "-o", "run.profdata"}));
        }
        const QStringList command = clang(flags + " -c " + file);
        const QString output = QFileInfo(file).baseName() + ".o";
        VERIFY_RUNS(run(command));
        const QByteArray object = readFile(output);
        // A flag that changed nothing would prove nothing.
        if (flags.startsWith("-O2 ")) {
            VERIFY_RUNS(run(clang("-O2 -o plain.o -c " + file)));
            QVERIFY(readFile("plain.o") != object);
        }

        COMPARE_EXPORT(object, attachedTo(command));
        QStringList asSource = {file};
        for (const QString &flag : words(flags))
            asSource << "--cflag=" + flag;
        COMPARE_EXPORT(object, asSource);
        const QJsonObject entry = {{"directory", QDir::currentPath()},
                                   {"file", file},
                                   {"arguments", QJsonArray::fromStringList(command)}};
        QVERIFY(!writeFile("compile_commands.json", QJsonDocument(QJsonArray{entry}).toJson().toStdString()));
        COMPARE_EXPORT(object, {file, "--trust"});

        VERIFY_RUNS(cli(QStringList{"save", "-o", "saved.irscope"} + attachedTo(command)));
        for (const QString &name : {file, QString("kernels.h"), QString("compile_commands.json")})
            QVERIFY(QFile::remove(name));
        if (!flags.contains("-g ") && !flags.endsWith("-g")) {
            COMPARE_EXPORT(object, {"saved.irscope"});
            return;
        }
        // A document leaves the user's folder out of debug information.
        VERIFY_RUNS(cli({"export", "saved.irscope", "-o", "ours.o"}));
        QVERIFY(readFile("ours.o").contains(".debug_info"));
        COMPARE_MODULES(withoutDebugInformation("ours.o"), withoutDebugInformation(output));
    }

    void irscopesOwnOptionsReachClang_data() {
        QTest::addColumn<QString>("ours");
        QTest::addColumn<QString>("theirs");
        QTest::newRow("no option") << "clang-flag-pipeline.c" << "-O2 clang-flag-pipeline.c";
        QTest::newRow("preset") << "oz_slp.c --passes=default<Oz>" << "-Oz oz_slp.c";
        QTest::newRow("--cpu") << "cortex-m.c --target=arm-none-eabi --cpu=cortex-m4"
                               << "-O2 --target=arm-none-eabi -mcpu=cortex-m4 cortex-m.c";
        QTest::newRow("-mcpu") << "cortex-m.c --target=arm-none-eabi --cflag=-mcpu=cortex-m4"
                               << "-O2 --target=arm-none-eabi -mcpu=cortex-m4 cortex-m.c";
        QTest::newRow("LLVM option") << "kernels.c -force-vector-width=2"
                                     << "-O2 -mllvm -force-vector-width=2 kernels.c";
        QTest::newRow("gcc in a database") << "db-dropped-flags/a.c"
                                           << "--target=aarch64-linux-gnu -DFAST -fpack-struct a.c";
    }
    void irscopesOwnOptionsReachClang() {
        QFETCH(QString, ours);
        QFETCH(QString, theirs);
        const QString folder = QFileInfo(words(ours).front()).path();
        const Outcome compiled = run(QStringList{"env", "-C", folder} + clang(theirs + " -c -o -"));
        QVERIFY2(compiled.status == 0, compiled.err);
        COMPARE_EXPORT(compiled.out, words(ours));
    }

    void theObjectIsRustcsOwn_data() {
        QTest::addColumn<QString>("level");
        for (const char *level : {"0", "3", "z"})
            QTest::newRow(level) << level;
    }
    void theObjectIsRustcsOwn() {
        REQUIRE_RUSTC();
        QFETCH(QString, level);
        const QStringList command = rustc("-Copt-level=" + level + " --emit=obj source-rust.rs");
        VERIFY_RUNS(run(command));
        const QByteArray object = readFile("source-rust.o");
        COMPARE_EXPORT(object, attachedTo(command));
        COMPARE_EXPORT(object, {"source-rust.rs", "--cflag=-Copt-level=" + level});
        VERIFY_RUNS(cli(QStringList{"save", "-o", "saved.irscope"} + attachedTo(command)));
        QVERIFY(QFile::remove("source-rust.rs"));
        COMPARE_EXPORT(object, {"saved.irscope"});
    }

    void theExecutableIsLldsOwn_data() {
        QTest::addColumn<QString>("flag");
        QTest::newRow("full") << "-flto";
        QTest::newRow("thin") << "-flto=thin";
    }
    void theExecutableIsLldsOwn() {
        QFETCH(QString, flag);
        const QStringList command = linkCommand(flag);
        VERIFY_RUNS(run(command));
        VERIFY_RUNS(cli(QStringList{"export", "-o", "ours"} + attachedTo(command)));
        COMPARE_MODULES(readFile("ours"), readFile("program"));
        QVERIFY(disassembly("ours").contains("paddd"));

        VERIFY_RUNS(
            cli(words("export --function=main --disable=loop-vectorize -o scalar") + attachedTo(command)));
        QVERIFY(disassembly("scalar").contains("<main>") && !disassembly("scalar").contains("paddd"));
        VERIFY_RUNS(run("./scalar", {}));
    }

    void theStepsAreThoseThatTheCompilerPrints_data() {
        QTest::addColumn<QString>("file");
        QTest::addColumn<QString>("level");
        QTest::addColumn<QString>("flag");
        QTest::addColumn<QString>("function");
        QTest::newRow("clang") << "kernels.c" << "O3" << "-ffunction-sections" << "pick";
        QTest::newRow("ASan") << "clang-flag-pipeline.c" << "O2" << "-fsanitize=address" << "scale";
        QTest::newRow("rustc") << "source-rust.rs" << "O3" << "-Cpanic=abort" << "safe";
    }
    void theStepsAreThoseThatTheCompilerPrints() {
        QFETCH(QString, file);
        QFETCH(QString, level);
        QFETCH(QString, flag);
        QFETCH(QString, function);
        const bool isRust = file.endsWith(".rs");
        if (isRust)
            REQUIRE_RUSTC();
        // Both programs keep the names of values when they write IR.
        const Outcome printed =
            run(isRust ? rustc("-Copt-level=3 --emit=obj,llvm-ir -Cllvm-args=-print-after-all "
                               "-Cllvm-args=-print-module-scope " +
                               flag + ' ' + file)
                       : clang('-' + level +
                               " -c -fno-discard-value-names -mllvm -print-after-all "
                               "-mllvm -print-module-scope " +
                               flag + ' ' + file));
        QCOMPARE(printed.status, 0);
        const Opened opened(file, level.toStdString(),
                            {.target = {Target::native}, .compilerFlags = {flag.toStdString()}});
        QCOMPARE(opened.error(), "");
        QCOMPARE(opened.host().kind, HostKind::Compiler);
        const Trace &trace = *opened.run()->trace();
        const std::string name = function.toStdString();
        const auto textAt = [&](StepIndex step) {
            return QString::fromStdString(textOf(listGlobal(trace, *trace.findFunction(name, step), step)));
        };

        static const QRegularExpression irBanner(R"(^; \*\*\* IR Dump After (.+) on (.+) \*\*\*$)",
                                                 QRegularExpression::MultilineOption);
        static const QRegularExpression anyBanner(R"(^(?=[;# ]*\*\*\* IR Dump After ))",
                                                  QRegularExpression::MultilineOption);
        static const QRegularExpression machineDump(
            R"(\A[^\n]* \(([^ ]+)\) \*\*\*:\n.*?(# Machine code for function ([\w.]+):.*?)# End machine)",
            QRegularExpression::DotMatchesEverythingOption);
        // LLVM prints the names of classes, so each class must always stand for the same pass.
        std::map<QString, std::string> passOfClass;
        StepIndex step = StepIndex::Input;
        int machineSteps = 0;
        for (const QString &dump : QString(printed.err).split(anyBanner)) {
            const QRegularExpressionMatch banner = irBanner.match(dump);
            const QRegularExpressionMatch machine = machineDump.match(dump);
            if (banner.hasMatch()) {
                do
                    step = next(step);
                while (step < trace.latest() && trace[trace[step].start.pass] == "verify");
                const StepStart &start = trace[step].start;
                const QByteArray context = (banner.captured() + " at step %1").arg(number(step)).toUtf8();
                QVERIFY2(passOfClass.try_emplace(banner.captured(1), trace[start.pass]).first->second ==
                             trace[start.pass],
                         context);
                QVERIFY2(banner.captured(2).contains(trace[start.unit].c_str()), context);
                QVERIFY2(!plainFunction(dump, name).empty(), context);
                COMPARE_MODULES2(plainFunction(textAt(step), name), plainFunction(dump, name), context);
            } else if (machine.hasMatch() && machine.captured(3) == function &&
                       !machine.captured(1).endsWith("asm-printer")) {
                // A dump that no step follows from is that of an analysis, and shows no change.
                StepIndex found = next(step);
                while (found <= trace.latest() &&
                       (trace[trace[found].start.unit] != name ||
                        trace[trace[found].start.pass].c_str() != machine.captured(1)))
                    found = next(found);
                if (found <= trace.latest()) {
                    step = found;
                    ++machineSteps;
                }
                QCOMPARE(plainLines(textAt(step)), plainLines(machine.captured(2)));
            }
        }
        QCOMPARE(passOfClass["LoopVectorizePass"], "loop-vectorize");
        QCOMPARE(passOfClass.contains("AddressSanitizerPass"), flag == "-fsanitize=address");
        QVERIFY2(machineSteps > 50, QByteArray::number(machineSteps));
    }

    void passesCanBeUntickedAndMoved_data() {
        QTest::addColumn<QString>("file");
        QTest::newRow("clang") << "clang-flag-pipeline.c";
        QTest::newRow("rustc") << "source-rust.rs";
    }
    void passesCanBeUntickedAndMoved() {
        QFETCH(QString, file);
        const bool isRust = file.endsWith(".rs");
        if (isRust)
            REQUIRE_RUSTC();
        VERIFY_RUNS(run(isRust ? rustc("-Copt-level=3 --emit=obj " + file) : clang("-O3 -c " + file)));
        const QString theirs = QFileInfo(file).baseName() + ".o";
        QVERIFY(disassembly(theirs).contains("xmm"));
        VERIFY_RUNS(
            cli({"export", file, "--passes=default<O3>", "--disable=loop-vectorize", "-o", "scalar.o"}));
        QVERIFY(disassembly("scalar.o").contains("ret") && !disassembly("scalar.o").contains("xmm"));

        Opened opened(file, "O3");
        const NodeId node = opened.nodeNamed("loop-vectorize");
        const InsertPoint before = *insertPointBefore(opened.settings().pipeline, node);
        const NodeId follower =
            findNode(opened.settings().pipeline, before.parent)->children.at(before.index + 1).id;
        opened.changePipeline([&](Pipeline &pipeline) { moveNode(pipeline, node, {}); });
        QCOMPARE(opened.error(), "");
        QCOMPARE((*opened.run()->trace())[(*opened.run()->trace())[StepIndex{1}].start.pass],
                 "loop-vectorize");
        const QByteArray moved = opened.object();
        QVERIFY2(moved.startsWith("\177ELF"), moved);
        QVERIFY(moved != readFile(theirs));
        opened.changePipeline(
            [&](Pipeline &pipeline) { moveNode(pipeline, node, *insertPointBefore(pipeline, follower)); });
        COMPARE_MODULES(opened.object(), readFile(theirs));
    }

    void aSkipAndAnEditReachTheProgram_data() {
        QTest::addColumn<QStringList>("command");
        QTest::addColumn<QString>("function");
        QTest::addColumn<QString>("constant");
        QTest::addColumn<int>("status");
        QTest::newRow("clang") << clang("-O2 kernels.c -lm -o program") << "pick" << ", 5" << 0;
        QTest::newRow("rustc") << rustc("-O -Ccodegen-units=1 answer.rs -o program") << "answer" << ", 40"
                               << 41;
    }
    void aSkipAndAnEditReachTheProgram() {
        QFETCH(QStringList, command);
        QFETCH(QString, function);
        QFETCH(QString, constant);
        QFETCH(int, status);
        if (command.front() == "rustc")
            REQUIRE_RUSTC();
        const QString step = QString::number(firstChangeBy("function-attrs", function, command));
        const QJsonArray steps = jsonOf({"steps", "--skip", step}, command)["steps"].toArray();
        QCOMPARE(steps.at(step.toInt() - 1)["status"], "skipped");
        VERIFY_RUNS(cli(QStringList{"export", "--skip", step, "-o", "skipped"} + attachedTo(command)));
        QCOMPARE(run("./skipped", {}).status, status);

        QString text = jsonOf({"show", "--step=0", "--function", function}, command)["text"].toString();
        QVERIFY2(text.contains(constant), qPrintable(text));
        QVERIFY(!writeFile("edit.ll", text.replace(constant, ", 0").toStdString()));
        VERIFY_RUNS(cli(words("export --edit 0=edit.ll -o edited") + attachedTo(command)));
        QCOMPARE(run("./edited", {}).status, 1);
        QVERIFY(!QFile::exists("program"));
    }

    void skippingTheVectoriserInOneFunctionLeavesTheOthers() {
        const QStringList command = clang("-O2 -fveclib=libmvec -fno-math-errno -c kernels.c");
        const QString step = QString::number(firstChangeBy("loop-vectorize", "scale", command));
        VERIFY_RUNS(cli(QStringList{"export", "--skip", step, "-o", "ours.s"} + attachedTo(command)));
        QVERIFY(readFile("ours.s").contains("_ZGVbN2v_sin") && !readFile("ours.s").contains("paddd"));
        QVERIFY(run(command + words("-S -o -")).out.contains("paddd"));
    }

    void theUsersOutputsAreUntouched_data() {
        QTest::addColumn<QStringList>("command");
        QTest::newRow("clang") << clang("-O2 -g -gsplit-dwarf --coverage -MD -MF out/a.d -fstack-usage "
                                        "-ftime-trace -c kernels.c -o out/a.o");
        QTest::newRow("rustc") << rustc("-O --emit=dep-info,metadata,link --out-dir out/deps "
                                        "-C incremental=out/incremental source-rust.rs");
        QTest::newRow("lld") << clang(
            "-O2 -flto=thin -fuse-ld=lld -Wl,-Map=out/map,--thinlto-cache-dir=out/cache "
            "link-main.c link-parts.c -o out/program");
    }
    void theUsersOutputsAreUntouched() {
        QFETCH(QStringList, command);
        if (command.front() == "rustc")
            REQUIRE_RUSTC();
        QVERIFY(QDir().mkpath("out/deps"));
        for (const bool isBuilt : {false, true}) {
            if (isBuilt)
                VERIFY_RUNS(run(command));
            const auto before = allFiles();
            VERIFY_RUNS(cli(words("steps --disable=instcombine") + attachedTo(command)));
            VERIFY_RUNS(cli(QStringList{"export", "-o", scratch("elsewhere")} + attachedTo(command)));
            VERIFY_RUNS(
                cli(QStringList{"report", "--step=2", "-o", scratch("report")} + attachedTo(command)));
            QCOMPARE(allFiles().keys(), before.keys());
            QVERIFY(allFiles() == before);
        }
    }

    void gccIsRefusedWithTheWayOut() {
        const Outcome outcome = cli(words("steps -- gcc -O2 -c kernels.c"));
        QCOMPARE(outcome.status, 1);
        QVERIFY2(outcome.err.contains("gcc") && outcome.err.contains("--compiler"), outcome.err);
        QVERIFY(!QFile::exists("kernels.o"));
        COMPARE_EXPORT(run(clang("-O2 -c kernels.c -o -")).out,
                       QStringList{"--compiler", llvmTool("clang")} + words("-- gcc -O2 -c kernels.c"));
    }

    void anOlderClangOpensAsALog() {
        const QStringList command = words("clang-14 -O2 -c clang-flag-pipeline.c");
        const Outcome outcome = cli(QStringList("steps") + attachedTo(command));
        QCOMPARE(outcome.status, 0);
        QVERIFY2(outcome.err.contains("log"), outcome.err);
        QVERIFY2(outcome.out.contains("loop-vectorize"), outcome.out);
        QVERIFY(!QFile::exists("clang-flag-pipeline.o"));
        for (const char *refused : {"bisect --test=true", "report --step=1 -o bug", "export -o a.ll"})
            QVERIFY2(jsonOf(words(refused), command)["error"].toString().contains("cannot attach"), refused);
    }

    void aCompilerThatFailsIsHandledAsAWorkerIs_data() {
        QTest::addColumn<QString>("message");
        QTest::newRow("segfault") << "crashed (SIGSEGV)";
        QTest::newRow("hang") << "timed out";
        QTest::newRow("quit") << "exited with status 0";
        QTest::newRow("give-up") << "cannot divide";
        QTest::newRow("devour") << "out of memory";
    }
    void aCompilerThatFailsIsHandledAsAWorkerIs() {
        QFETCH(QString, message);
        const QString fault = QTest::currentDataTag();
        QVERIFY(QDir().mkdir("tmp"));
        QVERIFY(!writeFile("g.c", "unsigned g(unsigned a, unsigned b) { return a / b; }\n"));
        const QString variable = "TMPDIR=" + QDir("tmp").absolutePath();
        const Outcome outcome =
            run(QStringList{"env", variable, built("bin/irscope-cli"), "steps", "--json",
                            "--memory-limit=500", fault == "hang" ? "--timeout=5" : "--timeout=0"} +
                attachedTo(clang("-O2 -c g.c") + withFault(fault)));
        QVERIFY2(outcome.status == 3, outcome.err);
        const QJsonObject result = QJsonDocument::fromJson(outcome.out).object();
        const QJsonArray steps = result["steps"].toArray();
        QVERIFY(strings(steps, "pass").contains("sroa"));
        QCOMPARE(steps.last()["pass"], fault);
        QCOMPARE(steps.last()["status"], "failed");
        QVERIFY2(result["error"].toString().contains(fault + " on g") &&
                     result["error"].toString().contains(message),
                 outcome.err);
        QTRY_VERIFY(!anyProcessHas(variable.toUtf8()));
        QCOMPARE(QDir("tmp").entryList(QDir::AllEntries | QDir::Hidden | QDir::NoDotAndDotDot),
                 QStringList());
    }

    void bisectingTestsTheCompilersOwnObject() {
        const QStringList command = clang("-O2 -ffunction-sections -c kernels.c") + withFault("miscompile");
        const QString test =
            "--test=grep -qaF .text.pick {} && " + llvmTool("clang") + " {} -lm -o {}.out && {}.out";
        const QJsonObject found = jsonOf({"bisect", "--as=o", test}, command);
        QVERIFY2(found["pass"] == "miscompile", QJsonDocument(found).toJson());
        QCOMPARE(found["unit"], "pick");
    }

    void bisectingALinkTestsTheExecutable() {
        const QString test = "--test={} && ! " + llvmTool("llvm-objdump") + " -d {} | grep -q paddd";
        const QJsonObject found = jsonOf({"bisect", test}, linkCommand("-flto"));
        QVERIFY2(found["pass"] == "loop-vectorize", QJsonDocument(found).toJson());
        QCOMPARE(found["unit"], "main");
    }

    void bisectingWorksInRustc() {
        REQUIRE_RUSTC();
        const QString test = "--test=! " + llvmTool("llvm-objdump") + " -d {} | grep -q xmm";
        const QJsonObject found = cliJson({"bisect", "source-rust.rs", "--as=o", test});
        QVERIFY2(found["pass"] == "loop-vectorize", QJsonDocument(found).toJson());
        QCOMPARE(found["unit"], "safe");
    }

    void aReportRepeatsTheStep_data() {
        QTest::addColumn<QStringList>("command");
        QTest::addColumn<QString>("pass");
        QTest::addColumn<QString>("function");
        QTest::addColumn<QString>("scope");
        QTest::addColumn<QByteArray>("result");
        const auto row = [](const char *name, const QStringList &command, const char *pass,
                            const char *function, const char *scope, const char *result) {
            QTest::newRow(name) << command << pass << function << scope << QByteArray(result);
        };
        row("-mllvm", clang("-O2 -mllvm -force-vector-width=16 -c kernels.c"), "loop-vectorize", "scale",
            "pass", "<16 x i32>");
        row("-fveclib", clang("-O2 -fveclib=libmvec -fno-math-errno -c kernels.c"), "loop-vectorize", "wave",
            "pass", "_ZGVbN2v_sin");
        // The pass's options have no spelling in opt.
        row("clang's own", clang("-O2 -fsanitize=address -fsanitize-recover=address -c kernels.c"), "asan",
            "scale", "compiler", "__asan_report_load16_noabort");
        row("machine pass", clang("-O3 -ffunction-sections -c kernels.c"), "block-placement", "scale",
            "back-end", ".text.scale");
        row("Cortex-M", clang("-Os --target=arm-none-eabi -mcpu=cortex-m4 -c cortex-m.c"), "arm-isel", "d",
            "back-end", "sdiv");
        row("rustc", rustc("-O --emit=obj -Cllvm-args=-force-vector-width=16 source-rust.rs"),
            "loop-vectorize", "safe", "pass", "<16 x i16>");
        row("rustc's back end", rustc("-O --emit=obj source-rust.rs"), "block-placement", "safe", "back-end",
            ".text.safe");
        row("lld", {}, "loop-vectorize", "main", "pass", "<4 x i32>");
        row("lld's back end", {}, "x86-isel", "main", "back-end", "paddd");
    }
    void aReportRepeatsTheStep() {
        QFETCH(QStringList, command);
        QFETCH(QString, pass);
        QFETCH(QString, function);
        QFETCH(QString, scope);
        QFETCH(QByteArray, result);
        const bool links = command.isEmpty();
        if (links)
            command = linkCommand("-flto");
        const bool isRust = command.front() == "rustc";
        if (isRust)
            REQUIRE_RUSTC();
        const QString step = QString::number(firstChangeBy(pass, function, command));
        const QJsonObject report = jsonOf({"report", "-o", "bug", "--step", step}, command);
        QVERIFY2(report["reproducer"] == scope, reportText(report));
        VERIFY_RUNS(reproduce());
        QVERIFY(readFile(scope == "back-end" ? "bug/out.s" : "bug/out.ll").contains(result));
        const QString version = isRust  ? "rustc 1.* LLVM version: 22"
                                : links ? ".*LLD 22"
                                        : ".*clang version 22";
        QVERIFY2(QString(reportText(report)).contains(QRegularExpression("\nCompiler: " + version)),
                 reportText(report));
        QVERIFY2(reportText(report).contains(command.mid(1).join(' ').toUtf8()), reportText(report));
    }

    void aCrashThatOnlyLldHasGetsALinkOfTheModule() {
        const QString folder = QDir::currentPath();
        const QStringList command = linkCommand("-flto=thin").replaceInStrings("link-", folder + "/link-")
                                    << "-Wl,--load-pass-plugin=" + faultyPlugin() +
                                           ",-mllvm,-load=" + faultyPlugin() +
                                           ",-mllvm,-faulty-hide=spare-opt";
        const QJsonObject report = jsonOf({"report", "-o", "bug"}, command);
        QVERIFY2(report["reproducer"] == "compiler", reportText(report));
        QCOMPARE(run({"grep", "-rlF", folder, "bug"}).out, "");
        QVERIFY(reproduce().err.contains("Stack dump"));
    }

    void aReportLeavesOutTheFlagsThatOnlyGccHas() {
        const QStringList command = words("gcc -O2 -fconserve-stack -c kernels.c") + withFault("spare-opt");
        const QJsonObject report = jsonOf({"report", "-o", "bug", "--compiler", llvmTool("clang")}, command);
        QVERIFY2(report["reproducer"] == "compiler", reportText(report));
    }

    void aCrashThatOnlyClangHasGetsClangsCommand() {
        const QString folder = QDir::currentPath();
        const QStringList command =
            clang("-O2 -g -MD -I" + folder + "/inc -c " + folder + "/kernels.c -o " + folder + "/out.o") +
            withFault("spare-opt");
        const QJsonObject report = jsonOf({"report", "-o", "bug"}, command);
        QVERIFY2(report["reproducer"] == "compiler", reportText(report));
        QCOMPARE(report["pass"], "spare-opt");
        QCOMPARE(run({"grep", "-rlF", folder, "bug"}).out, "");
        QVERIFY(QFile::remove("kernels.c"));
        QVERIFY(reproduce().err.contains("Stack dump"));
    }

    void aCrashInClangGetsOptWithThePlugin() {
        QVERIFY(!writeFile("g.c", "unsigned g(unsigned a, unsigned b) { return a / b; }\n"));
        const QJsonObject report =
            jsonOf(words("report -o bug --reduce"), clang("-O2 -c g.c") + withFault("choke"));
        QVERIFY2(report["reproducer"] == "pass" && report["reduced"] == "reduced.ll", reportText(report));
        QVERIFY(reproduce().err.contains("on function \"g\""));
    }

    void theCopiedCommandIsTheCompilersUntilThePipelineIsEdited_data() { passesCanBeUntickedAndMoved_data(); }
    void theCopiedCommandIsTheCompilersUntilThePipelineIsEdited() {
        QFETCH(QString, file);
        if (file.endsWith(".rs"))
            REQUIRE_RUSTC();
        Opened opened(file, "O3", {.llvmOptions = {"-force-vector-width=16"}});
        const auto copied = [&] { return optCommand(opened.input(), opened.settings(), opened.host().kind); };
        const auto runCopied = [&] {
            return run({"sh", "-c", "cd / && " + QString::fromStdString(copied().text)});
        };
        QVERIFY(copied().inexact.empty());
        VERIFY_RUNS(runCopied());
        COMPARE_MODULES(readFile(QFileInfo(file).baseName() + ".o"), opened.object());

        opened.changePipeline([](Pipeline &pipeline) { disableAll(pipeline, "slp-vectorizer"); });
        QVERIFY(!copied().inexact.empty());
        const Outcome edited = runCopied();
        QVERIFY2(edited.out.contains("<16 x i"), edited.err);
        opened.changePipeline([](Pipeline &pipeline) { disableAll(pipeline, "loop-vectorize"); });
        const Outcome scalar = runCopied();
        QVERIFY2(scalar.out.contains("define") && !scalar.out.contains("<16 x i"), scalar.err);
    }
};

QTEST_GUILESS_MAIN(Compilers)
#include "compilers.moc"
