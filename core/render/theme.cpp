#include "render/theme.h"

#include "base/text.h"

namespace irscope {

Theme Theme::light() {
    return {.background = 0xffffff,
            .panel = 0xf3f4f6,
            .text = 0x1c2128,
            .dimText = 0x525a63,
            .border = 0xc8ced6,
            .accent = 0x0b5fcd,
            .searchMatch = 0xffe97a,
            .added = 0x13704d,
            .removed = 0x930f26,
            .changed = 0x8e5601,
            .moved = 0x792bae,
            .loop = 0x0a7193,
            .tokens = {0x464e57, 0x1246a8, 0x515a64, 0x09636b, 0x973e08, 0x396311, 0x1c2128, 0x8028a0,
                       0x545a62, 0x545a62}};
}

Theme Theme::dark() {
    return {.kind = Kind::Dark,
            .isDark = true,
            .background = 0x191c22,
            .panel = 0x23272f,
            .text = 0xe2e6ec,
            .dimText = 0xa6adb8,
            .border = 0x424955,
            .accent = 0x94b6fd,
            .searchMatch = 0x4a3c0c,
            .added = 0x60daad,
            .removed = 0xfe7f76,
            .changed = 0xe2b834,
            .moved = 0xb78cfc,
            .loop = 0x4fc1e3,
            .tokens = {0xb4bcc6, 0x82b6ff, 0xa9b2bd, 0x62cfcb, 0xf5ad79, 0xaed481, 0xe2e6ec, 0xdca2f5,
                       0xa7aeb6, 0xa7aeb6}};
}

Theme Theme::highContrast() {
    return {.kind = Kind::HighContrast,
            .isDark = true,
            .background = QColor(Qt::black),
            .panel = 0x101010,
            .text = 0xffffff,
            .dimText = 0xd1d1d1,
            .border = 0xa0a0a0,
            .accent = 0x74a9fb,
            .searchMatch = 0x443700,
            .added = 0x5dd47c,
            .removed = 0xf898ae,
            .changed = 0xe7c449,
            .moved = 0xdbaaf5,
            .loop = 0x5fe0ff,
            .tokens = {0xf0f0f0, 0xaad5ff, 0xe0e0e0, 0x70f0f0, 0xffc890, 0xc0f090, 0xffffff, 0xf5c0ff,
                       0xd1d1d1, 0xd1d1d1}};
}

Theme Theme::named(std::string_view name) {
    for (const Theme &theme : {dark(), highContrast()})
        if (name == names.at(number(theme.kind)))
            return theme;
    return light();
}

QColor Theme::of(LineChange mark) const {
    return std::array{dimText, changed, added, removed, moved, moved}.at(number(mark));
}

QColor Theme::of(ChangeKind changeKind) const {
    return std::array{dimText, changed, added, removed, moved, moved}.at(number(changeKind));
}

QColor Theme::tint(const QColor &colour, float strength) const {
    const auto mix = [&](float from, float to) { return from + (to - from) * strength; };
    return QColor::fromRgbF(mix(background.redF(), colour.redF()), mix(background.greenF(), colour.greenF()),
                            mix(background.blueF(), colour.blueF()));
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

int displayColumns(const QString &text) {
    const auto isWide = [](QChar c) { return c.unicode() >= 0x1100 && c.isLetter(); };
    return int(text.size() + std::count_if(text.begin(), text.end(), isWide));
}

QString displayCount(int count, const char *noun) {
    return QString::fromStdString(counted(count, noun));
}

QString displayName(std::string_view name) {
    QString text = QString::fromUtf8(QByteArrayView(name));
    for (QChar &c : text)
        if (c.unicode() < ' ')
            c = QChar(0x2400 + c.unicode()); // Unicode's Control Pictures block.
        else if (c.unicode() >= 0xFFFE)
            c = QChar::ReplacementCharacter; // XML, and so SVG, forbids U+FFFE and U+FFFF.
    return text;
}

} // namespace irscope
