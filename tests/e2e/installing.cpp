/// An installed tree that has been moved, its man pages and completions, and the Debian package.
#include "support/difference.h"
#include "support/programs.h"

#include <QDirIterator>
#include <QMimeDatabase>
#include <QTest>

using namespace irscope::test;

namespace {

QString installed(const QString &path) {
    return scratch("new pläce/" + path);
}

QStringList matches(const QString &text, const QString &pattern) {
    QStringList found;
    for (const QRegularExpressionMatch &match :
         QRegularExpression(pattern, QRegularExpression::MultilineOption).globalMatch(text))
        found << match.captured(1);
    return found;
}

QString helpOf(QStringList words) {
    const QString program = words.takeFirst();
    return run(installed("bin/" + program), words << "--help").out;
}

/// What the line becomes with Tab, if there is one way to complete it.
QString completed(const QString &shell, const QString &line) {
    const QString program = line.section(' ', 0, 0);
    if (shell == "zsh")
        return run("timeout", {"120", "zsh", "-f", source("tests/e2e/complete.zsh"),
                               installed("share/zsh/site-functions"), line})
            .out.trimmed();
    const QString start = line.left(line.lastIndexOf(' ') + 1);
    if (shell == "fish")
        return start + run("fish", {"--no-config", "-c", "source $argv[1]; complete -C $argv[2]",
                                    installed("share/fish/vendor_completions.d/" + program + ".fish"), line})
                           .out.split('\t')
                           .front()
                           .trimmed();
    const QStringList script = {"-c", R"(source "$0"; COMP_WORDS=("$@"); COMP_CWORD=$(($# - 1))
                                         "_$1" "$1" "${@: -1}" "${@: -2:1}"; echo "${COMPREPLY[@]}")",
                                installed("share/bash-completion/completions/" + program)};
    return start + run("bash", script + line.split(' ')).out.trimmed();
}

} // namespace

#define VERIFY_RUNS(...)                                                                                     \
    do {                                                                                                     \
        const Outcome ran = run(__VA_ARGS__);                                                                \
        QVERIFY2(ran.status == 0, ran.out + ran.err);                                                        \
    } while (false)

class Installing : public QObject {
    Q_OBJECT

private slots:
    void initTestCase() {
        qunsetenv("IRSCOPE_WORKER");
        qputenv("XDG_CONFIG_HOME", scratch("config").toUtf8());
        qputenv("XDG_DATA_HOME", scratch("data").toUtf8());
        VERIFY_RUNS(CMAKE_COMMAND, {"--install", built(""), "--prefix", scratch("old")});
        QVERIFY(QDir().rename(scratch("old"), installed("")) && QDir::setCurrent(scratch("")));
    }

    void cleanupTestCase() { QDir::setCurrent(built("")); }

    void nothingNamesTheCheckoutOrTheFirstPrefix() {
        int count = 0;
        for (QDirIterator files(installed(""), QDir::Files, QDirIterator::Subdirectories); files.hasNext();
             ++count) {
            const QByteArray bytes = readFile(files.next());
            for (const QString &folder : {source(""), built(""), scratch("old")})
                QVERIFY2(!bytes.contains(folder.toUtf8()), qPrintable(files.filePath() + " names " + folder));
        }
        QVERIFY(count > 30);
    }

    void theCommandLineOptimisesAsOptDoes() {
        const QString cli = installed("bin/irscope-cli");
        // This example includes irscope's own header.
        const QString example = installed("share/irscope/examples/image-pipeline.c");
        VERIFY_RUNS(cli, {"export", example, "--passes=", "-o", "input.ll"});
        VERIFY_RUNS(cli, {"export", "input.ll", "-o", "ours.ll"});
        VERIFY_RUNS(llvmTool("opt"), {"-S", "-passes=default<O2>", "input.ll", "-o", "theirs.ll"});
        COMPARE_MODULES(readFile("ours.ll"), readFile("theirs.ll"));
        QVERIFY(readFile("ours.ll") != readFile("input.ll"));
    }

