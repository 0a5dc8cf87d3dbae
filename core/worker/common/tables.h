/// The sending side of a trace's tables: gives each text, shape, instruction and block its number.
#pragma once

#include "worker/common/channel.h"

#include <memory>
#include <string_view>

namespace irscope {

class Tables {
public:
    explicit Tables(Channel &channel);
    ~Tables();

    /// Equal texts, and equal shapes, are sent once.
    TextId intern(std::string_view text);
    TemplateId intern(LineTemplate shape);

    InstructionIndex add(Instruction instruction);
    BlockIndex add(Block block);
    ValueId newId() { return ValueId{++lastId_}; }
    [[nodiscard]] ValueId lastId() const { return ValueId{lastId_}; }

    Channel &channel() { return channel_; }

private:
    struct Known;

    Channel &channel_;
    std::unique_ptr<Known> known_;
    std::uint32_t instructions_ = 0;
    std::uint32_t blocks_ = 0;
    std::uint32_t lastId_ = 0;
};

} // namespace irscope
