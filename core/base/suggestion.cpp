#include "base/suggestion.h"

#include <algorithm>
#include <cctype>
#include <numeric>

namespace irscope {
namespace {

/// Returns the case-insensitive edit distance. Swapping two adjacent characters counts as one edit.
std::size_t distance(std::string_view a, std::string_view b) {
    const auto same = [](unsigned char x, unsigned char y) { return std::tolower(x) == std::tolower(y); };
    std::vector<std::size_t> older(b.size() + 1), above(b.size() + 1), row(b.size() + 1);
    std::iota(row.begin(), row.end(), 0);
    for (std::size_t i = 1; i <= a.size(); ++i) {
        older.swap(above);
        above.swap(row);
        row[0] = i;
        for (std::size_t j = 1; j <= b.size(); ++j) {
            row[j] = std::min({above[j] + 1, row[j - 1] + 1, above[j - 1] + !same(a[i - 1], b[j - 1])});
            if (i > 1 && j > 1 && same(a[i - 1], b[j - 2]) && same(a[i - 2], b[j - 1]))
                row[j] = std::min(row[j], older[j - 2] + 1);
        }
    }
    return row.back();
}

} // namespace

std::string suggestion(std::string_view typed, const std::vector<std::string> &names) {
    const std::string *nearest = nullptr;
    std::size_t best = std::max<std::size_t>(2, typed.size() / 3) + 1;
    for (const std::string &name : names) {
        if (std::max(name.size(), typed.size()) - std::min(name.size(), typed.size()) >= best)
            continue;
        if (const std::size_t edits = distance(typed, name); edits < best) {
            best = edits;
            nearest = &name;
        }
    }
    return nearest ? " Did you mean '" + *nearest + "'?" : "";
}

} // namespace irscope
