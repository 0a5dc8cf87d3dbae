#include "support/random_inputs.h"

#include <QRegularExpression>

#include <array>
#include <random>

namespace irscope::test {
namespace {

Graph randomGraph(std::mt19937 &random) {
    Graph graph(2 + random() % 22);
    const int size = graph.size();
    for (int block = 0; block < size; ++block)
        for (int edges = block > 0 && random() % 9 == 0 ? 0 : 1 + random() % 3; edges > 0; --edges)
            graph[block] << (block + 1 < size && random() % 3
                                 ? block + 1 + random() % std::min(3, size - block - 1)
                                 : 1 + random() % (size - 1));
    return graph;
}

/// Each block calls @step with its number and branches on the result. With `fixUps` there are atomics and
/// small blocks; without, every block is too big to be a break block, and the result is the base order.
QByteArray functionOf(const QString &name, const Graph &graph, bool fixUps, std::mt19937 &random) {
    QString text = "define void @" + name + "() {\n";
    for (int block = 0; block < graph.size(); ++block) {
        text += QString("b%1:\n  %s%1 = call i32 @step(i32 %1)\n").arg(block);
        if (!fixUps)
            text += "  fence acquire\n  fence release\n";
        else if (random() % 3 == 0)
            text += QString("  %r%1 = load atomic i32, ptr @flag acquire, align 4\n").arg(block);
        else if (random() % 2 == 0)
            text += "  store atomic i32 1, ptr @flag release, align 4\n";
        if (graph[block].isEmpty()) {
            text += "  ret void\n";
            continue;
        }
        text += QString("  switch i32 %s%1, label %b%2 [").arg(block).arg(graph[block].front());
        for (int edge = 1; edge < graph[block].size(); ++edge)
            text += QString(" i32 %1, label %b%2").arg(edge).arg(graph[block][edge]);
        text += " ]\n";
    }
    return (text + "}\n").toUtf8();
}

} // namespace

RandomModule::RandomModule(int count, bool fixUps, unsigned seed) {
    std::mt19937 random(count + seed);
    for (int number = 0; number < count; ++number) {
        const QString name = QString("f%1").arg(number);
        graphs[name] = randomGraph(random);
        text += functionOf(name, graphs[name], fixUps, random);
    }
}

QByteArray randomVectorProgram(unsigned seed) {
    std::mt19937 random(seed);
    const auto pick = [&](const auto &list) { return list[random() % std::size(list)]; };
    const int lanes = pick(std::array{1, 3, 5, 6, 7, 8, 12, 16, 24, 32});
    const bool isReal = seed % 4 == 0;
    const int bits =
        isReal ? pick(std::array{32, 64}) : pick(std::array{1, 3, 8, 8, 16, 24, 32, 32, 33, 64, 96});
    QString text = R"(
@in = global [1024 x i8] c"$BYTES", align 64
@out = global [8192 x i8] zeroinitializer, align 64
declare i64 @write(i32, ptr, i64)
define internal $V @mix($V %a, $V %b, i32 %i) alwaysinline {
  %c = $CMP $V %a, %b
  %d = $OP $V %a, %b
  %s = select <$N x i1> %c, $V %d, $V %b
  %e = extractelement $V %a, i32 %i
  %r = insertelement $V %s, $E %e, i32 $LANE
  %mask = bitcast <$N x i1> %c to i$N
  %wide = zext i$N %mask to i64
  store i64 %wide, ptr getelementptr (i8, ptr @out, i32 8)
  ret $V %r
}
define i32 @main() {
entry:
  %a = load $V, ptr @in, align 1
  %b = load $V, ptr getelementptr (i8, ptr @in, i32 512), align 1
  br label %loop
loop:
  %i = phi i32 [0, %entry], [%next, %loop]
  %v = phi $V [%a, %entry], [%turned, %loop]
  %mixed = call $V @mix($V %v, $V %b, i32 %i)
  %turned = shufflevector $V %mixed, $V %a, <$N x i32> <$MASK>
  %only = load $V, ptr getelementptr (i8, ptr @in, i32 64), align 1
  %lane = extractelement $V %only, i32 %i
  %bits = bitcast $E %lane to i$B
  %low = $RESIZE i$B %bits to i40
  %slot = getelementptr i64, ptr getelementptr (i8, ptr @out, i32 4096), i32 %i
  store i40 %low, ptr %slot
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, $N
  br i1 %more, label %loop, label %done
done:
  %sum = call $E @llvm.vector.reduce.$REDUCE($V %turned)
  %sumBits = bitcast $E %sum to i$B
  %sumWide = sext i$B %sumBits to i128
  store i128 %sumWide, ptr getelementptr (i8, ptr @out, i32 16)
  %asIntegers = bitcast $V %turned to <$N x i$B>
  %all = zext <$N x i$B> %asIntegers to <$N x i128>
  store <$N x i128> %all, ptr getelementptr (i8, ptr @out, i32 64), align 1
  call i64 @write(i32 1, ptr @out, i64 8192)
  ret i32 0
})";
    // lli misreads some vectors whose lanes are not whole bytes, so packedLanesAreRead covers their loads.
    if (bits % 8 != 0)
        text.replace(QRegularExpression(R"((%\w+) = load \$V(.*))"),
                     "\\1.wide = load <$N x i64>\\2\n  \\1 = trunc <$N x i64> \\1.wide to $V");
    QString bytes;
    // Without the highest bit of an exponent no float is a NaN, whose payload may differ.
    for (int at = 0; at < 1024; ++at)
        bytes += QString::asprintf("\\%02X", unsigned(random() & (isReal ? 0xbf : 0xff)));
    QStringList mask;
    for (int lane = 0; lane < lanes; ++lane)
        mask << "i32 " + QString::number(random() % (2UL * lanes));
    text.replace("$CMP", isReal ? "fcmp olt" : pick(std::array{"icmp slt", "icmp uge", "icmp ne"}));
    text.replace("$OP", isReal ? "fsub" : pick(std::array{"add", "sub", "mul", "xor"}));
    text.replace("$REDUCE", isReal ? "fmax" : pick(std::array{"add", "smin", "umax"}));
    text.replace("$RESIZE", bits < 40 ? "sext" : "trunc").replace("$MASK", mask.join(", "));
    text.replace("$LANE", QString::number(random() % lanes)).replace("$V", "<$N x $E>");
    text.replace("$E", !isReal ? "i$B" : bits == 32 ? "float" : "double").replace("$BYTES", bytes);
    return text.replace("$N", QString::number(lanes)).replace("$B", QString::number(bits)).toUtf8();
}

