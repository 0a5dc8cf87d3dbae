/// Holds each theme to WCAG's contrast, and to marks that colour-blind readers can tell apart.
#include "driver.h"
#include "text_spy.h"

#include <QDockWidget>

using namespace irscope;
using namespace irscope::test;

namespace {

using Triple = std::array<double, 3>;
using Matrix = std::array<Triple, 3>;

Triple operator*(const Matrix &matrix, const Triple &vector) {
    Triple result{};
    for (std::size_t i = 0; i < 3; ++i)
        result[i] = std::inner_product(vector.begin(), vector.end(), matrix[i].begin(), 0.0);
    return result;
}

Triple linear(const QColor &colour) {
    const auto decode = [](double v) {
        return v <= 0.04045 ? v / 12.92 : std::pow((v + 0.055) / 1.055, 2.4);
    };
    return {decode(colour.redF()), decode(colour.greenF()), decode(colour.blueF())};
}

constexpr Matrix toXyz = {{{0.4124, 0.3576, 0.1805}, {0.2126, 0.7152, 0.0722}, {0.0193, 0.1192, 0.9505}}};

double contrast(const QColor &one, const QColor &other) {
    const double ratio = ((toXyz * linear(one))[1] + 0.05) / ((toXyz * linear(other))[1] + 0.05);
    return std::max(ratio, 1 / ratio);
}

/// The model of Machado, Oliveira and Fernandes (2009) at full severity, on linear RGB.
constexpr std::array<std::pair<const char *, Matrix>, 4> visions = {
    {{"usual vision", {{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}}},
     {"protanopia",
      {{{0.152286, 1.052583, -0.204868}, {0.114503, 0.786281, 0.099216}, {-0.003882, -0.048116, 1.051998}}}},
     {"deuteranopia",
      {{{0.367322, 0.860646, -0.227968}, {0.280085, 0.672501, 0.047413}, {-0.011820, 0.042940, 0.968881}}}},
     {"tritanopia",
      {{{1.255528, -0.076749, -0.178779},
        {-0.078411, 0.930809, 0.147602},
        {0.004733, 0.691367, 0.303900}}}}}};

/// CIE76, in which about 2 can just be seen.
double distance(const QColor &one, const QColor &other, const Matrix &vision) {
    const auto lab = [&](const QColor &colour) {
        Triple seen = vision * linear(colour);
        for (double &channel : seen)
            channel = std::clamp(channel, 0.0, 1.0);
        const auto f = [](double t) { return t > 0.008856 ? std::cbrt(t) : 7.787 * t + 16.0 / 116; };
        const auto [x, y, z] = toXyz * seen;
        return Triple{116 * f(y) - 16, 500 * (f(x / 0.95047) - f(y)), 200 * (f(y) - f(z / 1.08883))};
    };
    const Triple a = lab(one);
    const Triple b = lab(other);
    return std::hypot(a[0] - b[0], a[1] - b[1], a[2] - b[2]);
}

double leastContrast(const Theme &theme) {
    return theme.kind == Theme::Kind::HighContrast ? 7 : 4.5;
}

QString fault(const Theme &theme, const QColor &colour, const QColor &background) {
    if (contrast(colour, background) >= leastContrast(theme))
        return {};
    return QStringLiteral("%1: %2 on %3 has %4")
        .arg(Theme::names.at(number(theme.kind)), colour.name(), background.name())
        .arg(contrast(colour, background), 0, 'f', 2);
}

} // namespace

class ColoursTest : public QObject {
    Q_OBJECT

private slots:
    void theMeasuresAreRight() {
        QCOMPARE(qRound(contrast(Qt::black, Qt::white)), 21);
        QCOMPARE(qRound(100 * contrast(0x767676, Qt::white)), 454);
        const QColor red = 0xcc4422;
        const QColor green = 0x668811;
        QVERIFY(distance(red, green, visions[0].second) > 60);
        QVERIFY(distance(red, green, visions[2].second) < 10);
    }

