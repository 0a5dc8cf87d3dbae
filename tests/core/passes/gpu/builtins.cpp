/// Tests OpenCL's builtins: that every overload exports, and that under Vulkan values keep OpenCL's error
/// bounds and special values. The oracle is the host's libm in long double. Each long list runs a seeded
/// sample, or all of it with IRSCOPE_TEST_EVERYTHING=1.
#include "declared_builtins.h"
#include "fixture.h"
#include "numbers.h"
#include "support/cli.h"

#include <QTest>

#include <cfenv>
#include <cmath>
#include <numbers>
#include <random>

using namespace irscope::test;

namespace {

void addRows(const QStringList &all, int count) {
    QTest::addColumn<QString>("row");
    for (const QString &row : sample(all, count))
        QTest::newRow(qPrintable(row)) << row;
}

constexpr int valueCount = 1536;

/// The special values of a type, whole and half numbers, and random ones from small and from all exponents.
/// `period` spaces the special values so that two lists pair each with each.
Numbers valuesOf(const Scalar &type, int period) {
    Numbers special = {0, -0.0L, 1, -1, 2, -2, 3, -3, type.lowest(), type.highest()};
    if (type.isReal())
        special << 0.5L << -0.5L << HUGE_VALL << -HUGE_VALL << NAN << type.leastNormal();
    std::mt19937_64 random(period);
    const int widest = std::ilogb(type.highest());
    Numbers values;
    for (int at = 0; at < valueCount; ++at) {
        const int range = at % 4 == 0 ? widest : at % 4 == 1 ? std::min(widest, 66) : 7;
        const int exponent = int(random() % (2UL * range)) + 1 - range;
        Number x =
            std::ldexp(Number(random() | 1ULL << 63), (type.isReal() ? exponent : std::abs(exponent)) - 63);
        // Few significant bits make ties.
        if (at % 3 == 0)
            x = Scalar{at % 2 ? "half" : "float"}.round(std::ldexp(x, -std::ilogb(x)), FE_TOWARDZERO) *
                std::ldexp(1.0L, std::ilogb(x)) * (1 + std::ldexp(1.0L, at % 2 ? -11 : -24) * (at % 5 == 0));
        values << (at < special.size() * special.size() ? special[at / period % special.size()]
                   : random() % 3                       ? x
                                                        : -x);
    }
    return type.decode(type.encode(values));
}

struct Column {
    Scalar type;
    Numbers values;
};

/// Runs `body` on vectors of the inputs, which it calls a, b and c. It must set each of r0, r1 and so on, one
/// for each of the `results`. In its text, `#` stands for the length of the vectors.
QList<Numbers> compute(QString body, int lanes, const QList<Column> &inputs, const QList<Scalar> &results,
                       const QStringList &flags = {}) {
    QStringList parameters;
    QString before;
    QString after;
    Launch launch{.groups = {valueCount / lanes / 16, 1, 1}};
    for (const Scalar &type : results) {
        const QString name = "r" + QString::number(parameters.size());
        parameters << QString("global %1 *%2s").arg(type.name, name);
        before += QString("%1# %2;").arg(type.name, name);
        after += QString(lanes > 1 ? "vstore#(%1, i, %1s);" : "%1s[i] = %1;").arg(name);
        launch.buffers << QByteArray(qsizetype{valueCount} * type.bytes(), 0);
    }
    for (char name = 'a'; const Column &input : inputs) {
        parameters << QString("global const %1 *%2s").arg(input.type.name).arg(name);
        before += QString(lanes > 1 ? "%1# %2 = vload#(i, %2s);" : "%1 %2 = %2s[i];")
                      .arg(input.type.name)
                      .arg(name++);
        launch.buffers << input.type.encode(input.values);
    }
    body = "size_t i = get_global_id(0);" + before + body + after;
    const QString code = "#pragma OPENCL EXTENSION cl_khr_fp16 : enable\n"
                         "kernel __attribute__((reqd_work_group_size(16, 1, 1))) void k(" +
                         parameters.join(", ") + ") {" +
                         body.replace('#', lanes > 1 ? QString::number(lanes) : "") + "}";
    const Outcome exported = exportForVulkan({.code = code.toUtf8(), .flags = flags});
    if (exported.status != 0)
        qWarning("%s", exported.err.constData());
    const Buffers buffers = exported.status == 0 ? runOnVulkan(exported.out, "k", launch) : Buffers();
    QList<Numbers> columns;
    for (qsizetype at = 0; at < std::min(buffers.size(), results.size()); ++at)
        columns << results[at].decode(buffers[at]);
    return columns;
}

/// A device may flush these to zero.
bool isSubnormal(const Scalar &type, Number x) {
    return type.isReal() && x != 0 && std::abs(x) < type.leastNormal();
}

/// Also compares the signs of zeros. A result beyond the type's range may be infinite.
bool agrees(const Scalar &type, Number actual, Number exact, Number ulps) {
    if (exact == 0 && type.isReal())
        return actual == 0 && std::signbit(actual) == std::signbit(exact);
    const Number rounded = type.isReal() ? type.round(exact, FE_TONEAREST) : exact;
    return isWithin(actual, rounded, 0) ||
           (std::isfinite(exact) && isWithin(actual, exact, ulps * type.ulp(exact)));
}

constexpr Number pi = std::numbers::pi_v<Number>;

Number sinPi(Number x) {
    const Number turn = std::remainder(x, 2);
    const Number folded = std::abs(turn) > 0.5L ? std::copysign(1.0L, turn) - turn : turn;
    return folded == 0 ? std::copysign(0.0L, x) : std::sin(pi * folded);
}

Number cosPi(Number x) {
    return sinPi(0.5L - std::abs(std::remainder(x, 2)));
}

Number powr(Number x, Number y) {
    const bool isUndefined =
        std::isnan(x) || std::isnan(y) || (x == 1 && std::isinf(y)) || (y == 0 && (x == 0 || std::isinf(x)));
    return isUndefined ? NAN : std::pow(x, y);
}

struct RealFunction {
    const char *call;
    Number ulps; ///< From section 7.4 of the OpenCL 1.2 specification.
    Number (*exact)(Number, Number);
};

#define IN_LIBM(name, ulps) {#name "(a)", ulps, [](Number a, Number) -> Number { return name##l(a); }}
#define IN_LIBM_2(name, ulps) {#name "(a, b)", ulps, [](Number a, Number b) { return name##l(a, b); }}
#define DEFINED_AS(call, ulps, value)                                                                        \
    {call, ulps, [](Number a, [[maybe_unused]] Number b) -> Number { return value; }}

constexpr RealFunction realFunctions[] = {
    IN_LIBM(acos, 4),
    IN_LIBM(acosh, 4),
    IN_LIBM(asin, 4),
    IN_LIBM(asinh, 4),
    IN_LIBM(atan, 5),
    IN_LIBM(atanh, 5),
    IN_LIBM(cbrt, 2),
    IN_LIBM(ceil, 0),
    IN_LIBM(cos, 4),
    IN_LIBM(cosh, 4),
    IN_LIBM(erf, 16),
    IN_LIBM(erfc, 16),
    IN_LIBM(exp, 3),
    IN_LIBM(exp2, 3),
    IN_LIBM(exp10, 3),
    IN_LIBM(expm1, 3),
    IN_LIBM(fabs, 0),
    IN_LIBM(floor, 0),
    IN_LIBM(log, 3),
    IN_LIBM(log2, 3),
    IN_LIBM(log10, 3),
    IN_LIBM(log1p, 2),
    IN_LIBM(logb, 0),
    IN_LIBM(rint, 0),
    IN_LIBM(round, 0),
    IN_LIBM(sin, 4),
    IN_LIBM(sinh, 4),
    IN_LIBM(sqrt, 3),
    IN_LIBM(tan, 5),
    IN_LIBM(tanh, 5),
    IN_LIBM(tgamma, 16),
    IN_LIBM(trunc, 0),
    IN_LIBM_2(atan2, 6),
    IN_LIBM_2(copysign, 0),
    IN_LIBM_2(fdim, 0),
    IN_LIBM_2(fmod, 0),
    IN_LIBM_2(hypot, 4),
    IN_LIBM_2(pow, 16),
    IN_LIBM_2(remainder, 0),
    DEFINED_AS("a / b", 2.5, a / b),
    DEFINED_AS("acospi(a)", 5, std::acos(a) / pi),
    DEFINED_AS("asinpi(a)", 5, std::asin(a) / pi),
    DEFINED_AS("atanpi(a)", 5, std::atan(a) / pi),
    DEFINED_AS("atan2pi(a, b)", 6, std::atan2(a, b) / pi),
    DEFINED_AS("cospi(a)", 4, cosPi(a)),
    DEFINED_AS("sinpi(a)", 4, sinPi(a)),
    DEFINED_AS("tanpi(a)", 6, sinPi(a) / cosPi(a)),
    DEFINED_AS("rsqrt(a)", 2, 1 / std::sqrt(a)),
    DEFINED_AS("sincos(a, &b)", 4, std::sin(a)),
    DEFINED_AS("(sincos(a, &b), b)", 4, std::cos(a)),
    DEFINED_AS("modf(a, &b)", 0, std::modf(a, &b)),
    DEFINED_AS("ldexp(a, -9)", 0, std::ldexp(a, -9)),
    DEFINED_AS("ldexp(a, 200)", 0, std::ldexp(a, 200)),
    DEFINED_AS("powr(fabs(a), b)", 16, powr(std::abs(a), b)),
    DEFINED_AS("maxmag(a, a * 2)", 0, a * 2),
    DEFINED_AS("pown(a, -3)", 16, std::pow(a, -3.0L)),
    DEFINED_AS("rootn(a, 3)", 16, std::cbrt(a)),
};

const QStringList &realTypes() {
    static const QStringList types = {"half", "float", "double"};
    return types;
}

int lanesFor(const QString &row, const QList<int> &choices) {
    return choices[qChecksum(row.toUtf8()) % choices.size()];
}

constexpr std::pair<const char *, int> roundingModes[] = {
    {"_rte", FE_TONEAREST}, {"_rtz", FE_TOWARDZERO}, {"_rtp", FE_UPWARD}, {"_rtn", FE_DOWNWARD}};

} // namespace

