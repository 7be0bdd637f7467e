// TO_BYTES and FROM_BYTES. To the numeric encodings, bytes are one big-endian integer in two's complement.
#include <absl/strings/escaping.h>

#include <charconv>

#include "engine/expr/conversion.h"
#include "engine/expr/functions/families.h"
#include "engine/expr/functions/signature.h"
#include "engine/types/text.h"

namespace tdsim {
namespace {

constexpr int kMaxEncodedLength = 31750;
constexpr std::string_view kBaseDigits = "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ";

// The n of 'Base<n>'.
unsigned BaseOf(const Call& call, std::string_view encoding) {
  unsigned base = 0;
  const bool is_base = SameName(FirstCharacters(encoding, 4), "BASE") &&
                       std::from_chars(encoding.begin() + 4, encoding.end(), base).ptr == encoding.end();
  if (!is_base || base < 2 || base > kBaseDigits.size())
    FailIn(call, "the encoding must be Base2 to Base36, Base64M or ASCII");
  return base;
}

// The same number in another base, without leading zeros. Each char is a digit's value, the most significant first.
// It takes quadratic time, and so gives up once the result is longer than any function may return.
std::string ChangeBase(std::string_view digits, unsigned from, unsigned to) {
  std::string result;
  for (const char digit : digits) {
    unsigned carry = static_cast<uint8_t>(digit);
    for (char& place : result) {
      carry += static_cast<uint8_t>(place) * from;
      place = static_cast<char>(carry % to);
      carry /= to;
    }
    for (; carry > 0; carry /= to) result += static_cast<char>(carry % to);
    if (std::ssize(result) > kMaxEncodedLength) break;
  }
  std::ranges::reverse(result);
  return result;
}

bool HasSignBit(std::string_view bytes) { return !bytes.empty() && static_cast<uint8_t>(bytes.front()) >= 0x80; }

void NegateBytes(std::string& bytes) {
  unsigned carry = 1;
  for (size_t i = bytes.size(); i-- > 0; carry >>= 8U) {
    carry += static_cast<uint8_t>(~bytes[i]);
    bytes[i] = static_cast<char>(carry);
  }
}

std::string BytesOfNumeral(const Call& call, std::string_view numeral, unsigned base) {
  if (numeral.empty()) return {};
  const bool negative = numeral.starts_with('-');
  std::string digits(numeral.substr(negative ? 1 : 0));
  for (char& digit : digits) {
    const size_t value = kBaseDigits.find(AsciiUpper(digit));
    if (value >= base) FailIn(call, fmt::format("the text is not a number in base {}", base));
    digit = static_cast<char>(value);
  }
  std::string bytes = ChangeBase(digits, base, 256);
  if (bytes.empty()) return std::string(1, '\0');
  if (negative) NegateBytes(bytes);
  if (HasSignBit(bytes) != negative) bytes.insert(0, 1, negative ? '\xFF' : '\0');
  return bytes;
}

std::string NumeralOfBytes(std::string bytes, unsigned base) {
  if (bytes.empty()) return {};
  const bool negative = HasSignBit(bytes);
  if (negative) NegateBytes(bytes);
  std::string digits = ChangeBase(bytes, 256, base);
  for (char& digit : digits) digit = kBaseDigits[digit];
  return digits.empty() ? "0" : negative ? "-" + digits : digits;
}

ExprPtr BindToBytes(Binding& call) {
  Conform(call, {Takes::Text(), Takes::Text()});
  return call.Returning(Type::Varbyte(kMaxEncodedLength));
}

Vector EvaluateToBytes(const Call& call) {
  return MapArguments(call, [&](std::string_view text, std::string_view encoding) {
    RequireFit(call, text);
    std::string bytes;
    if (SameName(encoding, "ASCII")) {
      if (!IsAscii(text)) Fail(ErrorCode::kUntranslatable);
      bytes = text;
    } else if (!SameName(encoding, "BASE64M")) {
      bytes = BytesOfNumeral(call, text, BaseOf(call, encoding));
    } else if (!absl::Base64Unescape({text.data(), text.size()}, &bytes)) {
      FailIn(call, "the text is not Base64");
    }
    return bytes;
  });
}

ExprPtr BindFromBytes(Binding& call) {
  Conform(call, {Takes::Bytes(), Takes::Text()});
  return call.Returning(TextType(kMaxEncodedLength, call.type(1).character_set, call.environment));
}

Vector EvaluateFromBytes(const Call& call) {
  return MapArguments(call, [&](std::string_view bytes, std::string_view encoding) {
    if (std::ssize(bytes) > kMaxEncodedLength)
      FailIn(call, fmt::format("the input exceeds {} bytes", kMaxEncodedLength));
    std::string text(bytes);
    if (SameName(encoding, "BASE64M")) {
      text = absl::Base64Escape(text);
    } else if (!SameName(encoding, "ASCII")) {
      text = NumeralOfBytes(std::move(text), BaseOf(call, encoding));
    } else if (!IsAscii(text)) {
      Fail(ErrorCode::kUntranslatable);
    }
    RequireFit(call, text);
    return text;
  });
}

constexpr auto kByteEncodingFunctions = std::to_array<Function>({
    NamedFunction("TO_BYTES", 2, 2, BindToBytes, EvaluateToBytes,
                  {"TO_BYTES(s, encoding)", "Decodes 'ASCII', 'Base64M', or a signed number in 'Base2' to 'Base36'.",
                   "TO_BYTES('FF', 'Base16')", "00FF"}),
    NamedFunction("FROM_BYTES", 2, 2, BindFromBytes, EvaluateFromBytes,
                  {"FROM_BYTES(b, encoding)",
                   "The reverse. A number has no leading zeros, and is negative if the first bit is set.",
                   "FROM_BYTES('FF'XB, 'Base10')", "-1"}),
});

}  // namespace

std::span<const Function> ByteEncodingFunctions() { return kByteEncodingFunctions; }

}  // namespace tdsim
