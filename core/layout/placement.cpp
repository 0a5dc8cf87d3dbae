#include "layout/placement.h"

#include "layout/position_solver.h"
#include "layout/spacing.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>

namespace irscope::layout {
namespace {

using Kind = Rows::Kind;
constexpr double infinity = std::numeric_limits<double>::infinity();

/// Per item, the topmost item of those that share its x whatever happens. Only stems tie vertices together:
/// they never cross, so no column can be both left and right of another.
std::vector<int> tieColumns(const Rows &rows, const RowOrder &order,
                            const std::vector<VerticalChain> &chains) {
    std::vector<int> column(rows.itemCount());
    std::iota(column.begin(), column.end(), 0);
    for (const VerticalChain &chain : chains) {
        int above = -1;
        for (const int vertex : chain.vertices) {
            const int stem = order.stem[vertex];
            if (stem >= 0 && !order.stepsAside[vertex] && rows.bundles[stem].from == above &&
                rows.bundles[stem].to == vertex) {
                column[rows.lane(stem)] = column[above];
                // Nothing is placed before the main spine, so it needs no tie to stay straight. Left loose,
                // it comes back after a crossing has pushed it aside.
                if (&chain != &chains.front())
                    column[vertex] = column[above];
            }
            column[rows.axis(vertex)] = column[vertex];
            above = vertex;
        }
    }
    return column;
}

double halfWidth(const Rows &rows, const Extents &extents, int item) {
    return rows.kind(item) == Kind::Vertex ? std::ceil(extents.vertices[item].size.width / 2) : 0;
}

double distance(const Rows &rows, const Extents &extents, const RowOrder::Neighbours &pair) {
    const Kind left = rows.kind(pair.left);
    const Kind right = rows.kind(pair.right);
    double gap = spacing::lanes;
    if (left == Kind::Vertex && right == Kind::Vertex)
        gap = spacing::blocks;
    else if (left == Kind::Vertex || right == Kind::Vertex)
        gap = spacing::blocks / 2;
    if (left == Kind::LeftSide)
        gap += spacing::region; // The way back runs here.
    if (pair.atLabels) {
        const int bundle = pair.left - rows.lane(0);
        if (extents.vertices[rows.bundles[bundle].from].fansOut)
            gap += extents.bundles[bundle].labels.width;
    }
    return halfWidth(rows, extents, pair.left) + gap + halfWidth(rows, extents, pair.right);
}

class Placement {
public:
    Placement(const Rows &rows, const RowOrder &order, const std::vector<VerticalChain> &chains,
              const Extents &extents)
        : rows(rows), order(order), chains(chains), extents(extents), column(tieColumns(rows, order, chains)),
          slack(rows.itemCount(), separations()) {}

    std::vector<double> run() && {
        for (const VerticalChain &chain : chains)
            placeSpine(chain);
        for (int bundle = 0; bundle < std::ssize(rows.bundles); ++bundle)
            slack.fix(column[rows.lane(bundle)], laneWish(bundle));
        for (int frame = static_cast<int>(rows.frames.size()) - 1; frame >= 0; --frame) {
            slack.fix(rows.leftSide(frame), infinity);
            slack.fix(rows.rightSide(frame), -infinity);
        }

        std::vector<double> result(rows.itemCount());
        double left = infinity;
        for (int item = 0; item < rows.itemCount(); ++item) {
            result[item] = x(item);
            left = std::min(left, x(item) - halfWidth(rows, extents, item));
        }
        for (double &position : result)
            position += spacing::margin - left;
        return result;
    }

private:
    [[nodiscard]] std::vector<Separation> separations() const {
        std::vector<Separation> result;
        result.reserve(order.neighbours.size());
        for (const RowOrder::Neighbours &pair : order.neighbours)
            result.push_back({column[pair.left], column[pair.right], distance(rows, extents, pair)});
        return result;
    }

    [[nodiscard]] double x(int item) const { return slack[column[item]]; }

    /// The x nearest to a wish that suits all the vertices; the wish itself if there is none.
    double commonX(std::span<const int> vertices, double wish) {
        Range common{-infinity, infinity};
        for (const int vertex : vertices)
            common = common & slack.range(column[vertex]);
        return common.empty() ? wish : common.nearest(wish);
    }

    void placeSpine(const VerticalChain &chain) {
        const double wish = commonX(chain.vertices, chain.branchesFrom < 0 ? 0 : x(chain.branchesFrom));
        const auto fits = [&](int vertex) { return slack.range(column[vertex]).contains(wish); };
        // A stretch that is pushed aside goes there as a whole.
        for (auto first = chain.vertices.begin(); first != chain.vertices.end();) {
            const auto last = fits(*first) ? first + 1 : std::find_if(first, chain.vertices.end(), fits);
            for (const double there = commonX({first, last}, wish); first != last; ++first)
                slack.fix(column[*first], there);
        }
    }

    /// The place with the fewest bends: under the source and over the target, else one of these, else near
    /// them.
    double laneWish(int bundle) {
        const auto [from, to, closes] = rows.bundles[bundle];
        const Range room = slack.range(column[rows.lane(bundle)]);
        const Range port = extents.bundles[bundle].port;
        const Range source{x(from) + port.low, x(from) + port.high};
        double underSource = x(from);
        if (const auto bundles = order.outgoing[from]; bundles.size() == 2)
            underSource += std::floor((bundle == bundles.front() ? port.low : port.high) / 2);

        if (closes < 0 && order.ends[bundle].joins < 0) {
            const double reach = portReach(extents, rows, to);
            const Range target{x(to) - reach, x(to) + reach};
            if (const Range straight = room & source & target; !straight.empty())
                return straight.nearest(std::floor((source & target).middle()));
            const bool onlyWayIn = rows.incoming[to].size() == 1;
            // An exit that went out to meet its target would stretch the region.
            if (!rows.exitsLoop(bundle) && !(room & target).empty() && (onlyWayIn || (room & source).empty()))
                return x(to);
        }
        return underSource;
    }

    const Rows &rows;
    const RowOrder &order;
    const std::vector<VerticalChain> &chains;
    const Extents &extents;
    std::vector<int> column;
    PositionSolver slack;
};

} // namespace

std::vector<double> assignX(const Rows &rows, const RowOrder &order, const std::vector<VerticalChain> &chains,
                            const Extents &extents) {
    return Placement(rows, order, chains, extents).run();
}

} // namespace irscope::layout