class Builtins : public QObject {
    Q_OBJECT

    QMap<QString, QByteArray> declared_;

private slots:
    void everyOverloadExports_data() {
        declared_ = kernelsCallingEveryBuiltin();
        QVERIFY(declared_.size() > 200);
        addRows(declared_.keys(), 6);
    }

    void everyOverloadExports() {
        QFETCH(QString, row);
        const Outcome exported = exportForVulkan({.code = declared_[row]});
        QVERIFY2(exported.status == 0, exported.err);
        const Outcome forOpenCl = cli(
            {"export", writeScratch("all.cl", declared_[row]), "--target=opencl", "-o", scratch("all.spv")});
        QVERIFY2(forOpenCl.status == 0 && !forOpenCl.err.contains("imports "), forOpenCl.err);
    }

    void realFunctionsKeepTheirBounds_data() {
        QStringList rows;
        for (const RealFunction &function : realFunctions)
            for (const QString &type : realTypes())
                rows << type + ' ' + function.call;
        addRows(rows, 10);
    }

    void realFunctionsKeepTheirBounds() {
        QFETCH(QString, row);
        const Scalar type{row.section(' ', 0, 0)};
        const QString call = row.section(' ', 1);
        const RealFunction &function = *std::ranges::find(realFunctions, call, &RealFunction::call);
        const Numbers a = valuesOf(type, 1);
        const Numbers b = valuesOf(type, 16);
        const QList<Numbers> results =
            compute("r0 = " + call + ';', lanesFor(row, {1, 2, 3}), {{type, a}, {type, b}}, {type});
        QVERIFY(!results.isEmpty());
        QStringList wrong;
        for (int at = 0; at < valueCount; ++at) {
            // Lavapipe flushes the subnormal doubles that arise inside `fmod` with such a divisor.
            if (row == "double fmod(a, b)" && !runsOnGpu() && isSubnormal(type, std::ldexp(b[at], -53)))
                continue;
            const Number exact = function.exact(a[at], b[at]);
            const Number actual = results[0][at];
            if (!agrees(type, actual, exact, function.ulps) && (!isSubnormal(type, exact) || actual != 0))
                wrong << QString("%1, %2 gives %3, not %4")
                             .arg(textOf(a[at]), textOf(b[at]), textOf(actual), textOf(exact));
        }
        QVERIFY2(wrong.isEmpty(),
                 qPrintable(QString::number(wrong.size()) + " wrong: " + wrong.mid(0, 3).join("; ")));
    }

