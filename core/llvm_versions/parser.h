/// Finds where in a text LLVM's parser has read a function, a block or an instruction. The parser itself
/// tells that from LLVM 22 on.
#pragma once

#include <llvm/AsmParser/LLParser.h>
#include <llvm/Config/llvm-config.h>
#include <llvm/IR/Module.h>

namespace irscope::versions {

class ParsedLocations {
public:
    /// Both count from zero.
    struct Place {
        unsigned line = 0;
        unsigned column = 0;
    };

#if LLVM_VERSION_MAJOR >= 22
    /// Takes the arguments of LLParser's constructor, up to the slots.
    template <class... Arguments>
    llvm::LLParser parser(Arguments &&...arguments) {
        return llvm::LLParser(std::forward<Arguments>(arguments)..., &context_);
    }

    /// Call this once the parser has read the text.
    void parsed(llvm::StringRef /*text*/, const llvm::Module & /*module*/) {}

    [[nodiscard]] std::optional<Place> placeOf(const llvm::Value &value) const {
        const auto *instruction = llvm::dyn_cast<llvm::Instruction>(&value);
        const auto *block = llvm::dyn_cast<llvm::BasicBlock>(&value);
        const std::optional<llvm::FileLocRange> range =
            instruction ? context_.getInstructionLocation(instruction)
            : block     ? context_.getBlockLocation(block)
                        : context_.getFunctionLocation(llvm::cast<llvm::Function>(&value));
        return range ? std::optional(Place{range->Start.Line, range->Start.Col}) : std::nullopt;
    }

private:
    llvm::AsmParserContext context_;
#else
    template <class... Arguments>
    llvm::LLParser parser(Arguments &&...arguments) {
        return llvm::LLParser(std::forward<Arguments>(arguments)...);
    }

    /// Pairs each instruction with the next line that has its opcode.
    void parsed(llvm::StringRef text, const llvm::Module &module) {
        llvm::SmallVector<llvm::StringRef> lines;
        text.split(lines, '\n');
        for (unsigned line = 0; line < lines.size(); ++line) {
            if (!lines[line].ltrim().starts_with("define "))
                continue;
            llvm::StringRef name = lines[line].split('@').second;
            name = name.consume_front("\"") ? name.split('"').first : name.split('(').first;
            if (const llvm::Function *function = module.getFunction(name))
                readBody(*function, lines, line);
        }
    }

    [[nodiscard]] std::optional<Place> placeOf(const llvm::Value &value) const {
        const auto found = places_.find(&value);
        return found == places_.end() ? std::nullopt : std::optional(found->second);
    }

private:
    static bool holds(llvm::StringRef line, const llvm::Instruction &instruction) {
        line = line.ltrim();
        if (line.starts_with('%'))
            line = line.split('=').second.ltrim();
        for (const char *marker : {"tail ", "musttail ", "notail "})
            line.consume_front(marker);
        return line.starts_with(instruction.getOpcodeName());
    }

    void readBody(const llvm::Function &function, llvm::ArrayRef<llvm::StringRef> lines, unsigned line) {
        const auto place = [&](unsigned at) {
            return Place{at, unsigned(lines[at].find_first_not_of(" \t"))};
        };
        places_[&function] = place(line);
        for (const llvm::BasicBlock &block : function)
            for (const llvm::Instruction &instruction : block) {
                while (++line < lines.size() && !holds(lines[line], instruction))
                    if (lines[line].split(';').first.rtrim().ends_with(':'))
                        places_[&block] = place(line);
                if (line == lines.size())
                    return;
                places_[&instruction] = place(line);
                places_.try_emplace(&block, place(line));
            }
    }

    llvm::DenseMap<const llvm::Value *, Place> places_;
#endif
};

} // namespace irscope::versions
