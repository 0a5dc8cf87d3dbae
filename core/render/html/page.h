/// Renders an HtmlReport as one self-contained web page. Needs a QGuiApplication, for fonts.
#pragma once

#include "model/geometry.h"
#include "render/html/report.h"

namespace irscope {

constexpr std::size_t maxPageBytes = std::size_t{32} << 20;
/// A larger control-flow graph shows only what is near its changes, or is left out. In a series of steps the
/// limit is half of this.
constexpr std::size_t maxBlocksOnPage = 200;
/// In a series of steps, a larger graph shows only what is near its changes. Else a function with n loops,
/// each changed by steps of its own, would cost n² blocks.
constexpr std::size_t mostBlocksToRepeat = 24;

using GraphvizLayout = std::function<Result<Geometry>(Graph)>;

/// Returns the page's HTML. Fails as soon as it exceeds `maxPageBytes`. `goOn` is told how many sections are
/// written, and returns false to cancel.
[[nodiscard]] Result<std::string> pageOf(const HtmlReport &report, const GraphvizLayout &graphviz,
                                         const std::function<bool(std::size_t)> &goOn = {});

class HtmlPictures;

/// Returns the page: the head, CSS, navigation bar and script around the sections.
/// `sections` holds a `<section>` element for each section of the report, with the ids 1, 2 and so on.
[[nodiscard]] QString wrapInPage(const HtmlReport &report, const QString &sections,
                                 const HtmlPictures &pictures);

} // namespace irscope
