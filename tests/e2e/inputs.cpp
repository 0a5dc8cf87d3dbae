/// Inputs in other formats or with other line ends, and runs that lack memory, give the right result or
/// message.
#include "support/cli.h"

#include <QStringEncoder>
#include <QTest>

using namespace irscope::test;

namespace {

QByteArray module() {
    return "; A comment.\ndefine i32 @f(i32 %x) {\n  %y = add i32 %x, 0\n  ret i32 %y\n}\n";
}

QByteArray program() {
    return "// A comment.\nint f(int x) {\n  return x + __LINE__;\n}\n";
}

QByteArray shader() {
    return "#version 450\n// A comment.\nlayout(binding = 0) buffer B { int x; };\n"
           "void main() {\n  x = __LINE__;\n}\n";
}

QByteArray spirvText() {
    return "; Version: 1.3\n"
           "  OpCapability Shader ; A comment.\n"
           "  OpCapability Linkage\n"
           "  OpMemoryModel Logical GLSL450\n"
           "  %int = OpTypeInt 32 1\n";
}

QByteArray compiled(const QString &target) {
    return run(llvmTool("clang"), {"-c", "-x", "c", "--target=" + target, "-o", "-", "-"}, program()).out;
}

QByteArray withBareReturns(QByteArray text) {
    return text.replace('\n', '\r');
}

} // namespace

class InputsTest : public QObject {
    Q_OBJECT

private slots:
    void otherFormatsAreNamed_data() {
        QTest::addColumn<QString>("file");
        QTest::addColumn<QByteArray>("content");
        const auto row = [](const char *message, const char *file, const QByteArray &content) {
            QTest::newRow(message) << file << content;
        };
        const QByteArray zeros(300, '\0');
        row("it is an object file", "a.c", compiled("x86_64-linux-gnu"));
        row("an object file", "-", compiled("x86_64-windows-msvc"));
        row("a WebAssembly module", "a.bc", compiled("wasm32"));
        row("an archive", "a.a", "!<arch>\n");
        row("a DirectX container", "a.spv", "DXBC" + zeros);
        row("compressed with gzip", "a.ll.gz", "\x1F\x8B\x08" + zeros);
        row("UTF-16 text without", "a.ll", QStringEncoder(QStringEncoder::Utf16LE)(QString(module())));
        row("UTF-32", "a.ll",
            QStringEncoder(QStringEncoder::Utf32LE, QStringEncoder::Flag::WriteBom)(QString(module())));
        row("is assembly", "-", run(llvmTool("llc"), {}, module()).out);
        row("is PTX", "-", run(llvmTool("llc"), {"-mtriple=nvptx64"}, module()).out);
        row("is Rust", "-", "pub fn f() {}\n");
        row("Rust's MIR", "a.mir", "fn f() -> () {\n    bb0: {\n        return;\n    }\n}\n");
        row("is Swift", "A.SWIFT", "let x = 1\n");
        row("is Zig", "-", "const std = @import(\"std\");\n");
        row("is Fortran", "a.f90", "! A comment.\nprogram p\nend\n");
        row("is CUDA", "-", "#include <cstdio>\n__global__ void k() {}\n");
        row("is HLSL", "-", "[numthreads(1, 1, 1)]\nvoid main() {}\n");
        row("a CUDA header", "a.cuh", "__global__ void k() {}\n");
        row("is WGSL", "-", "@compute @workgroup_size(1)\nfn main() {}\n");
        row("is Metal", "-", "#include <metal_stdlib>\nkernel void k() {}\n");
        row("a compilation database", "compile_commands.json", "[\n{\n  \"directory\": \"/\"\n}\n]\n");
        row("is JSON", "-", "{\"a\": 1}\n");
        row("a dump from GCC", "a.c.254t.optimized", "\n;; Function f (f)\n\nint f ()\n{\n  <bb 2> :\n}\n");
        row("C or C++ source without its extension", "-", program());
        row("C or C++ header", "a.h", program());
        row("GLSL without its extension", "shader", shader());
        row("this text is not LLVM IR", "notes.txt", "Buy milk.\n");
    }

    void otherFormatsAreNamed() {
        QFETCH(QString, file);
        QFETCH(QByteArray, content);
        const Outcome outcome =
            file == "-" ? cli({"steps", "-"}, content) : cli({"steps", writeScratch(file, content)});
        QVERIFY2(outcome.err.contains(QTest::currentDataTag()), outcome.err);
        QCOMPARE(outcome.status, 1);
    }

