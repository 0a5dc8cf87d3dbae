/// The table of views. The window's tabs, the choices of --view and the names in bookmarks all come from it.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <string_view>

/// Each line has a view's ViewKind, its name and its tab's title. For a kind K, a folder of views/tabs
/// defines `View *makeKView(Workbench &)`.
#define IRSCOPE_VIEWS(VIEW)                                                                                  \
    VIEW(Result, "result", "Result")                                                                         \
    VIEW(Text, "text", "Diff")                                                                               \
    VIEW(ControlFlow, "cfg", "Control flow")                                                                 \
    VIEW(Resources, "resources", "Resources")                                                                \
    VIEW(Memory, "memory", "Memory")

namespace irscope {

#define IRSCOPE_VIEW_KIND(kind, name, title) kind,
enum class ViewKind : std::uint8_t { IRSCOPE_VIEWS(IRSCOPE_VIEW_KIND) };

#define IRSCOPE_VIEW_NAME(kind, name, title) name,
inline constexpr std::array viewNames = {IRSCOPE_VIEWS(IRSCOPE_VIEW_NAME)};

/// Returns the view with this name, or Text if there is none.
[[nodiscard]] inline ViewKind viewNamed(std::string_view name) {
    const auto found = std::ranges::find(viewNames, name);
    return found == viewNames.end() ? ViewKind::Text : static_cast<ViewKind>(found - viewNames.begin());
}

} // namespace irscope
