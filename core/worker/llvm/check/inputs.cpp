#include "worker/llvm/check/inputs.h"

#include <llvm/ADT/APFloat.h>
#include <llvm/Support/xxhash.h>

#include <charconv>

using namespace llvm;

namespace irscope::check {
namespace {

using Type = GeneratedValue::Type;
using Place = GeneratedValue::Place;

/// SplitMix64. The standard engines take longer to seed than a call takes to run.
class Random {
public:
    explicit Random(std::uint64_t seed) : state_(seed) {}

    std::uint64_t next() {
        std::uint64_t bits = state_ += 0x9E3779B97F4A7C15;
        bits = (bits ^ bits >> 30) * 0xBF58476D1CE4E5B9;
        bits = (bits ^ bits >> 27) * 0x94D049BB133111EB;
        return bits ^ bits >> 31;
    }
    std::int64_t below(std::uint64_t end) { return static_cast<std::int64_t>(next() % end); }
    bool chance(int percent) { return below(100) < percent; }
    const auto &among(const auto &choices) { return choices[below(choices.size())]; }

private:
    std::uint64_t state_;
};

APInt bitsOf(std::string_view bytes, std::uint32_t width) {
    APInt bits(std::max<std::size_t>(bytes.size() * 8, width), 0);
    for (const auto [index, byte] : enumerate(bytes))
        bits.insertBits(std::uint8_t(byte), index * 8, 8);
    return bits.zextOrTrunc(width);
}

std::string bytesOf(const APInt &bits) {
    return {reinterpret_cast<const char *>(bits.getRawData()), (bits.getBitWidth() + 7) / 8};
}

APInt integer(std::int64_t value, std::uint32_t width) {
    return APInt(64, value, true).sextOrTrunc(width);
}

const fltSemantics &semanticsOf(std::uint32_t width) {
    return width == 16   ? APFloat::IEEEhalf()
           : width == 32 ? APFloat::IEEEsingle()
           : width == 64 ? APFloat::IEEEdouble()
           : width == 80 ? APFloat::x87DoubleExtended()
                         : APFloat::IEEEquad();
}

APFloat real(double value, std::uint32_t width) {
    APFloat number(value);
    bool isRounded = false;
    number.convert(semanticsOf(width), APFloat::rmNearestTiesToEven, &isRounded);
    return number;
}

std::vector<APInt> edgeValues(const GeneratedValue &place) {
    const std::uint32_t width = place.width;
    if (place.type == Type::Integer)
        return {integer(0, width),
                integer(1, width),
                integer(-1, width),
                integer(2, width),
                APInt::getSignedMaxValue(width),
                APInt::getSignedMinValue(width),
                APInt::getSignedMinValue(width) + 1,
                APInt::getSignedMaxValue(width) - 1,
                integer(width, width),
                integer(width - 1, width)};
    std::vector<APInt> values;
    const fltSemantics &semantics = semanticsOf(width);
    for (const APFloat &number : {APFloat::getZero(semantics), real(1, width), real(0.5, width),
                                  APFloat::getInf(semantics), APFloat::getLargest(semantics),
                                  APFloat::getSmallestNormalized(semantics), APFloat::getSmallest(semantics)})
        values.insert(values.end(), {number.bitcastToAPInt(), neg(number).bitcastToAPInt()});
    values.push_back(APFloat::getQNaN(semantics).bitcastToAPInt());
    return values;
}

std::size_t constantCount(const GeneratedValue &place, const Entry &entry) {
    return 3 * (place.type == Type::Integer ? entry.integers.size() : entry.floats.size());
}

/// Each constant comes with its two neighbours.
APInt constantAt(std::size_t index, const GeneratedValue &place, const Entry &entry) {
    if (place.type == Type::Integer)
        return integer(entry.integers[index / 3], place.width) +
               integer(std::int64_t(index % 3) - 1, place.width);
    APFloat number = real(entry.floats[index / 3], place.width);
    if (index % 3 != 1 && !number.isNaN())
        number.next(index % 3 == 0);
    return number.bitcastToAPInt();
}

APInt randomInteger(Random &random, std::uint32_t width) {
    SmallVector<std::uint64_t> words(APInt::getNumWords(width));
    for (std::uint64_t &word : words)
        word = random.next();
    const APInt bits(width, words);
    if (random.chance(25))
        return APInt::getOneBitSet(width, random.below(width)) - random.below(2);
    return random.chance(50) ? bits : bits.ashr(random.below(width));
}

APInt numberFor(const CallInput &input, const GeneratedValue &place, const Entry &entry, Random &random) {
    // Loops and indices need inputs in which all numbers are small.
    const int smallShare = std::array{100, 75, 40, 10}[input.seed % 4];
    const bool isFloat = place.type == Type::Float;
    if (random.chance(smallShare)) {
        const std::int64_t small = random.chance(80) ? random.below(9) : random.below(90) - 20;
        return isFloat ? real(double(small) / (random.chance(50) ? 1 : 10), place.width).bitcastToAPInt()
                       : integer(small, place.width);
    }
    if (const std::size_t count = constantCount(place, entry); count > 0 && random.chance(30))
        return constantAt(random.below(count), place, entry);
    if (!input.values.empty() && random.chance(15))
        if (const GeneratedValue &other = random.among(input.values);
            other.type == place.type && other.width == place.width)
            return bitsOf(other.bytes, place.width) + integer(isFloat ? 0 : random.below(3) - 1, place.width);
    if (random.chance(35))
        return random.among(edgeValues(place));
    return isFloat ? real(std::ldexp(double(std::int64_t(random.next())), int(random.below(80)) - 103),
                          place.width)
                         .bitcastToAPInt()
                   : randomInteger(random, place.width);
}

bool mayAlias(const GeneratedValue &value, const Entry &entry) {
    return value.type == Type::Pointer && value.place == Place::Argument &&
           none_of(entry.signature.parameters,
                   [&](const Parameter &one) { return one.name == value.owner && one.isNoAlias; });
}

void choosePointer(GeneratedValue &pointer, const CallInput &input, const Entry &entry, Random &random) {
    pointer.bytes = bytesOf(integer(0, 64));
    if (pointer.place == Place::Argument ? random.chance(8) : entry.comparesWithNull && random.chance(20))
        return;
    pointer.buffer = ownBuffer(pointer);
    // Pointers that are close together in memory often mark the start and the end of one array.
    const auto neighbour = find_if(input.values, [&](const GeneratedValue &one) {
        return one.place == Place::Memory && one.owner == pointer.owner && !one.buffer.empty() &&
               std::abs(std::int32_t(one.offset - pointer.offset)) <= 16;
    });
    if (pointer.place == Place::Memory && neighbour != input.values.end() && input.seed / 8 % 2 == 0) {
        const std::int64_t length = random.among(std::array{0, 8, 16, 32, 48, 96, 192});
        pointer.buffer = neighbour->buffer;
        pointer.bytes = bytesOf(integer(
            offsetOf(*neighbour) + (std::int32_t(pointer.offset - neighbour->offset) > 0 ? length : -length),
            64));
    }
    const auto others = to_vector(make_filter_range(input.values, [&](const GeneratedValue &one) {
        return mayAlias(one, entry) && !one.buffer.empty();
    }));
    if (!mayAlias(pointer, entry) || others.empty() || !random.chance(30))
        return;
    pointer.buffer = random.among(others).buffer;
    pointer.bytes = bytesOf(integer(random.among(std::array{0, 0, 0, 1, 4, -4, 8, -8, 16, 32, 64}), 64));
}

} // namespace

GeneratedValue placeOf(Place place, std::string owner, std::uint32_t offset, const Lane &lane) {
    return {place, std::move(owner), offset, static_cast<Type>(lane.kind), lane.width};
}

std::string ownBuffer(const GeneratedValue &pointer) {
    if (pointer.place == Place::Memory)
        return textOfMemory(pointer.owner, std::int32_t(pointer.offset));
    return pointer.offset == 0 ? pointer.owner : pointer.owner + '.' + std::to_string(pointer.offset);
}

bool isSamePlace(const GeneratedValue &first, const GeneratedValue &second) {
    return first.offset == second.offset && first.place == second.place && first.type == second.type &&
           first.width == second.width && first.owner == second.owner;
}

GeneratedValue valueFor(const CallInput &input, GeneratedValue place, const Entry &entry) {
    const auto listed =
        find_if(input.values, [&](const GeneratedValue &one) { return isSamePlace(one, place); });
    if (listed != input.values.end())
        return *listed;
    Random random(Random(input.seed).next() ^ Random(xxh3_64bits(place.owner) + place.offset).next());
    if (place.type == Type::Pointer)
        choosePointer(place, input, entry, random);
    else
        place.bytes = bytesOf(numberFor(input, place, entry, random));
    return place;
}

std::vector<CallInput> inputsFor(const Entry &entry) {
    constexpr std::size_t randomCount = 1000;
    constexpr std::size_t mostSwept = 1000;
    std::vector<CallInput> inputs;
    for (const Parameter &parameter : entry.signature.parameters) {
        if (parameter.lanes.empty() || parameter.lanes.front().kind == undefined::LaneKind::Pointer)
            continue;
        GeneratedValue value = placeOf(Place::Argument, parameter.name, 0, parameter.lanes.front());
        std::vector<APInt> numbers = edgeValues(value);
        for (std::size_t i = 0; i < constantCount(value, entry); ++i)
            numbers.push_back(constantAt(i, value, entry));
        numbers.resize(std::min(numbers.size(), mostSwept / entry.signature.parameters.size()));
        for (const APInt &number : numbers) {
            value.bytes = bytesOf(number);
            inputs.push_back({.values = {value}});
        }
    }
    // They alternate, since slow functions get only the first few.
    std::vector<CallInput> mixed;
    for (std::size_t i = 0; i < randomCount; ++i) {
        mixed.push_back({.seed = i});
        if (i < inputs.size())
            mixed.push_back({randomCount + i, std::move(inputs[i].values)});
    }
    return mixed;
}

void shrink(CallInput &input, function_ref<bool(CallInput &)> stillFails) {
    int triesLeft = 1500;
    for (std::size_t i = 0; i < input.values.size() && triesLeft > 0; ++i) {
        const GeneratedValue original = input.values[i];
        const auto failsWith = [&](const APInt &bits, const std::string &buffer = {}) {
            CallInput smaller = input;
            const auto value = find_if(smaller.values,
                                       [&](const GeneratedValue &one) { return isSamePlace(one, original); });
            if (value == smaller.values.end() || --triesLeft < 0)
                return false;
            value->bytes = bytesOf(bits);
            value->buffer = buffer;
            if (!stillFails(smaller))
                return false;
            input = std::move(smaller);
            return true;
        };
        const APInt bits = bitsOf(original.bytes, original.width);
        const APInt zero = integer(0, original.width);
        if (original.type == Type::Pointer) {
            if (original.buffer != ownBuffer(original) && !failsWith(zero, ownBuffer(original)) &&
                !bits.isZero())
                failsWith(zero, original.buffer);
        } else if (bits.isZero() || failsWith(zero)) {
            continue;
        } else if (original.type == Type::Float) {
            APFloat whole(semanticsOf(original.width), bits);
            whole.roundToIntegral(APFloat::rmTowardZero);
            for (const APFloat &simple :
                 {real(1, original.width), real(-1, original.width), real(2, original.width), whole})
                if (failsWith(simple.bitcastToAPInt()))
                    break;
        } else if (!failsWith(integer(1, original.width))) {
            // Try the smallest few, and then bisect between them and the value.
            const auto withSign = [&](const APInt &size) { return bits.isNegative() ? -size : size; };
            APInt failing = bits.abs();
            APInt passing = zero;
            for (int tried = 0; failing.ugt(passing + 1); ++tried) {
                const APInt middle = tried < 4 ? passing + 1 : passing + (failing - passing).lshr(1);
                (failsWith(withSign(middle)) ? failing : passing) = middle;
            }
        }
    }
}

std::string textOfNumber(std::string_view bytes, std::uint32_t width, bool isFloat) {
    const APInt bits = bitsOf(bytes, width);
    if (!isFloat)
        return toString(bits, 10, width > 1);
    if (width == 32 || width == 64) {
        std::array<char, 32> text{};
        return {text.data(), width == 32 ? std::to_chars(text.begin(), text.end(), bits.bitsToFloat()).ptr
                                         : std::to_chars(text.begin(), text.end(), bits.bitsToDouble()).ptr};
    }
    SmallString<32> text;
    APFloat(semanticsOf(width), bits).toString(text);
    return std::string(text);
}

std::string textOfAddress(const std::string &object, std::int64_t offset) {
    return offset == 0 ? object : object + (offset < 0 ? " - " : " + ") + std::to_string(std::abs(offset));
}

std::string textOfMemory(const std::string &object, std::int64_t offset) {
    return '[' + textOfAddress(object, offset) + ']';
}

std::int64_t offsetOf(const GeneratedValue &pointer) {
    return bitsOf(pointer.bytes, 64).getSExtValue();
}

} // namespace irscope::check
