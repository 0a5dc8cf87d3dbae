#include "worker/log/mlir/operation_matching.h"

#include "base/hash.h"

#include <climits>

#include <numeric>

namespace irscope::log::mlir {
namespace {

using Kind = Placeholder::Kind;

RowList listOf(const Operations &operations) {
    RowList list{.arguments = operations.arguments};
    list.add(operations.rows);
    return list;
}

llvm::DenseMap<std::uint32_t, int> indicesOf(const Operations &operations) {
    llvm::DenseMap<std::uint32_t, int> indices(operations.rows.size());
    for (const auto [index, row] : llvm::enumerate(operations.rows))
        indices[number(row.id)] = int(index);
    return indices;
}

bool readAlike(const Row &a, const Row &b) {
    return a.templateId == b.templateId &&
           std::ranges::equal(a.operands, b.operands, [](Operand x, Operand y) {
               return x.kind == y.kind && (x.kind == Kind::Local || x.id == y.id);
           });
}

/// Many operations read alike, constants above all, and only their users tell them apart. Where one stands
/// for several, as after CSE, it is the first of them.
void followUsers(const Operations &old, const Operations &now, std::vector<int> &origins) {
    const auto oldIndices = indicesOf(old);
    const auto newIndices = indicesOf(now);
    std::vector<int> heirs(old.rows.size(), -1);
    for (const auto [row, origin] : llvm::enumerate(origins))
        if (origin >= 0)
            heirs[origin] = int(row);
    std::vector<int> wanted(now.rows.size(), INT_MAX);
    std::vector<bool> isSettled(old.rows.size());
    for (int row = int(now.rows.size()); row-- > 0;) {
        if (const int origin = wanted[row]; origin != INT_MAX && !isSettled[origin]) {
            isSettled[origin] = true;
            const int former = std::exchange(origins[row], origin);
            const int other = std::exchange(heirs[origin], row);
            const bool swaps = other >= 0 && former >= 0 && readAlike(old.rows[former], now.rows[other]);
            if (other >= 0 && other != row)
                origins[other] = swaps ? former : -1;
            if (former >= 0 && former != origin)
                heirs[former] = swaps ? other : -1;
        }
        if (origins[row] < 0 || old.rows[origins[row]].opcode != now.rows[row].opcode)
            continue;
        for (const auto [is, was] : llvm::zip(now.rows[row].operands, old.rows[origins[row]].operands)) {
            const auto definition = newIndices.find(is.id);
            const auto former = oldIndices.find(was.id);
            if (is.kind == Kind::Local && was.kind == Kind::Local && definition != newIndices.end() &&
                former != oldIndices.end() &&
                readAlike(old.rows[former->second], now.rows[definition->second]))
                wanted[definition->second] = std::min(wanted[definition->second], former->second);
        }
    }
}

} // namespace

Operations::Operations(const ParsedOperation &parsed) {
    rows.reserve(parsed.lines.size());
    for (const auto [index, line] : llvm::enumerate(parsed.lines)) {
        const Structure::Line &own = parsed.structure.lines[index];
        for (const auto [position, definition] : llvm::enumerate(definitionsOf(line)))
            arguments[definition.id] = Hash().add(index == 0).add(position).value();
        if (own.kind != LineKind::Instruction)
            continue;
        blocks.push_back(parsed.localOfBlock(own.block));
        Row &row = rows.emplace_back(
            Row{.id = ValueId(index), .templateId = line.lineTemplate, .opcode = line.opcode});
        // Annotations have stable ids already, as the globals of LLVM IR do.
        for (const Operand &operand : line.operands)
            if (operand.kind == Kind::Local)
                row.operands.push_back(operand);
            else if (operand.kind == Kind::Annotation && operand.id != number(line.location))
                row.operands.push_back({Kind::Global, operand.id});
    }
}

void Operations::setIds(llvm::ArrayRef<ValueId> ids) {
    for (const auto &[local, hash] : std::exchange(arguments, decltype(arguments)()))
        arguments[number(ids[local])] = hash;
    for (std::uint32_t &block : blocks)
        block = number(ids[block]);
    for (Row &row : rows) {
        row.id = ids[number(row.id)];
        for (Operand &operand : row.operands)
            if (operand.kind == Kind::Local)
                operand.id = number(ids[operand.id]);
    }
}

std::vector<int> matchOperations(const Operations &old, const Operations &now) {
    std::vector<int> origins(now.rows.size());
    if (std::ranges::equal(old.rows, now.rows, readAlike))
        std::iota(origins.begin(), origins.end(), 0);
    else
        llvm::transform(match(listOf(old), listOf(now), Language::Mlir), origins.begin(),
                        [&](const Row *origin) { return origin ? int(origin - old.rows.data()) : -1; });
    followUsers(old, now, origins);
    return origins;
}

} // namespace irscope::log::mlir