    /// The values that libclc alone gets wrong. These rows are not sampled.
    void libclcIsCorrected_data() {
        QTest::addColumn<QString>("type");
        QTest::addColumn<QString>("call");
        QTest::addColumn<Numbers>("values");
        const auto row = [](const char *type, const char *call, Number a, Number b, Number expected) {
            QTest::addRow("%s %s %Lg", type, call, a) << type << call << Numbers{a, b, expected};
        };
        row("double", "sin(a)", -0.0L, 0, -0.0L);
        row("double", "pow(a, b)", 2, -1e308L, 0);
        row("double", "ldexp(a, (int)b)", 1, INT32_MAX, HUGE_VALL);
        row("double", "tgamma(a)", 23, 0, 1124000727777607680000.0L);
        row("float", "tgamma(a)", -0.0L, 0, -HUGE_VALL);
        row("float", "lgamma(a)", -HUGE_VALL, 0, HUGE_VALL);
        row("float", "sinpi(a)", 1, 0, 0);
        row("long", "mad_sat(a, b, a)", 0, -1, 0);
        row("long", "mad_sat(a, b, LONG_MAX)", 1, 1, INT64_MAX);
        row("long", "mad_sat(a, b, LONG_MAX)", -0x1p32L, 0x1p32L, INT64_MIN);
        row("long", "mad_sat(a, b, LONG_MAX)", -3, 0x1p62L, -0x1p62L - 1);
    }