    void anyCodeIsReadableOnAnyTint() {
        for (const char *name : Theme::names) {
            const Theme theme = Theme::named(name);
            QCOMPARE(Theme::names.at(number(theme.kind)), name);
            std::vector backgrounds = {theme.background, theme.panel, theme.searchMatch};
            for (const QColor &colour :
                 {theme.accent, theme.added, theme.removed, theme.changed, theme.moved})
                backgrounds.push_back(theme.tint(colour, Theme::maxTint));
            std::vector texts = {theme.text, theme.dimText};
            texts.insert(texts.end(), theme.tokens.begin(), theme.tokens.end());
            for (const QColor &background : backgrounds)
                for (const QColor &text : texts)
                    QCOMPARE(fault(theme, text, background), "");
            // A line's sign is drawn on the line's own tint, or on that of the selection.
            for (const QColor &sign : {theme.accent, theme.added, theme.removed, theme.changed, theme.moved})
                for (const QColor &background : {theme.background, theme.panel, theme.tint(sign, 0.14F),
                                                 theme.tint(theme.accent, 0.12F)})
                    QCOMPARE(fault(theme, sign, background), "");
        }
    }

    void marksDifferForColourBlindReaders() {
        for (const char *name : Theme::names) {
            const Theme theme = Theme::named(name);
            const std::array colours = {theme.added, theme.removed, theme.changed,
                                        theme.moved, theme.accent,  theme.dimText};
            constexpr std::size_t marks = 4;
            for (const auto &[vision, matrix] : visions)
                for (std::size_t i = 0; i < marks; ++i)
                    for (std::size_t j = i + 1; j < colours.size(); ++j) {
                        const double apart = distance(colours[i], colours[j], matrix);
                        QVERIFY2(apart >= (j < marks ? 18 : 10),
                                 qPrintable(QStringLiteral("%1, %2: %3 and %4 are %5 apart")
                                                .arg(name, vision, colours[i].name(), colours[j].name())
                                                .arg(apart)));
                    }
        }
    }

    void allThatTheWindowDrawsIsReadable_data() {
        QTest::addColumn<QString>("file");
        QTest::addColumn<QString>("passes");
        QTest::addColumn<QString>("view");
        QTest::newRow("text") << "resources/examples/tour.c"
                              << "function(sroa,loop-mssa(loop-rotate,licm),instcombine<no-verify-fixpoint>)"
                              << "text";
        QTest::newRow("cfg") << "resources/examples/spin-lock.ll" << "function(block-layout)" << "cfg";
        QTest::newRow("resources") << "resources/examples/shared-buffer.cl"
                                   << "function(sroa),map-resources,direct-resource-access,deadargelim"
                                   << "resources";
        QTest::newRow("collision") << "tests/cases/inputs/bindings-collide-after-split.spvasm"
                                   << "--descriptor-scalar-replacement" << "resources";
        QTest::newRow("result") << "resources/examples/tour.c" << "default<O2>" << "result";
        QTest::newRow("memory") << "resources/examples/image-pipeline.c" << "function(sroa),lower-allocations"
                                << "memory";
    }

    void allThatTheWindowDrawsIsReadable() {
        QFETCH(QString, file);
        QFETCH(QString, passes);
        QFETCH(QString, view);
        Driver user(optionsFor(source(file), passes.toStdString()));
        QCOMPARE(user.message(), "");
        user.window->showView(view);
        user.window->showPane("historyPane");
        user.window->showError("an error");
        user.settle();
        user.find<QWidget>(view)->setFocus();
        for (const char *keys : {"Ctrl+Down", "Ctrl+Down", "Ctrl+Right"})
            user.press(QKeySequence(keys));
        if (view == "text")
            user.enter(user.find<QWidget>("findText"), "i32");

        std::map<QString, QString> faults;
        for (const char *name : Theme::names) {
            const Theme theme = Theme::named(name);
            user.window->appearance.setTheme(theme);
            user.settle();
            const std::vector<DrawnText> texts = textsOf(*user.window);
            QVERIFY(texts.size() > 60);
            // WCAG asks nothing of what is disabled.
            const QRgb disabled = QApplication::palette().color(QPalette::Disabled, QPalette::Text).rgb();
            for (const DrawnText &text : texts)
                if (text.colour.rgb() != disabled)
                    faults[fault(theme, text.colour, text.background)] = text.text;
        }
        faults.erase("");
        for (const auto &[what, text] : faults)
            qWarning() << what << "in" << text;
        QVERIFY(faults.empty());
    }
};

QTEST_MAIN(ColoursTest)
#include "colours.moc"
