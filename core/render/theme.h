/// Colours and the code font.
#pragma once

#include "analysis/cfg/cfg_diff.h"
#include "syntax/tokens.h"

#include <QColor>
#include <QFont>

#include <array>

namespace irscope {

/// Text keeps its contrast on washes up to `maxTint`. tests/views/shell/colours.cpp holds each theme to
/// that, and to marks that colour-blind readers can tell apart.
struct Theme {
    enum class Kind : std::uint8_t { Light, Dark, HighContrast };
    /// By Kind, as --theme and the settings spell them.
    static constexpr std::array<const char *, 3> names = {"light", "dark", "high-contrast"};
    static constexpr float maxTint = 0.22F;

    Kind kind = Kind::Light;
    bool isDark = false;
    QColor background; ///< Behind code.
    QColor panel;      ///< Behind titles, folds and the graph.
    QColor text;
    QColor dimText;     ///< Text that matters less.
    QColor border;      ///< Borders and dividers.
    QColor accent;      ///< The selection.
    QColor searchMatch; ///< Behind search hits.
    QColor added;
    QColor removed;
    QColor changed;
    QColor moved;
    QColor loop;
    std::array<QColor, 10> tokens; ///< By Token::Kind.

    [[nodiscard]] static Theme light();
    [[nodiscard]] static Theme dark();
    [[nodiscard]] static Theme highContrast();
    /// The light one for a name that is none of `names`.
    [[nodiscard]] static Theme named(std::string_view name);

    [[nodiscard]] QColor of(LineChange mark) const;
    [[nodiscard]] QColor of(ChangeKind changeKind) const;
    [[nodiscard]] QColor of(Token::Kind token) const { return tokens.at(number(token)); }
    /// The paper tinted with a colour, from 0 (not at all) to 1.
    [[nodiscard]] QColor tint(const QColor &colour, float strength) const;
};

/// Unhinted and without ligatures, so that every character is as wide as the next at any zoom.
[[nodiscard]] QFont codeFont(int pixels);

/// A name from a module, fit to show on one line.
[[nodiscard]] QString displayName(std::string_view name);

} // namespace irscope
