/// The colour themes and the monospace font that all views and exported pictures use.
#pragma once

#include "analysis/cfg/cfg_diff.h"
#include "syntax/tokens.h"

#include <QColor>
#include <QFont>

#include <array>

namespace irscope {

/// Text must stay readable on tints up to `maxTint`, and colour-blind readers must be able to tell the change
/// colours apart. tests/views/shell/colours.cpp checks both for each theme.
struct Theme {
    enum class Kind : std::uint8_t { Light, Dark, HighContrast };
    /// The names used by --theme and in the settings, indexed by Kind.
    static constexpr std::array<const char *, 3> names = {"light", "dark", "high-contrast"};
    static constexpr float maxTint = 0.22F;

    Kind kind = Kind::Light;
    bool isDark = false;
    QColor background; ///< The background of code.
    QColor panel;      ///< The background of titles, folds and graphs.
    QColor text;
    QColor dimText;     ///< Secondary text.
    QColor border;      ///< Borders and dividers.
    QColor accent;      ///< The selection.
    QColor searchMatch; ///< The background of search matches.
    QColor added;
    QColor removed;
    QColor changed;
    QColor moved;
    QColor loop;
    std::array<QColor, 10> tokens; ///< Syntax colours, indexed by Token::Kind.

    [[nodiscard]] static Theme light();
    [[nodiscard]] static Theme dark();
    [[nodiscard]] static Theme highContrast();
    /// Returns the theme with this name, or the light theme for an unknown name.
    [[nodiscard]] static Theme named(std::string_view name);

    [[nodiscard]] QColor of(LineChange mark) const;
    [[nodiscard]] QColor of(ChangeKind changeKind) const;
    [[nodiscard]] QColor of(Token::Kind token) const { return tokens.at(number(token)); }
    /// Returns the background blended with `colour`; `strength` is from 0 (background only) to 1.
    [[nodiscard]] QColor tint(const QColor &colour, float strength) const;
};

/// Returns the code font. It has no horizontal hinting or ligatures, so it stays monospace at any zoom.
[[nodiscard]] QFont codeFont(int pixels);

/// Converts a name from a module to one line of text, with control characters made visible.
[[nodiscard]] QString displayName(std::string_view name);
/// Returns text such as "1 slot" or "3 slots".
[[nodiscard]] QString displayCount(int count, const char *noun);
/// Returns the width in columns. Letters of wide scripts, such as CJK, count as two.
[[nodiscard]] int displayColumns(const QString &text);

} // namespace irscope