    void llvmIrGoesToTheParserWhateverItsName() {
        for (const char *name : {"a.s", "a.go", "a.json", "a"})
            QCOMPARE(cli({"steps", writeScratch(name, "/* fn f() */ @__global__ = global i8 0\n" + module())})
                         .status,
                     0);
        QVERIFY(cli({"steps", "-"}, module().replace("define", "defnie"))
                    .err.contains("<stdin>:2:1: error: expected top-level entity"));
    }

    void bareReturnsEndLines_data() {
        QTest::addColumn<QByteArray>("content");
        QTest::addColumn<int>("status");
        QTest::newRow("a.ll") << "*** IR Dump After X ***\n" + module() << 0;
        QTest::newRow("a.c") << program() << 0;
        QTest::newRow("a.comp") << shader() << 0;
        QTest::newRow("a.spvasm") << spirvText() << 0;
        QTest::newRow("spirv.txt") << spirvText() << 0;
        QTest::newRow("broken.ll") << module() + "nonsense\n" << 1;
        QTest::newRow("broken.spvasm") << spirvText() + "  OpNonsense\n" << 1;
    }

    void bareReturnsEndLines() {
        QFETCH(QByteArray, content);
        QFETCH(int, status);
        const Outcome clean = cli({"show", writeScratch(QTest::currentDataTag(), content)});
        QCOMPARE(clean.status, status);
        const Outcome other = cli({"show", writeScratch(QTest::currentDataTag(), withBareReturns(content))});
        QCOMPARE(other.out, clean.out);
        QCOMPARE(other.err, clean.err);
    }

    void bareReturnsEndLinesInAnEdit() {
        const auto edited = [](const QByteArray &edit) {
            return cli({"show", writeScratch("a.ll", module()), "--passes=", "--edit",
                        "0=" + writeScratch("edit.ll", withBareReturns(edit))});
        };
        QVERIFY(edited(module().replace("%x, 0", "%x, 7")).out.contains("add i32 %x, 7"));
        QVERIFY(edited(module().replace("%x, 0", "%z, 0")).err.contains(":3:16: error"));
    }

    void aReturnInAStringConstantStays() {
        QVERIFY(cli({"show", "-", "--passes="}, "@s = constant [1 x i8] c\"\r\"\n" + module())
                    .out.contains("c\"\\0D\""));
    }

    void noBreakSpacesInSpirvTextAreNamed() {
        for (const char *name : {"a.spvasm", "a.txt"}) {
            const Outcome outcome = cli({"show", writeScratch(name, spirvText().replace(' ', "\xC2\xA0"))});
            QVERIFY2(outcome.err.contains(":2:1: error: unexpected no-break space"), outcome.err);
        }
    }

    void aCompileErrorThatMentionsMemoryIsShown() {
        for (const char *name : {"a.c", "a.comp"}) {
            const Outcome outcome =
                cli({"steps", writeScratch(name, "#error cannot allocate memory here\n")});
            QVERIFY2(outcome.err.contains("does not compile"), outcome.err);
        }
    }

    void theMemoryLimitIsNeverACrash_data() {
        QTest::addColumn<QByteArray>("content");
        QTest::newRow("a.ll") << module();
        QTest::newRow("a.c") << program();
        QTest::newRow("a.comp") << shader();
        QTest::newRow("a.log") << ("; *** IR Dump After X on f ***\n" + module()).repeated(2);
    }

    void theMemoryLimitIsNeverACrash() {
        QFETCH(QByteArray, content);
        const QString file = writeScratch(QTest::currentDataTag(), content);
        for (const QByteArray limit : {"1", "4", "8", "10", "12", "14", "16", "20", "24", "32"}) {
            const Outcome outcome = cli({"steps", file, "--memory-limit", limit});
            QVERIFY2(outcome.status == 0 ||
                         outcome.err.contains("more than " + limit + " MiB, the limit that --memory-limit"),
                     outcome.err);
        }
        // In bytes, this limit does not fit in 64 bits.
        QCOMPARE(cli({"steps", file, "--memory-limit", "17592186044417"}).status, 0);
    }
};

QTEST_GUILESS_MAIN(InputsTest)
#include "inputs.moc"
