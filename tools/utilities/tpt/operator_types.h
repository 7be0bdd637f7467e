#pragma once

#include "tools/utilities/tpt/attributes.h"
#include "tools/utilities/tpt/job_variables.h"

namespace tdsim::utilities::tpt {

enum class OperatorKind : uint8_t {
  kFileReader,
  kExport,
  kSelector,
  kFileWriter,
  kLoad,
  kUpdate,
  kStream,
  kInserter,
  kDdl,
  kOsCommand,
};

// Lists of attributes have blanks between their names.
struct OperatorType {
  OperatorKind kind;
  std::string_view keywords;     // after TYPE
  std::string_view title;        // in its banner
  std::string_view application;  // in the query log; empty if it does not log on
  std::string_view attributes;   // that have an effect, besides those of the logon
  std::string_view inert;        // that change no result
  std::string_view unsupported;

  bool is_producer() const { return kind <= OperatorKind::kSelector; }
  bool logs_on() const { return !application.empty(); }
};

// nullptr for a type that tdsim lacks. `keywords` are in upper case.
const OperatorType* FindOperatorType(std::string_view keywords);

struct Template {
  const OperatorType* type = nullptr;
  Attributes attributes;
};

// A template, such as $LOAD, with the values that the variables give it at that position. Throws ScriptError.
Template Instantiate(const Token& name, JobVariables& variables, size_t position);

// Throws ScriptError for an attribute that tdsim lacks, or whose variable is undefined. Returns a warning for each that
// the type does not know.
std::vector<std::string> CheckAttributes(const OperatorType& type, const Attributes& attributes);

}  // namespace tdsim::utilities::tpt
