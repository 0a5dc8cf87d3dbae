/// The sending side of a trace's tables: gives each text, shape, instruction and block its number.
#pragma once

#include "engine/channel.h"

#include <string_view>
#include <unordered_map>

namespace irscope {

class Tables {
public:
    explicit Tables(Channel &channel) : channel_(channel) {}

    /// Equal texts, and equal shapes, are sent once.
    TextId intern(std::string_view text);
    ShapeId intern(Shape shape);

    InstructionIndex add(Instruction instruction);
    BlockIndex add(Block block);
    ValueId newId() { return ValueId{++lastId_}; }
    [[nodiscard]] ValueId lastId() const { return ValueId{lastId_}; }

    Channel &channel() { return channel_; }

private:
    struct TextHash : std::hash<std::string_view> {
        using is_transparent = void;
    };

    Channel &channel_;
    std::unordered_map<std::string, TextId, TextHash, std::equal_to<>> texts_;
    std::unordered_map<std::uint64_t, ShapeId> shapes_;
    std::uint32_t instructions_ = 0;
    std::uint32_t blocks_ = 0;
    std::uint32_t lastId_ = 0;
};

} // namespace irscope
