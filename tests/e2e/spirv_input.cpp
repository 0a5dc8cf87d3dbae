/// Loading SPIR-V and compiling GLSL.
#include "support/spirv_fixture.h"

#include <QRandomGenerator>
#include <QTest>

#include <algorithm>

using namespace irscope::test;

namespace {

QByteArray text() {
    return readFile(caseFile("bindings-collide-after-split.spvasm"));
}

QByteArray binary() {
    return binaryOf(caseFile("bindings-collide-after-split.spvasm"));
}

QByteArray asWindowsSavesIt(QByteArray content) {
    return "\xEF\xBB\xBF" + content.replace("\n", "\r\n");
}

} // namespace

class Input : public QObject {
    Q_OBJECT

private slots:
    void everyFormGivesTheSameModule_data() {
        QTest::addColumn<QString>("name");
        QTest::addColumn<QByteArray>("content");
        QTest::addColumn<QByteArray>("expected");
        const QByteArray module = binary();
        QByteArray swapped = module;
        for (qsizetype i = 0; i < swapped.size(); i += 4)
            std::reverse(swapped.begin() + i, swapped.begin() + i + 4);
        const QString wide = QChar(0xFEFF) + QString::fromUtf8(text());
        const QByteArray shader = readFile(caseFile("blur.comp"));
        const QByteArray compiled = binaryOf(caseFile("blur.comp"));
        QTest::newRow("binary") << "a.spv" << module << module;
        QTest::newRow("other byte order") << "a.spv" << swapped << module;
        QTest::newRow("text with its version") << "a.spvasm" << text() << module;
        QTest::newRow("BOM, CRLF, upper case") << "A.SPVASM" << asWindowsSavesIt(text()) << module;
        QTest::newRow("UTF-16") << "a.txt"
                                << QByteArray(reinterpret_cast<const char *>(wide.utf16()), wide.size() * 2)
                                << module;
        QTest::newRow("binary without an extension") << "a" << module << module;
        QTest::newRow("shader") << "a.comp" << shader << compiled;
        QTest::newRow("compound extension") << "a.comp.glsl" << shader << compiled;
        QTest::newRow("shader from Windows") << "A.COMP" << asWindowsSavesIt(shader) << compiled;
    }

    void everyFormGivesTheSameModule() {
        QFETCH(QString, name);
        QFETCH(QByteArray, content);
        QFETCH(QByteArray, expected);
        QCOMPARE(exported({writeScratch(name, content), "--passes="}), expected);
    }

    void standardInputIsKnownByItsContent() {
        const QByteArray expected = khronos("spirv-dis", {"-"}, spirvOpt(binary(), {"-O"}));
        QCOMPARE(cli({"show", "-"}, text()).out, expected);
        QCOMPARE(cli({"show", "-"}, binary()).out, expected);
    }

    void flagsAndIncludesReachGlslang() {
        writeScratch("size.h", "layout(local_size_x = SIZE) in;\n");
        const QByteArray shader = "#version 450\n#extension GL_GOOGLE_include_directive : require\n"
                                  "#include \"size.h\"\nvoid main() {}\n";
        for (const QByteArray &content : {shader, asWindowsSavesIt(shader)}) {
            const Outcome outcome = cli({"show", writeScratch("sized.comp", content), "--cflag=-DSIZE=37",
                                         "--vulkan-version", "1.1"});
            QVERIFY2(outcome.out.contains("LocalSize 37 1 1"), outcome.err);
            QVERIFY(outcome.out.contains("; Version: 1.3"));
        }
    }

    void aWarningDoesNotSpoilTheModule() {
        const QString path =
            writeScratch("warns.vert", "#version 450\n#extension GL_no_such : warn\nvoid main() {}\n");
        QCOMPARE(exported({path, "--passes="}), binaryOf(path));
        QVERIFY(cli({"steps", path}).err.contains("GL_no_such"));
    }

    void badInputIsRefusedWithPlaceAndCause_data() {
        QTest::addColumn<QString>("name");
        QTest::addColumn<QByteArray>("content");
        QTest::addColumn<QByteArray>("message");
        const auto row = [](const char *name, const QByteArray &content, const QByteArray &message) {
            QTest::newRow(name) << name << content << message;
        };
        QByteArray newer = binary();
        newer[5] = 9;
        QByteArray unheardOf = binary();
        unheardOf[25] = 0x7F; // The operand of the first OpCapability.
        row("newer.spv", newer, "newer.spv: this module is SPIR-V 1.9, which is too new for");
        row("newer.spvasm", text().replace("Version: 1.3", "Version: 1.10"), "SPIR-V 1.10, which is too new");
        row("capability.spv", unheardOf, "too new for");
        row("empty.spv", "", "empty.spv: there are no SPIR-V instructions");
        row("header.spv", binary().left(12), "header.spv: the SPIR-V binary is cut short");
        row("other.spv", QByteArray(64, '\0'), "magic number");
        row("typo.spvasm", "OpCapability Shader\nOpMemoryModel Logical GLSL451\n",
            "typo.spvasm:2:23: error:");
        row("invalid.spvasm", text().replace("OpReturn", ""), "invalid.spvasm: the module is not valid: ");
        row("wrong.frag", "#version 450\nvoid main() { oops; }\n", "wrong.frag:2: 'oops'");
        row("stageless.glsl", "#version 450\nvoid main() {}\n", "does not give the shader's stage");
    }

    void badInputIsRefusedWithPlaceAndCause() {
        QFETCH(QString, name);
        QFETCH(QByteArray, content);
        QFETCH(QByteArray, message);
        const Outcome outcome = cli({"steps", writeScratch(name, content)});
        QCOMPARE(outcome.status, 1);
        QVERIFY2(outcome.err.contains(message), outcome.err);
    }

    void anInvalidModuleCanBeLookedAtButNotExported() {
        const QString path =
            writeScratch("undefined.spvasm", text().replace("OpReturn", "OpBranch %nowhere"));
        const QStringList arguments = {path, "--passes=--skip-validation"};
        const Outcome graph = cli(QStringList{"graph"} + arguments);
        QVERIFY2(graph.status == 0 && graph.out.contains("OpBranch"), graph.err);
        QCOMPARE(cli(QStringList{"export", "-o", scratch("undefined.spv")} + arguments).status, 1);
    }

    void aDamagedBinaryIsRefusedExactlyWhenTheValidatorRefusesIt() {
        const QByteArray sound = binaryOf(caseFile("light.frag"));
        QRandomGenerator random(1);
        int refused = 0;
        for (int round = 0; round < 60; ++round) {
            QByteArray damaged = sound;
            if (round % 3 == 0)
                damaged.truncate(random.bounded(sound.size()));
            for (int count = round % 3; count > 0; --count)
                damaged[random.bounded(sound.size() / 4) * 4 + (round & 2)] = char(random.bounded(256));
            const QString path = writeScratch("damaged.spv", damaged);
            const Outcome outcome = cli({"steps", path, "--passes="});
            const QByteArray context = "round " + QByteArray::number(round) + ": " + outcome.err;
            QVERIFY2(outcome.status == (run("spirv-val", {path}).status == 0 ? 0 : 1), context);
            QVERIFY2(outcome.status == 0 ||
                         (outcome.err.contains("damaged.spv") && !outcome.err.contains("crashed")),
                     context);
            refused += outcome.status;
        }
        QVERIFY(refused > 30);
    }
};

QTEST_GUILESS_MAIN(Input)
#include "spirv_input.moc"
