#include "render/theme.h"

namespace irscope {

Theme Theme::light() {
    return {.paper = 0xffffff,
            .panel = 0xf3f4f6,
            .ink = 0x1c2128,
            .faint = 0x66707b,
            .rule = 0xc8ced6,
            .accent = 0x1660d0,
            .found = 0xffe066,
            .added = 0x12803c,
            .removed = 0xcb2a2f,
            .changed = 0xb06d00,
            .moved = 0x7a48d6,
            .loop = 0x0b7a9e,
            .tokens = {0x4c555f, 0x1246a8, 0x59626d, 0x0a6f78, 0x9a3f08, 0x3d6b12, 0x1c2128, 0x8028a0,
                       0x77808b, 0x77808b}};
}

Theme Theme::dark() {
    return {.isDark = true,
            .paper = 0x191c22,
            .panel = 0x23272f,
            .ink = 0xe2e6ec,
            .faint = 0x98a1ad,
            .rule = 0x424955,
            .accent = 0x62a6ff,
            .found = 0x7a6210,
            .added = 0x4ac776,
            .removed = 0xf9736f,
            .changed = 0xe6ad3c,
            .moved = 0xb494ff,
            .loop = 0x4fc1e3,
            .tokens = {0xaab2bd, 0x82b6ff, 0xa3acb8, 0x62cfcb, 0xf5ad79, 0xaed481, 0xe2e6ec, 0xdca2f5,
                       0x858e9a, 0x858e9a}};
}

QColor Theme::of(Mark mark) const {
    return std::array{faint, changed, added, removed, moved, moved}.at(number(mark));
}

QColor Theme::of(Fate fate) const {
    return std::array{faint, changed, added, removed, moved, moved}.at(number(fate));
}

QColor Theme::wash(const QColor &colour, float strength) const {
    const auto mix = [&](float from, float to) { return from + (to - from) * strength; };
    return QColor::fromRgbF(mix(paper.redF(), colour.redF()), mix(paper.greenF(), colour.greenF()),
                            mix(paper.blueF(), colour.blueF()));
}

QFont codeFont(int pixels) {
    QFont font(QStringList{"JetBrains Mono", "DejaVu Sans Mono", "monospace"});
    font.setStyleHint(QFont::Monospace);
    font.setStyleStrategy(QFont::PreferNoShaping);
    font.setHintingPreference(QFont::PreferVerticalHinting);
    font.setKerning(false);
    font.setPixelSize(pixels);
    return font;
}

QString displayed(std::string_view name) {
    QString text = QString::fromUtf8(QByteArrayView(name));
    for (QChar &c : text)
        if (c.unicode() < ' ')
            c = QChar(0x2400 + c.unicode()); // The pictures of the control characters.
    return text;
}

} // namespace irscope