    void theRecorderAttachesToEachCompiler_data() {
        QTest::addColumn<QStringList>("command");
        const QString cases = source("tests/cases/compilers/");
        QTest::newRow("clang") << QStringList{llvmTool("clang"), "-O3", "-fsanitize=address", "-c",
                                              cases + "kernels.c"};
        QTest::newRow("rustc") << QStringList{"rustc", "-O", "--emit=obj", cases + "source-rust.rs"};
        QTest::newRow("lld") << QStringList{llvmTool("clang"), "-O2",         "-flto",
                                            "-fuse-ld=lld",    "link-main.o", "link-parts.o"};
        VERIFY_RUNS(llvmTool("clang"), {"-O2", "-flto", "-c", cases + "link-main.c", cases + "link-parts.c"});
    }

    void theRecorderAttachesToEachCompiler() {
        QFETCH(QStringList, command);
        if (command.front() == "rustc" && !run("rustc", {"-vV"}).out.contains("LLVM version: 22."))
            QSKIP("this needs a rustc with LLVM 22, which packaging/test-rust installs");
        command << "-o" << "theirs";
        VERIFY_RUNS(command.front(), command.mid(1));
        const QString cli = installed("bin/irscope-cli");
        VERIFY_RUNS(cli, QStringList{"export", "-o", "ours", "--"} + command);
        COMPARE_MODULES(readFile("ours"), readFile("theirs"));
        VERIFY_RUNS(cli, QStringList{"export", "--disable=loop-vectorize", "-o", "scalar", "--"} + command);
        QVERIFY(readFile("scalar") != readFile("theirs"));
    }

    void aBuildIsCaptured() {
        const QString cli = installed("bin/irscope-cli");
        VERIFY_RUNS(cli, {"capture", "-o", "capture", "--", llvmTool("clang"), "-c",
                          installed("share/irscope/examples/tour.c")});
        VERIFY_RUNS(cli, {"steps", "capture", "--function", "gcd"});
    }

    void theWindowOpensAnExample() {
        VERIFY_RUNS(installed("bin/irscope"),
                    {installed("share/irscope/examples/tour.c"), "--view=cfg", "--screenshot", "window.png"});
        QVERIFY(readFile("window.png").startsWith("\x89PNG"));
    }

    void aReportUsesTheInstalledPlugin() {
        VERIFY_RUNS(installed("bin/irscope-cli"), {"report", installed("share/irscope/examples/spin-lock.ll"),
                                                   "--passes=block-layout", "--step=1", "-o", "report"});
        VERIFY_RUNS("grep", {"-rF", installed("lib/irscope/plugins/libirscope-passes.so"), "report"});
    }

    void theManPagesHaveEveryCommandAndOption() {
        const QStringList commands =
            matches(helpOf({"irscope-cli"}).section("Subcommands:", 1), "^  ([a-z-]+)  ");
        QVERIFY(commands.contains("steps") && commands.contains("bisect"));
        QHash<QString, QString> pages;
        for (const QString program : {"irscope", "irscope-cli"}) {
            const Outcome page = run("env", {"LC_ALL=C.UTF-8", "MANWIDTH=80", "man", "--warnings", "-l",
                                             installed("share/man/man1/" + program + ".1")});
            QCOMPARE(page.err, "");
            pages[program] = page.out;
        }
        QList<QStringList> invocations = {{"irscope"}, {"irscope-cli"}};
        for (const QString &command : commands) {
            QVERIFY2(pages["irscope-cli"].contains("\n   " + command + '\n'), qPrintable(command));
            invocations.append({"irscope-cli", command});
        }
        for (const QStringList &words : invocations) {
            const QStringList entries = matches(pages[words.front()], "^ {7}(?:-., )?(--[a-z-]+)");
            const QStringList flags = matches(helpOf(words), "^  (?:-.,)?(--[a-z-]+)");
            QVERIFY(flags.contains("--help"));
            for (const QString &flag : flags)
                QVERIFY2(entries.contains(flag), qPrintable(words.join(' ') + ' ' + flag));
        }
    }

