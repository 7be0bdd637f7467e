#pragma once

#include "engine/types/type.h"
#include "tools/utilities/common/job_error.h"

namespace tdsim::utilities {

// A word has letters, digits, _, $, # and bytes past 127.
bool IsWordByte(char c);

// The offset of the first semicolon outside quotes and comments; npos if there is none.
size_t FindSemicolon(std::string_view text);

// The text with blanks in place of its /* */ and -- comments. Line ends and offsets stay.
std::string BlankComments(std::string_view text);

// Reads one command, or a whole script. It looks only at what it is asked for, so raw text may follow any token. Blanks
// and comments before a token are skipped. A phrase is keywords and symbols with blanks between them, such as
// "FILE =", and matches in any letter case. Every Expect throws ScriptError; an Accept that declines takes nothing.
class Scanner {
 public:
  // `start` is where the text begins.
  Scanner(std::string text, Place start);

  bool AtEnd();
  bool At(std::string_view phrase);
  bool Accept(std::string_view phrase);
  void Expect(std::string_view phrase);

  // Allows one semicolon.
  void ExpectEnd();

  // The next word, in upper case; empty if something else comes.
  std::string PeekWord();

  // Takes the next word if it is one of these, which have blanks between them, and returns it in upper case.
  std::optional<std::string> AcceptAny(std::string_view words);

  // A word as it is written, or what stands in double quotes.
  std::string ExpectName();

  // `name` or `database.name`, as SQL: with its double quotes. Takes no dot that no name follows, as in `t.*`.
  std::string ExpectTable();

  // What stands in single or double quotes. A doubled quote is one.
  std::optional<std::string> AcceptString();
  std::string ExpectString();

  // Digits, with no sign.
  std::optional<int64_t> AcceptInteger();
  int64_t ExpectInteger(int64_t lowest = 0, int64_t highest = INT64_MAX);

  // A file's name, say: a string, or else the bytes up to a blank, a line end or one of `stops`.
  std::string ExpectRaw(std::string_view stops = ";");

  // The type of a field, whose lengths are bytes: any SQL type with its attributes, or GRAPHIC, VARGRAPHIC, INTDATE or
  // ANSIDATE. `ansi_dates` is the DATEFORM: see Field::type.
  Type ExpectType(bool ansi_dates = false);

  // The text up to the first of these keywords or symbols (with blanks between them) outside quotes, comments and
  // parentheses, or up to a `)` that it did not open, or the end. It is trimmed, and its comments are blanked.
  std::string TakeUntil(std::string_view stops);

  // All that is left, as it is written, but trimmed and without a last semicolon.
  std::string TakeRest();

  // For going back.
  size_t offset() const { return at_; }
  void Seek(size_t offset) { at_ = offset; }
  std::string_view text() const { return text_; }

  // Of the next token.
  Place place();
  ScriptError Error(std::string_view problem);
  ScriptError Expected(std::string_view what);        // "expected <what>, but found '...'"
  ScriptError Unsupported(std::string_view feature);  // "<feature> is not supported by tdsim."

 private:
  void SkipBlanks();
  std::string_view NextWord();
  template <typename Parse>
  void ReadSql(Parse parse);

  std::string text_;
  Place start_;
  size_t at_ = 0;
};

}  // namespace tdsim::utilities
