#include "views/tabs/result/line_colours.h"

namespace irscope {
namespace {

/// In degrees. The red and the green of a diff are left out.
constexpr std::array palette = {215, 42, 275, 172, 75, 325};

} // namespace

void LineColours::add(const std::set<int> &lines) {
    for (const int line : lines) {
        const auto [own, isNew] = hues_.try_emplace(line);
        if (!isNew)
            continue;
        own->second = own == hues_.begin() ? 0 : (std::prev(own)->second + 1) % palette.size();
        if (const auto below = std::next(own); below != hues_.end() && below->second == own->second)
            own->second = (own->second + 2) % palette.size();
    }
}

QColor LineColours::of(const Theme &theme, int line, Emphasis emphasis) const {
    const auto known = hues_.find(line);
    const QColor hue =
        QColor::fromHsv(palette.at(known == hues_.end() ? 0 : known->second), theme.isDark ? 170 : 235, 235);
    const float strength = emphasis == Emphasis::None ? 0.11F : emphasis == Emphasis::Hovered ? 0.18F : 0.21F;
    // A hue that is far from the background in brightness is mixed in less, so that text keeps its contrast.
    const float distance =
        static_cast<float>(std::abs(qGray(hue.rgb()) - qGray(theme.background.rgb()))) / 255;
    return theme.tint(hue, strength * (1.35F - 0.9F * distance));
}

} // namespace irscope
