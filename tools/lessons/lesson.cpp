#include "tools/lessons/lesson.h"

#include <absl/strings/ascii.h>
#include <absl/strings/match.h>
#include <absl/strings/numbers.h>
#include <absl/strings/str_replace.h>
#include <absl/strings/str_split.h>

#include <set>

#include "engine/base/error.h"
#include "tools/cli/statement_splitter.h"

namespace tdsim::lessons {
namespace {

UsageError BadLesson(int line, std::string_view cause) { return UsageError(fmt::format("line {}: {}", line, cause)); }

std::vector<std::string> WordsOf(const std::string& text) {
  return absl::StrSplit(text, absl::ByAnyChar(" ,\t\n"), absl::SkipEmpty());
}

Statements ReadStatements(const std::vector<std::string>& words, std::string script, int line) {
  if (cli::SplitScript(script).empty()) throw BadLesson(line, "this block has no statement");
  Statements block{std::move(script)};
  if (words.size() == 1) return block;
  if (words.size() == 3 && words[1] == "fails" && absl::SimpleAtoi(words[2], &block.expected_error)) return block;
  if (words.size() != 3 || words[1] != "as" ||
      !std::ranges::all_of(words[2], [](char c) { return absl::ascii_isalnum(c) || c == '_'; }))
    throw BadLesson(line, "after ```sql may come 'as' and a word, or 'fails' and the number of an error");
  block.label = words[2];
  return block;
}

LoadComparison ReadLoadSizes(const std::string& text, int line) {
  std::set<uint64_t> sizes;
  for (const std::string& word : WordsOf(text)) {
    int rows = 0;
    if (!absl::SimpleAtoi(word, &rows) || rows < 1 || rows > kMostRowsLoaded || word.starts_with('0')) {
      throw BadLesson(line, fmt::format("'{}' is not a number of rows from 1 to {}. Commas separate the numbers", word,
                                        kMostRowsLoaded));
    }
    sizes.insert(rows);
  }
  if (sizes.empty()) throw BadLesson(line, "a load block needs numbers of rows");
  return {{sizes.begin(), sizes.end()}};
}

class LessonParser {
 public:
  explicit LessonParser(std::string_view markdown) {
    const std::string text = absl::StrReplaceAll(
        std::string(markdown.substr(markdown.starts_with("\xEF\xBB\xBF") ? 3 : 0)), {{"\r\n", "\n"}, {"\r", "\n"}});
    lines_ = absl::StrSplit(text, '\n');
    for (std::string& line : lines_) absl::StripTrailingAsciiWhitespace(&line);
  }

  Lesson Parse() && {
    if (!lines_.front().starts_with("# ")) throw BadLesson(1, "a lesson begins with '# ' and its title");
    lesson_.title = lines_[next_++].substr(2);
    while (next_ < lines_.size()) {
      const std::string& text = lines_[next_++];
      const auto line = static_cast<int>(next_);
      const std::string start(absl::StripLeadingAsciiWhitespace(text));
      if (start.starts_with("```") || start.starts_with("~~~")) {
        ReadBlock(start, line);
      } else if (start.starts_with(kCommentStart)) {
        ReadComment(start, line);
      } else if (absl::StrContains(absl::AsciiStrToLower(text), "<!-- claim:")) {
        throw BadLesson(line, "a claim must begin its line");
      } else {
        AddProse(text + '\n', line);
      }
    }
    return std::move(lesson_);
  }

 private:
  static constexpr std::string_view kCommentStart = "<!--";
  static constexpr std::string_view kCommentEnd = "-->";

  void ReadComment(const std::string& start, int line) {
    constexpr std::string_view kClaim = "claim:";
    std::string whole = start;
    if (whole.find(kCommentEnd) == std::string::npos) whole += '\n' + TakeThrough(kCommentEnd, line);
    const size_t end = whole.find(kCommentEnd);
    if (whole.find_first_not_of('\n', end + kCommentEnd.size()) != std::string::npos)
      throw BadLesson(line, "nothing may follow a comment's --> on its line");
    whole.resize(std::max(end, kCommentStart.size()));
    const std::string text(absl::StripLeadingAsciiWhitespace(whole.c_str() + kCommentStart.size()));
    if (absl::StartsWithIgnoreCase(text, std::string(kClaim)))
      lesson_.parts.push_back({line, Claim{text.substr(kClaim.size())}});
  }

  void ReadBlock(const std::string& opening, int line) {
    const std::string fence = opening.substr(0, opening.find_first_not_of(opening.front()));
    const std::vector<std::string> words = WordsOf(absl::AsciiStrToLower(opening.substr(fence.size())));
    const std::string kind = words.empty() ? "" : words.front();
    std::string body = TakeThrough(fence, line);
    body.resize(body.rfind(fence));
    if (kind == "sql") {
      lesson_.parts.push_back({line, ReadStatements(words, std::move(body), line)});
    } else if (kind == "load") {
      lesson_.parts.push_back({line, ReadLoadSizes(body, line)});
    } else {
      AddProse(fmt::format("{}\n{}{}\n", opening, body, fence), line);
    }
  }

  std::string TakeThrough(std::string_view closer, int line) {
    std::string taken;
    while (next_ < lines_.size()) {
      taken += lines_[next_] + '\n';
      if (lines_[next_++].ends_with(closer)) return taken;
    }
    throw BadLesson(line, fmt::format("this is not closed by {}", closer));
  }

  void AddProse(const std::string& text, int line) {
    if (lesson_.parts.empty() || !std::holds_alternative<Prose>(lesson_.parts.back().content)) {
      if (text == "\n") return;
      lesson_.parts.push_back({line, Prose()});
    }
    std::get<Prose>(lesson_.parts.back().content).text += text;
  }

  std::vector<std::string> lines_;
  size_t next_ = 0;
  Lesson lesson_;
};

}  // namespace

Lesson ParseLesson(std::string_view markdown) { return LessonParser(markdown).Parse(); }

const std::map<std::string_view, std::string_view>& ShippedLessons() {
  static const std::map<std::string_view, std::string_view> kTexts = {
#include "shipped_lessons.inc"
  };
  return kTexts;
}

}  // namespace tdsim::lessons