QByteArray randomGotoKernel(unsigned seed) {
    std::mt19937 random(seed);
    const unsigned blocks = 3 + random() % 8;
    const auto jump = [&] { return "goto b" + std::to_string(random() % blocks) + "; "; };
    std::string code = "kernel void k(global uint *in, global uint *out) {\n"
                       "uint i = get_global_id(0), x = in[i], y = i, fuel = 40;\n";
    for (unsigned block = 0; block < blocks; ++block) {
        code +=
            "b" + std::to_string(block) + ": x = x * 1664525u + y + " + std::to_string(random() % 999) + "; ";
        code += random() % 2 ? "y ^= x >> 9; " : "";
        code += "if (--fuel == 0) goto done; ";
        const unsigned kind = random() % 6;
        if (kind == 0)
            code += "if (x >> 28 == 3) { out[i] = y; return; } ";
        if (kind == 1)
            for (const char *label : {"0", "2"})
                code += "if (x >> 30 == " + std::string(label) + ") " + jump();
        code += "if (x >> 13 & 1) " + jump();
        code += kind < 3 ? jump() + "\n" : "\n";
    }
    return QByteArray::fromStdString(code + "done: out[i] = x + y + fuel; }");
}

QByteArray randomPointerKernel(unsigned seed) {
    std::mt19937 random(seed);
    // A symbol such as `$S` is replaced by one of its forms. Pointers stay 16-byte aligned, and within the
    // first 16 words of an invocation's part of a buffer.
    const QMap<QChar, QStringList> forms{
        {'p', {"p", "q", "r"}},
        {'b', {"a", "b", "c", "d"}},
        {'N', {"0", "1", "2", "3"}},
        {'I', {"$N", "(x >> 9 & 3)", "(n & 3)"}},
        {'C', {"(x >> 1$N & 1)", "(i % 3 == 1)", "($p == $p)", "($p != $b + 64 * i)"}},
        {'B', {"($b + 64 * i)", "($b + 64 * i + 4 * $I)"}},
        {'P', {"$B", "$B", "$p", "($C ? $p : $B)", "($C ? $B : $C ? $B : $B)", "choose($p, $B, x)"}},
        {'U', {"u", "v", "own", "($C ? u : v + 4)"}},
        {'T', {"uchar", "ushort", "uint", "ulong"}},
        {'V', {"uchar4", "ushort2", "uint2", "uint4", "ushort8", "uint8", "ulong2"}},
        {'S',
         {"$p = $P;", "$p = $P;", "own = $C ? u : $C ? v : w;", "x = x * 1664525u + $P[$I];", "$P[$I] = x;",
          "x += ((global $T *)$P)[$I];", "((global $T *)$P)[$I] = x;",
          "x += ((global $V *)($b + 64 * i))[$I].y;", "((global $V *)($b + 64 * i))[$I].x += x;",
          "(($T *)$U)[$I] += x;", "x += sum($U, $P);", "*(global Pair *)$P = *(global Pair *)$B;",
          "{ global uint *maybe = $C ? 0 : $P; if (maybe) x += *maybe; }",
          "for (global uint *at = $P, *end = at + $I; at < end; ++at) x += *at * (end - at);",
          "if ($C) { $S $S } else { $S }", "for (uint turn = $I; turn > 0; --turn) { $S $S }"}}};
    QString code = R"(#pragma clang diagnostic ignored "-Weverything"
typedef struct { uint key; ushort parts[2]; } Pair;
global uint *choose(global uint *p, global uint *q, uint x) { return x >> 17 & 1 ? p : q; }
uint sum(uint *p, global uint *q) { return p[1] + q[2]; }
kernel void k(global uint *a, global uint *b, global uint *c, global uint *d, int n) {
uint i = get_global_id(0), x = a[64 * i] * 2654435761u;
__attribute__((aligned(8))) uint u[12] = {1, 2, 3}, v[12] = {0}, w[12] = {x, i};
uint *own = w;
global uint *p = $B, *q = $B, *r = $B;
)" + QString("$S\n").repeated(10) +
                   "d[64 * i + 63] = x + u[1] + v[2] + own[0];\n}\n";
    for (qsizetype at = 0; (at = code.indexOf('$', at)) >= 0;) {
        const QStringList choices = forms[code[at + 1]];
        code.replace(at, 2, choices[random() % choices.size()]);
    }
    return code.toUtf8();
}

} // namespace irscope::test
