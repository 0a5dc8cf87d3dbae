#include "passes/types/pieces.h"

#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/IR/CFG.h>

using namespace llvm;

namespace irscope {

bool PieceRewriter::needsRewrite(const Instruction &instruction) const {
    return isSplit(instruction.getType()) ||
           any_of(instruction.operands(), [&](const Use &use) { return isSplit(use->getType()); });
}

bool PieceRewriter::run() {
    std::vector<Instruction *> old;
    for (BasicBlock *block : ReversePostOrderTraversal<Function *>(&function_))
        for (Instruction &instruction : *block)
            if (needsRewrite(instruction))
                old.push_back(&instruction);

    // The old instructions stay whole until all have a replacement, so a refusal leaves working code.
    std::vector<std::pair<Instruction *, Value *>> replacements;
    for (Instruction *instruction : old) {
        builder_.SetInsertPoint(instruction);
        Pieces pieces;
        const bool isIndivisible = instruction->isVolatile() || instruction->isAtomic();
        if (const auto *phi = dyn_cast<PHINode>(instruction))
            for (const Value *model : splitValue(Constant::getNullValue(phi->getType())))
                pieces.push_back(builder_.CreatePHI(model->getType(), phi->getNumIncomingValues()));
        else if (!isIndivisible)
            pieces = rewrite(*instruction);
        if (pieces.empty()) {
            remarks_.refuse(*instruction, isIndivisible
                                              ? "SPIR-V lacks its type, and a volatile or atomic access "
                                                "must not be split"
                                              : "SPIR-V lacks its type, and this operation cannot be split");
            for (const auto &[source, parts] : pieces_)
                if (isa<PHINode>(source))
                    for (Value *part : parts)
                        for (BasicBlock *from : cast<PHINode>(source)->blocks())
                            cast<PHINode>(part)->addIncoming(PoisonValue::get(part->getType()), from);
            for (const auto &[source, value] : replacements)
                if (source->isTerminator())
                    source->eraseFromParent();
            return false;
        }
        if (!isSplit(instruction->getType())) {
            replacements.emplace_back(instruction, pieces.front());
            continue;
        }
        for (const auto [index, piece] : enumerate(pieces))
            if (instruction->hasName() && isa<Instruction>(piece) && !piece->hasName())
                piece->setName(instruction->getName() + "." + Twine(index));
        pieces_[instruction] = std::move(pieces);
    }
    for (Instruction *instruction : old)
        if (auto *phi = dyn_cast<PHINode>(instruction))
            for (const auto [value, from] : zip_equal(phi->incoming_values(), phi->blocks())) {
                builder_.SetInsertPoint(from->getTerminator());
                const Pieces incoming = piecesOf(value);
                for (const auto [part, piece] : zip_equal(pieces_[phi], incoming))
                    cast<PHINode>(part)->addIncoming(piece, from);
            }
    // A replacement can be an earlier instruction that is itself replaced, so go backwards.
    for (const auto &[instruction, value] : reverse(replacements))
        if (!instruction->getType()->isVoidTy()) {
            if (isa<Instruction>(value) && !value->hasName())
                value->takeName(instruction);
            instruction->replaceAllUsesWith(value);
        }
    for (Instruction *instruction : old)
        instruction->dropAllReferences();
    for (Instruction *instruction : old)
        instruction->eraseFromParent();
    return true;
}

Pieces PieceRewriter::piecesOf(Value *value) {
    const auto known = pieces_.find(value);
    return known != pieces_.end() ? known->second : splitValue(value);
}

Value *PieceRewriter::gather(ArrayRef<Value *> pieces, unsigned bits, int64_t from, Type *type) {
    const int64_t end = from + type->getIntegerBitWidth();
    Value *result = nullptr;
    for (int64_t index = std::max<int64_t>(from, 0) / bits; index < std::ssize(pieces) && index * bits < end;
         ++index) {
        const int64_t position = index * bits - from;
        Value *part = position < 0 ? builder_.CreateLShr(pieces[index], -position) : pieces[index];
        part = builder_.CreateZExtOrTrunc(part, type);
        part = position > 0 ? builder_.CreateShl(part, position) : part;
        result = result ? builder_.CreateOr(result, part) : part;
    }
    return result ? result : Constant::getNullValue(type);
}

Value *PieceRewriter::accessPart(Instruction &whole, uint64_t offset, Type *type, Value *value) {
    Value *pointer = getLoadStorePointerOperand(&whole);
    if (const uint64_t size = layout_.getTypeAllocSize(type); offset != 0)
        pointer = offset % size == 0 && LegalTypes::hasWidth(layout_.getTypeSizeInBits(type))
                      ? builder_.CreateConstGEP1_64(type, pointer, offset / size)
                      : builder_.CreateConstGEP1_64(builder_.getInt8Ty(), pointer, offset);
    const Align align = commonAlignment(getLoadStoreAlignment(&whole), offset);
    if (value)
        return builder_.CreateAlignedStore(value, pointer, align);
    return builder_.CreateAlignedLoad(type, pointer, align);
}

} // namespace irscope
