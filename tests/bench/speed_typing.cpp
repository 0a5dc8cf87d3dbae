/// The row on how soon the result follows typing.
#include "probes.h"
#include "stage.h"
#include "support/programs.h"
#include "views/widgets/editor/source_editor.h"

#include <QTest>

namespace irscope::workbench {
namespace {

constexpr const char *thirtyLines = R"(int weigh(const int *values, int count) {
    int total = 0;
    for (int i = 0; i < count; ++i)
        total += values[i] * 1000;
    return total;
}

unsigned gcd(unsigned a, unsigned b) {
    while (b != 0) {
        unsigned rest = a % b;
        a = b;
        b = rest;
    }
    return a;
}

static int clamp(int value, int low, int high) {
    if (value < low)
        return low;
    return value > high ? high : value;
}

void brighten(unsigned char *pixels, int count, int amount) {
    for (int i = 0; i < count; ++i)
        pixels[i] = clamp(pixels[i] + amount, 0, 255);
}

int isPowerOfTwo(unsigned value) {
    return value != 0 && (value & (value - 1)) == 0;
}
)";

} // namespace

void measureTyping(const QString &) {
    constexpr int turns = 21;
    const QString file = test::writeScratch("typed.c", thirtyLines);
    Stage stage;
    stage.open(file);
    stage.settle();
    emit stage.window.source().code().focusRequested();
    auto *editor = qobject_cast<SourceEditor *>(stage.window.focusWidget());
    if (!editor || stage.window.viewName() != "result" || !stage.window.document.settings().target.isSet())
        qFatal("the file did not open in the editor, with its assembly");

    // The times from the last key at which the run starts, starts the compiler, and ends.
    QElapsedTimer clock;
    std::array<double, 3> reached{};
    std::array<std::vector<double>, 3> phases;
    const auto note = [&](std::size_t phase) {
        return [&, phase] { reached.at(phase) = clock.nsecsElapsed() / 1e6; };
    };
    const QObject context;
    Document &document = stage.window.document;
    QObject::connect(&document, &Document::runStarted, &context, [&] {
        note(0)();
        QObject::connect(document.run(), &Run::hostKnown, &context, note(1));
        QObject::connect(document.run(), &Run::finished, &context, note(2));
    });
    clock.start();

    // They take turns, so that a busy spell on the machine slows both alike.
    std::vector<double> ours, clang, more;
    for (int turn = 0; turn < turns; ++turn) {
        clang.push_back(millisecondsOf([&] {
            if (test::run(test::llvmTool("clang"), {"-O2", "-S", file, "-o", test::scratch("typed.s")})
                    .status != 0)
                qFatal("clang failed");
        }));
        // Each key but the last starts a run that the next one replaces, as when a person types.
        const QString factor = QString::number(1001 + 2 * turn);
        editor->moveCursor(QTextCursor::Start);
        editor->find(QRegularExpression(R"(\d{4})"));
        for (const QChar digit : factor.chopped(1)) {
            QTest::keyClick(editor, digit.toLatin1());
            QTest::qWait(80);
        }
        clock.start();
        ours.push_back(stage.press(static_cast<Qt::Key>(factor.back().unicode())));
        if (textOf(stage.window.selection.comparison()->after).find(factor.toStdString()) ==
            std::string::npos)
            qFatal("the result does not have what was typed");
        for (std::size_t phase = 0; phase < phases.size(); ++phase)
            phases.at(phase).push_back(reached.at(phase));
        more.push_back(ours.back() - clang.back());
        QTest::qWait(200);
    }
    report("Last key to the painted result, less clang -O2 -S", median(more), "ms", 100,
           QStringLiteral("%1 ms against %2 ms, %3 steps")
               .arg(qRound(median(ours)))
               .arg(qRound(median(clang)))
               .arg(number(stage.window.selection.reached())));
    report("Last key to the start of the run", median(phases[0]), "ms");
    report("Last key to the start of the compiler", median(phases[1]), "ms");
    report("Last key to the end of the run", median(phases[2]), "ms");
}

} // namespace irscope::workbench