    void eachShellCompletes_data() {
        QTest::addColumn<QString>("shell");
        for (const char *shell : {"bash", "zsh", "fish"})
            QTest::newRow(shell) << shell;
    }

    void eachShellCompletes() {
        QFETCH(QString, shell);
        QCOMPARE(completed(shell, "irscope-cli bis"), "irscope-cli bisect");
        QCOMPARE(completed(shell, "irscope-cli steps a.c --verif"), "irscope-cli steps a.c --verify-each");
        QCOMPARE(completed(shell, "irscope-cli graph a.c --kind res"),
                 "irscope-cli graph a.c --kind resources");
        QCOMPARE(completed(shell, "irscope --view cf"), "irscope --view cfg");
        QCOMPARE(completed(shell, "irscope-cli steps -- dpkg-de"), "irscope-cli steps -- dpkg-deb");
        // Only export has --reflect.
        QVERIFY(completed(shell, "irscope-cli export a.c --refl").contains("--reflect"));
        QVERIFY(!completed(shell, "irscope-cli steps a.c --refl").contains("--reflect"));
    }

    void theDesktopKnowsTheFileTypes() {
        const QString desktop = installed("share/applications/irscope.desktop");
        const Outcome validation = run("desktop-file-validate", {desktop});
        QCOMPARE(validation.status, 0);
        QCOMPARE(validation.out, "");

        VERIFY_RUNS("update-mime-database", {installed("share/mime")});
        qputenv("XDG_DATA_DIRS", installed("share").toUtf8());
        const QMimeDatabase types;
        const QStringList opened = matches(readFile(desktop), "^MimeType=(.*)").value(0).split(';');
        const auto typeOf = [&](const QString &file) { return types.mimeTypeForFile(file).name(); };
        for (const char *file : {"a.irscope", "a.mlir", "a.c", "a.cpp", "a.rs"})
            QVERIFY2(opened.contains(typeOf(file)), file);
        for (const QString extension : {"ll", "bc", "spv", "spvasm"}) {
            const QString file = "kernel." + extension;
            VERIFY_RUNS(installed("bin/irscope-cli"),
                        {"export", installed("share/irscope/examples/illegal-vectors.ll"), "--target=opencl",
                         "-o", file});
            QVERIFY2(opened.contains(typeOf(file)), qPrintable(typeOf(file)));
            QCOMPARE(types.mimeTypeForData(readFile(file)).name(), typeOf(file));
        }
    }

    void thePackageIsCleanUnderLintian() {
        qputenv("DEBFULLNAME", "Test build");
        qputenv("DEBEMAIL", "build@test.example");
        VERIFY_RUNS(CPACK_COMMAND, {"--config", built("CPackConfig.cmake"), "-B", scratch("package")});
        const QFileInfoList packages = QDir(scratch("package")).entryInfoList({"irscope_*.deb"});
        QCOMPARE(packages.size(), 1);
        const QString package = packages.front().filePath();
        VERIFY_RUNS("lintian", {"--fail-on", "error,warning", package});
        QCOMPARE(run("dpkg-deb", {"--field", package, "Maintainer"}).out,
                 "Test build <build@test.example>\n");
        const QByteArray needs = run("dpkg-deb", {"--field", package, "Depends"}).out;
        for (const char *name : {"libllvm22", "libqt6widgets6", "libgvc", "clang-22", "fonts-jetbrains-mono"})
            QVERIFY2(needs.contains(name), needs);
        const QByteArray wishes = run("dpkg-deb", {"--field", package, "Recommends", "Suggests"}).out;
        QVERIFY2(wishes.contains("lld-22") && wishes.contains("rustc"), wishes);
        const QByteArray files = run("dpkg-deb", {"--contents", package}).out;
        QVERIFY2(files.contains("irscope-shim.so") && files.contains("irscope-recorder-22.1.so"), files);
    }
};

QTEST_GUILESS_MAIN(Installing)
#include "installing.moc"