    void libclcIsCorrected() {
        QFETCH(QString, type);
        QFETCH(QString, call);
        QFETCH(Numbers, values);
        const Scalar scalar{type};
        const QList<Numbers> results = compute(
            "r0 = " + call + ';', 1,
            {{scalar, Numbers(valueCount, values[0])}, {scalar, Numbers(valueCount, values[1])}}, {scalar});
        QVERIFY(!results.isEmpty());
        QVERIFY2(agrees(scalar, results[0][0], values[2], scalar.isReal() ? 2 : 0),
                 qPrintable(textOf(results[0][0])));
    }

    void fmaRoundsOnce_data() { addRows(realTypes(), 3); }

    void fmaRoundsOnce() {
        QFETCH(QString, row);
        const Scalar type{row};
        const Numbers a = valuesOf(type, 1);
        const Numbers b = valuesOf(type, 16);
        Numbers c = valuesOf(type, 7);
        // These cancel the product's upper half.
        for (int at = 300; at < valueCount; at += 3)
            c[at] = type.round(-a[at] * b[at], FE_TOWARDZERO);
        const QList<Numbers> results =
            compute("r0 = fma(a, b, c);", 2, {{type, a}, {type, b}, {type, c}}, {type});
        QVERIFY(!results.isEmpty());
        for (int at = 0; at < valueCount; ++at) {
            const Number exact = row == "double"  ? std::fma(double(a[at]), double(b[at]), double(c[at]))
                                 : row == "float" ? std::fma(float(a[at]), float(b[at]), float(c[at]))
                                                  : a[at] * b[at] + c[at];
            QVERIFY2(
                agrees(type, results[0][at], exact, 0) || isSubnormal(type, c[at]) ||
                    (isSubnormal(type, exact) && results[0][at] == 0),
                qPrintable(QStringList({textOf(a[at]), textOf(b[at]), textOf(c[at]), textOf(results[0][at])})
                               .join(' ')));
        }
    }

