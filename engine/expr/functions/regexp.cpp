// The REGEXP functions. They mind letter case unless their options say otherwise, whatever the session's mode.
#include "engine/expr/functions/families.h"
#include "engine/expr/functions/regexp_pattern.h"
#include "engine/expr/functions/signature.h"
#include "engine/types/text.h"

namespace tdsim {
namespace {

constexpr int kMaxRegexpResultBytes = 16000;

// Begins a search at a position that counts characters from 1. False if that is past the end.
bool SearchFrom(const Call& call, RegexpPattern& regexp, std::string_view text, int64_t position) {
  if (position < 1) FailIn(call, "the position must be 1 or more");
  const size_t offset = FirstCharacters(text, position - 1).size();
  regexp.Search(text, offset);
  return position == 1 || offset < text.size();
}

bool FindOccurrence(const Call& call, RegexpPattern& regexp, int64_t occurrence) {
  if (occurrence < 1) FailIn(call, "the occurrence must be 1 or more");
  while (regexp.Next()) {
    if (--occurrence == 0) return true;
  }
  return false;
}

ExprPtr BindRegexpSubstring(Binding& call) {
  Conform(call, {Takes::Text(), Takes::Text(), Takes::Integer(1), Takes::Integer(1), Takes::TextOrEmpty()});
  return call.Returning(VaryingString(call.type(0)));
}

Vector EvaluateRegexpSubstring(const Call& call) {
  Prepared<RegexpPattern> compiled;
  return MapArguments(call, [&](std::string_view text, std::string_view pattern, int64_t position, int64_t occurrence,
                                std::string_view options) {
    RegexpPattern& regexp = compiled.From(pattern, options);
    const bool found = SearchFrom(call, regexp, text, position) && FindOccurrence(call, regexp, occurrence);
    return found ? std::optional(regexp.Group(0)) : std::nullopt;
  });
}

ExprPtr BindRegexpPosition(Binding& call) {
  Conform(call, {Takes::Text(), Takes::Text(), Takes::Integer(1), Takes::Integer(1), Takes::Integer(0),
                 Takes::TextOrEmpty()});
  return call.Returning(Type::Of(TypeId::kInteger));
}

Vector EvaluateRegexpPosition(const Call& call) {
  Prepared<RegexpPattern> compiled;
  return MapArguments(call,
                      [&](std::string_view text, std::string_view pattern, int64_t position, int64_t occurrence,
                          int64_t after, std::string_view options) -> size_t {
                        if (after != 0 && after != 1) FailIn(call, "the return option must be 0 or 1");
                        RegexpPattern& regexp = compiled.From(pattern, options);
                        if (!SearchFrom(call, regexp, text, position) || !FindOccurrence(call, regexp, occurrence))
                          return 0;
                        return CountCharacters(text.substr(0, after == 1 ? regexp.end() : regexp.begin())) + 1;
                      });
}

// In a replacement, \1 to \9 stand for groups of the match, and \\ for a backslash.
void AppendReplacement(const Call& call, std::string_view replacement, const RegexpPattern& regexp, std::string& text) {
  for (size_t at = 0; at < replacement.size() && MayFit(call, text); ++at) {
    const char escaped = replacement[at] == '\\' && at + 1 < replacement.size() ? replacement[at + 1] : '\0';
    if (escaped >= '1' && escaped <= '9') {
      text += regexp.Group(replacement[++at] - '0');
    } else {
      text += replacement[escaped == '\\' ? ++at : at];
    }
  }
}

ExprPtr BindRegexpReplace(Binding& call) {
  Conform(call, {Takes::Text(), Takes::Text(), Takes::TextOrEmpty(), Takes::Integer(1), Takes::Integer(0),
                 Takes::TextOrEmpty()});
  return call.Returning(AssembledText(call, kMaxRegexpResultBytes));
}

Vector EvaluateRegexpReplace(const Call& call) {
  Prepared<RegexpPattern> compiled;
  std::string replaced;
  return MapArguments(
      call,
      [&](std::string_view text, std::string_view pattern, std::string_view replacement, int64_t position,
          int64_t occurrence, std::string_view options) -> std::optional<std::string_view> {
        if (occurrence < 0) FailIn(call, "the occurrence is negative");
        RegexpPattern& regexp = compiled.From(pattern, options);
        if (!SearchFrom(call, regexp, text, position)) return std::nullopt;
        replaced.clear();
        size_t copied = 0;
        while (MayFit(call, replaced) && FindOccurrence(call, regexp, std::max<int64_t>(occurrence, 1))) {
          replaced += text.substr(copied, regexp.begin() - copied);
          AppendReplacement(call, replacement, regexp, replaced);
          copied = regexp.end();
          if (occurrence > 0) break;
        }
        RequireFit(call, replaced.append(text.substr(copied)));
        return replaced;
      });
}

ExprPtr BindRegexpSimilar(Binding& call) {
  Conform(call, {Takes::Text(), Takes::Text(), Takes::TextOrEmpty()});
  return call.Returning(Type::Of(TypeId::kInteger));
}

Vector EvaluateRegexpSimilar(const Call& call) {
  Prepared<RegexpPattern> compiled;
  return MapArguments(call, [&](std::string_view text, std::string_view pattern, std::string_view options) {
    RegexpPattern& regexp = compiled.From(pattern, options, /*whole=*/true);
    regexp.Search(text, 0);
    return regexp.Next();
  });
}

constexpr auto kRegexpFunctions = std::to_array<Function>({
    NamedFunction(
        "REGEXP_SIMILAR", 2, 3, BindRegexpSimilar, EvaluateRegexpSimilar,
        {"REGEXP_SIMILAR(s, pattern [, options])",
         "1 if the whole of s matches, else 0. Patterns are PCRE2's. Options: i ignores case, c minds it (the "
         "default), n lets a dot match a newline, m makes ^ and $ match at each line, x ignores blanks in the pattern.",
         "REGEXP_SIMILAR('Oak', '[a-z]+', 'i')", "1"}),
    NamedFunction("REGEXP_SUBSTR", 2, 5, BindRegexpSubstring, EvaluateRegexpSubstring,
                  {"REGEXP_SUBSTR(s, pattern [, start [, n [, options]]])", "The nth match, or NULL.",
                   "REGEXP_SUBSTR('a12b345', '[0-9]+', 1, 2)", "345"}),
    NamedFunction("REGEXP_INSTR", 2, 6, BindRegexpPosition, EvaluateRegexpPosition,
                  {"REGEXP_INSTR(s, pattern [, start [, n [, after [, options]]]])",
                   "The position of the nth match, or 0. If after is 1, the position that follows it.",
                   "REGEXP_INSTR('a12b', '[0-9]+', 1, 1, 1)", "4"}),
    NamedFunction("REGEXP_REPLACE", 2, 6, BindRegexpReplace, EvaluateRegexpReplace,
                  {"REGEXP_REPLACE(s, pattern [, new [, start [, n [, options]]]])",
                   R"(Replaces the nth match, or all if n is 0, the default. In new, \1 to \9 stand for groups.)",
                   R"(REGEXP_REPLACE('red oak', '(\w+) (\w+)', '\2, \1'))", "oak, red"}),
});

}  // namespace

std::span<const Function> RegexpFunctions() { return kRegexpFunctions; }

}  // namespace tdsim
