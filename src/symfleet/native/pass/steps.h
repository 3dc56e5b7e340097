// The contract between instrumented code and the runtime.
//
// Code is cut into segments, which end at a call or a jump. A segment runs as it was compiled, and then makes
// one test: did it touch anything symbolic? Only then does it copy its inputs into cells and call
// __symfleet_replay with a recipe: a list of steps that does the same work again on labels.
#pragma once
#include "layout.h"

namespace symfleet {

// Each byte of memory has a mark, which is 0 if the byte is concrete, and a label.
constexpr uint64_t ADDRESS_MASK = (1ull << 42) - 1;
constexpr uint64_t MARKS_BASE = 0x3c00'0000'0000;
constexpr uint64_t LABELS_BASE = 0x4010'0000'0000;
// Offsets up to this size are added after the mask, so the marks have a margin on each side.
constexpr int64_t MAX_FOLDED_OFFSET = 1 << 20;
// Low enough to be an immediate operand.
constexpr uint64_t HITS_BASE = 0x7ff0'0000;

constexpr unsigned MAX_MAIL = 128;

struct Cell {
  uint64_t value;
  uint32_t label;
};

// A step is an Op or one of these. `a`, `b` and `c` name earlier steps unless a comment says otherwise.
enum class Action : uint8_t {
  BEGIN = 64, // a: the number of steps; imm: the site
  LITERAL,    // imm, sign-extended
  VALUE,      // the concrete value in cell a
  IN,         // the value and label in cell a
  OUT,        // writes the label of a to cell b
  LOAD,       // address a gave value b; c is 1 if that is a pointer
  STORE,      // b went to address a
  COPY,       // c bytes went from address b to address a
  FILL,       // c bytes at address a became b
  DECIDE,     // an event about a, whose kind is in `width`; imm: the site
  CASES,      // the successor that a selects; imm: the offset in the recipe of the number of rows, then rows
  SEND,       // a is argument or result number b; c: its Passing
  PROBE,      // a points to what the callee may read
  POST,       // the values sent are for tag a; imm: the offset in the recipe of the callee's name, or 0
  ACCEPT,     // takes the values that were posted for tag a
  RECEIVE,    // value a, with the label of accepted value number b
  BY_VALUE,   // address a holds a copy of the c bytes that accepted value number b points to
  VARIADIC,   // a is a va_list; it holds the accepted values from number b on
  UNMODELLED, // a reached an instruction that has no model; imm: the offset in the recipe of its name
};

enum class Passing : uint8_t { INTEGER, FLOAT, OTHER };

struct Step {
  uint8_t code, width;
  uint16_t a;
  union {
    struct {
      uint16_t b, c;
    };
    uint32_t imm;
  };
};

// Arguments are posted under the callee's address, and its results under that address plus this.
constexpr uint64_t RESULT_TAG = 1;

constexpr uint64_t mask_of(unsigned width) { return ~0ull >> (64 - width); }

} // namespace symfleet