    void conversionsRoundAndSaturate_data() {
        const QStringList types =
            QStringList{"char", "uchar", "short", "ushort", "int", "uint", "long", "ulong"} + realTypes();
        QStringList rows;
        for (const QString &from : types)
            for (const QString &to : types)
                rows << from + ' ' + to;
        addRows(rows, 8);
    }

    void conversionsRoundAndSaturate() {
        QFETCH(QString, row);
        const Scalar from{row.section(' ', 0, 0)};
        const Scalar to{row.section(' ', 1)};
        QString body;
        for (int result = 0; const auto &[suffix, mode] : roundingModes)
            body += QString("r%1 = convert_%2#%3%4(a);")
                        .arg(result++)
                        .arg(to.name, to.isReal() ? "" : "_sat", suffix);
        const Numbers a = valuesOf(from, 1);
        const QList<Numbers> results =
            compute(body, lanesFor(row, {1, 2, 3, 4, 8}), {{from, a}}, QList<Scalar>(4, to));
        QCOMPARE(results.size(), 4);
        for (int result = 0; const auto &[suffix, mode] : roundingModes) {
            for (int at = 0; at < valueCount; ++at) {
                Number exact = to.round(a[at], mode);
                if (!to.isReal())
                    exact = std::isnan(exact) ? 0 : std::clamp(exact, to.lowest(), to.highest());
                const Number actual = results[result][at];
                QVERIFY2(agrees(to, actual, exact, 0) ||
                             (to.name == "float" && isSubnormal(to, exact) && actual == 0),
                         qPrintable(
                             QStringList({suffix, textOf(a[at]), textOf(actual), textOf(exact)}).join(' ')));
            }
            ++result;
        }
    }

    void halvesAreStoredWithEachRounding_data() { addRows({"float", "double"}, 2); }

    void halvesAreStoredWithEachRounding() {
        QFETCH(QString, row);
        const Scalar half{"half"};
        QString body = "ushort cells[4];";
        for (int result = 0; const auto &[suffix, mode] : roundingModes)
            body += QString("vstore_half#%1(a, 0, (half *)cells); r%2 = vload_half#(0, (half *)cells);")
                        .arg(suffix)
                        .arg(result++);
        const Numbers a = valuesOf({row}, 1);
        const QList<Numbers> results = compute(body, 3, {{{row}, a}}, QList<Scalar>(4, Scalar{"float"}));
        QCOMPARE(results.size(), 4);
        for (int result = 0; const auto &[suffix, mode] : roundingModes) {
            for (int at = 0; at < valueCount; ++at)
                QVERIFY2(
                    agrees(half, results[result][at], half.round(a[at], mode), 0),
                    qPrintable(QStringList({suffix, textOf(a[at]), textOf(results[result][at])}).join(' ')));
            ++result;
        }
    }

    void casesGiveTheirValues_data() {
        QTest::addColumn<QString>("file");
        QTest::addColumn<QString>("input");
        QTest::addColumn<Numbers>("given");
        QTest::addColumn<QString>("output");
        QTest::addColumn<Numbers>("expected");
        Numbers counting(16);
        std::iota(counting.begin(), counting.end(), 1);
        QTest::newRow("special values")
            << "special-values.cl" << "float" << Numbers{0, 1, 0.1L, 1e10, 3, 3e20, 4e20, NAN} << "float"
            << Numbers{0, 0, 0.099999987L, 1, 5e20, NAN};
        QTest::newRow("null") << "null-buffer.cl" << "float" << Numbers{7} << "float" << Numbers{7, 1};
        QTest::newRow("widening") << "widen-byte-to-short.cl" << "uchar" << Numbers{1, 200, 3, 255}
                                  << "ushort" << Numbers{1, 200, 3, 255};
        QTest::newRow("asynchronous copies") << "asynchronous-copies.cl" << "int" << counting << "int"
                                             << Numbers{11, 0, 31, 0, 51, 0, 71, 0, 91, 0, 111, 0};
        QTest::newRow("atomics") << "atomics.cl" << "int" << Numbers{5} << "int"
                                 << Numbers{20, 4, 1, 3, 5, 1, 0x40A00000, 5};
    }

