#include "invented.h"

#include <algorithm>
#include <random>

namespace irscope::test {
namespace {

class Inventor {
public:
    explicit Inventor(const Invention &invention) : invention_(invention), random_(invention.seed) {
        send(record::Text{"f"});
        send(LineTemplate{LineKind::Header, "define void @f() {"});
        // The registers of machine code are plain text.
        std::vector<Placeholder> holes;
        if (invention.language != Language::Machine)
            holes = {{2, Placeholder::Kind::Result}, {13, Placeholder::Kind::Local}};
        for (const std::string opcode : {"add", "mul"})
            send(LineTemplate{LineKind::Instruction, "   = " + opcode + " i32 , 1", holes});
        send(Instruction{function});
        for (int i = 0; i < invention.blocks; ++i)
            blocks_.push_back({{newId()}});
        for (int i = 0; i < invention.instructions; ++i)
            linesOf(i * invention.blocks / invention.instructions).push_back(newLine());
    }

    std::unique_ptr<Trace> run() {
        sendVersion();
        send(record::ModuleOrder{{function}});
        for (int step = 0; step < invention_.versions; ++step) {
            send(StepStart{.pass = TextId{1}});
            for (int i = 0; i < invention_.editsPerVersion; ++i)
                edit();
            sendVersion();
            send(record::StepEnd{});
        }
        return std::move(trace_);
    }

private:
    static constexpr ValueId function{1};

    struct Draft {
        Block block;
        std::optional<BlockIndex> index; ///< None once it has been edited.
    };

    void send(Record record) { trace_->append(record); }
    std::size_t below(std::size_t limit) { return random_() % limit; }
    ValueId newId() { return ValueId{++lastId_}; }

    InstructionIndex add(Instruction instruction) {
        send(std::move(instruction));
        return InstructionIndex{++lastLine_};
    }

    InstructionIndex newLine() {
        TextId name{};
        if (below(2) == 0) {
            send(record::Text{"v" + std::to_string(++lastText_)});
            name = TextId{lastText_};
        }
        return add({newId(), name, TemplateId(1 + below(2)), {}, {std::uint32_t(2 + below(lastId_ - 1))}});
    }

    std::vector<InstructionIndex> &linesOf(std::size_t block) {
        blocks_[block].index.reset();
        return blocks_[block].block.instructions;
    }

    void insert(InstructionIndex line) {
        std::vector<InstructionIndex> &lines = linesOf(below(blocks_.size()));
        lines.insert(lines.begin() + below(lines.size() + 1), line);
    }

    void editBlocks(std::size_t block) {
        const std::size_t choice = below(3);
        std::vector<InstructionIndex> &lines = linesOf(block);
        if (choice == 0) {
            const auto cut = lines.begin() + below(lines.size() + 1);
            const Draft rest{{.id = newId(), .instructions = {cut, lines.end()}}};
            lines.erase(cut, lines.end());
            blocks_.insert(blocks_.begin() + block + 1, rest);
        } else if (choice == 1 && block > 0) {
            std::ranges::copy(lines, std::back_inserter(linesOf(block - 1)));
            blocks_.erase(blocks_.begin() + block);
        } else {
            std::swap(blocks_[block], blocks_[below(blocks_.size())]);
        }
    }

    void edit() {
        const std::size_t block = below(blocks_.size());
        const std::size_t choice = below(8);
        if (choice == 0 && invention_.blocks > 1)
            return editBlocks(block);
        std::vector<InstructionIndex> &lines = linesOf(block);
        if (choice == 1 || lines.empty())
            return insert(newLine());
        const auto at = lines.begin() + below(lines.size());
        const InstructionIndex index = *at;
        Instruction line = (*trace_)[index];
        if (choice <= 3) {
            lines.erase(at);
            if (choice == 3)
                insert(index);
            return;
        }
        if (choice == 4)
            line.lineTemplate = TemplateId{3 - number(line.lineTemplate)};
        else if (choice == 5)
            line.operands = {std::uint32_t(2 + below(lastId_ - 1))};
        else
            line.id = newId();
        *at = add(line);
    }

    void sendVersion() {
        Version version{.id = function,
                        .language = invention_.language,
                        .name = TextId{1},
                        .headerLines = {InstructionIndex{0}}};
        for (Draft &draft : blocks_) {
            if (!draft.index) {
                send(draft.block);
                draft.index = BlockIndex{blockCount_++};
            }
            version.blocks.push_back(*draft.index);
            version.size += draft.block.instructions.size();
        }
        send(std::move(version));
    }

    Invention invention_;
    std::mt19937 random_;
    std::unique_ptr<Trace> trace_ = std::make_unique<Trace>();
    std::vector<Draft> blocks_;
    std::uint32_t lastId_ = number(function);
    std::uint32_t lastLine_ = 0;
    std::uint32_t lastText_ = 1;
    std::uint32_t blockCount_ = 0;
};

} // namespace

std::unique_ptr<Trace> invent(const Invention &invention) {
    return Inventor(invention).run();
}

} // namespace irscope::test
