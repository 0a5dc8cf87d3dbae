/// Graphs in Graphviz's DOT language.
#pragma once

#include "analysis/cfg/cfg_diff.h"

#include <QStringList>

namespace irscope {

[[nodiscard]] std::string dotOf(const CfgDiff &flow);

/// A quoted label of left-justified rows, in which nothing has a meaning for Graphviz.
[[nodiscard]] QString dotLabel(const QStringList &rows);

/// The attributes that show a node's or edge's fate, each with a comma before it.
[[nodiscard]] QString dotStyle(ChangeKind changeKind);

} // namespace irscope