    void casesGiveTheirValues() {
        QFETCH(QString, file);
        QFETCH(QString, input);
        QFETCH(Numbers, given);
        QFETCH(QString, output);
        QFETCH(Numbers, expected);
        const Outcome exported =
            exportForVulkan({.code = readFile(source("tests/cases/gpu/builtins/" + file)),
                             .flags = {file == "atomics.cl" ? "-cl-std=CL2.0" : "-cl-std=CL1.2"}});
        QVERIFY2(exported.status == 0, exported.err);
        const Scalar type{output};
        const Buffers after = runOnVulkan(
            exported.out, "k",
            {.groups = {1, 1, 1},
             .buffers = {QByteArray(expected.size() * type.bytes(), 0), Scalar{input}.encode(given)}});
        QVERIFY(!after.isEmpty());
        const Numbers actual = type.decode(after[0]);
        for (qsizetype at = 0; at < expected.size(); ++at)
            QVERIFY2(agrees(type, actual[at], expected[at], type.isReal() ? 2 : 0),
                     qPrintable(QString("value %1 is %2").arg(at).arg(textOf(actual[at]))));
    }

    void onlyWhatIsCalledIsLinked_data() {
        QTest::addColumn<QByteArray>("value");
        QTest::addColumn<QString>("flag");
        QTest::addColumn<QStringList>("linked");
        const auto row = [](const char *value, const QStringList &linked, const char *flag = "-O2") {
            QTest::addRow("%s %s", value, flag) << QByteArray(value) << flag << linked;
        };
        row("exp(x) + exp(x + 1) + cbrt(x)", {"cbrt.float", "exp.float"});
        row("mix(x, 2 * x, x) + sqrt(x)", {});
        row("native_sin(x) + half_exp(x) + native_powr(x, x)", {});
        row("sin(x) + pow(x, x)", {}, "-cl-fast-relaxed-math");
    }

    void onlyWhatIsCalledIsLinked() {
        QFETCH(QByteArray, value);
        QFETCH(QString, flag);
        QFETCH(QStringList, linked);
        const QString code = writeScratch(
            "linked.cl", "kernel void k(global float8 *p) { float8 x = *p; *p = " + value + "; }");
        const Outcome exported =
            cli({"export", code, "--target", "vulkan", "--cflag=" + flag, "-o", scratch("linked.ll")});
        QVERIFY2(exported.status == 0, exported.err);
        QStringList defined;
        for (const auto &found :
             QRegularExpression(R"(define .*@libclc\.([\w.]+))").globalMatch(readFile(scratch("linked.ll"))))
            defined << found.captured(1);
        defined.sort();
        QCOMPARE(defined, linked);
    }

    void withoutLibclcOnlyItsFunctionsAreRefused() {
        const auto exported = [](const QByteArray &value) {
            return exportForVulkan(
                {.code = "kernel void k(global float *p) {\n*p = " + value + "; }", .flags = {"-g"}});
        };
        const auto restore = qScopeGuard([] { qunsetenv("IRSCOPE_LIBCLC"); });
        for (const QString &path : {scratch("absent.bc"), writeScratch("damaged.bc", "no bitcode")}) {
            qputenv("IRSCOPE_LIBCLC", path.toUtf8());
            QCOMPARE(exported("fmax(native_sin(*p), 0)").status, 0);
            for (const char *value : {"sin(*p)", "cbrt(*p)"}) {
                const Outcome outcome = exported(value);
                QCOMPARE(outcome.status, 1);
                QVERIFY2(outcome.err.contains("exported.cl:2") && outcome.err.contains(path.toUtf8()) &&
                             outcome.err.contains("install libclc-22"),
                         outcome.err);
            }
        }
    }
};

QTEST_GUILESS_MAIN(Builtins)
#include "builtins.moc"
