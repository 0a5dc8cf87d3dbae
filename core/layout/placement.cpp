#include "layout/phases.h"
#include "layout/spacing.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>

namespace irscope::layout {
namespace {

using Kind = Rows::Kind;
constexpr double infinity = std::numeric_limits<double>::infinity();

/// Returns, for each item, the topmost item that must have the same x. Only stems tie vertices together: they
/// never cross, so no column can be both left and right of another.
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
                // The main chain is placed first, so it stays straight without a tie. Untied, it can return
                // to its x after a crossing has pushed it aside.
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
        gap += spacing::region; // The back edge runs here.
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
          solver(rows.itemCount(), separations()) {}

    std::vector<double> run() && {
        for (const VerticalChain &chain : chains)
            placeChain(chain);
        for (int bundle = 0; bundle < std::ssize(rows.bundles); ++bundle)
            solver.fix(column[rows.lane(bundle)], preferredLaneX(bundle));
        for (int region = static_cast<int>(rows.regions.size()) - 1; region >= 0; --region) {
            solver.fix(rows.leftSide(region), infinity);
            solver.fix(rows.rightSide(region), -infinity);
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

    [[nodiscard]] double x(int item) const { return solver[column[item]]; }

    /// Returns the x nearest to `preferred` that suits all the vertices, or `preferred` if there is none.
    double commonX(std::span<const int> vertices, double preferred) {
        Range common{-infinity, infinity};
        for (const int vertex : vertices)
            common = common & solver.range(column[vertex]);
        return common.empty() ? preferred : common.nearest(preferred);
    }

    void placeChain(const VerticalChain &chain) {
        const double preferred = commonX(chain.vertices, chain.branchesFrom < 0 ? 0 : x(chain.branchesFrom));
        const auto fits = [&](int vertex) { return solver.range(column[vertex]).contains(preferred); };
        // Consecutive vertices that do not fit are moved aside together.
        for (auto first = chain.vertices.begin(); first != chain.vertices.end();) {
            const auto last = fits(*first) ? first + 1 : std::find_if(first, chain.vertices.end(), fits);
            for (const double there = commonX({first, last}, preferred); first != last; ++first)
                solver.fix(column[*first], there);
        }
    }

    /// Returns the lane's x with the fewest bends: in line with source and target, else with one, else near.
    double preferredLaneX(int bundle) {
        const auto [from, to, closes] = rows.bundles[bundle];
        const Range room = solver.range(column[rows.lane(bundle)]);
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
            // Aligning a loop exit with its target would widen the loop's region.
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
    PositionSolver solver;
};

} // namespace

std::vector<double> assignX(const Rows &rows, const RowOrder &order, const std::vector<VerticalChain> &chains,
                            const Extents &extents) {
    return Placement(rows, order, chains, extents).run();
}

} // namespace irscope::layout
