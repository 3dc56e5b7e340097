// The control-flow and call graph, kept in a section of the binary that is not loaded. Directed mode measures
// distances on it. Each module adds one line of JSON: a list of functions, each
//   [name, file, site of its entry, blocks], where a block is [successors, their sites, callees, lines].
// Successors are numbers of blocks, and only a block that branches has sites. A callee of "" is an indirect
// call. A line is a number in the function's own file, or "file:number".
#pragma once
#include "function_state.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/Support/JSON.h"

namespace symfleet {

using InstructionLists = std::vector<std::vector<Instruction *>>;

class GraphWriter {
public:
  GraphWriter() { json.arrayBegin(); }

  // `blocks` are as they were before instrumentation, with the entry first.
  void add(const FunctionState &state, uint32_t entry_site, const InstructionLists &blocks,
           const DenseMap<BasicBlock *, unsigned> &numbers) {
    DISubprogram *source = state.function.getSubprogram();
    StringRef file = source ? source->getFilename() : StringRef(state.module.getSourceFileName());
    json.array([&] {
      text(state.function.getName()), text(file), json.value(entry_site % HIT_MAP_SIZE);
      json.array([&] {
        for (auto &block : blocks)
          json.array(
              [&] { add_edges(state, block.back(), numbers), add_callees(block), add_lines(block, file); });
      });
    });
  }

  void attach_to(Module &module) {
    json.arrayEnd();
    std::string assembly = ".pushsection .symfleet_graph,\"\",@progbits\n.ascii \"";
    raw_string_ostream(assembly).write_escaped(line) << "\\n\"\n.popsection";
    module.appendModuleInlineAsm(assembly);
  }

private:
  std::string line;
  raw_string_ostream stream{line};
  json::OStream json{stream};

  void text(StringRef words) { json.value(json::isUTF8(words) ? words.str() : json::fixUTF8(words)); }

  void add_edges(const FunctionState &state, Instruction *exit,
                 const DenseMap<BasicBlock *, unsigned> &numbers) {
    // In the order of their sites: false before true, and the default before the cases.
    SmallSetVector<BasicBlock *, 4> targets(succ_begin(exit), succ_end(exit));
    SmallVector<BasicBlock *> ordered(targets.begin(), targets.end());
    if (isa<BranchInst>(exit))
      std::reverse(ordered.begin(), ordered.end());
    json.array([&] {
      for (BasicBlock *target : ordered)
        json.value(numbers.lookup(target));
    });
    json.array([&] {
      if (auto site = state.branch_sites.find(exit); site != state.branch_sites.end())
        for (unsigned side = 0; side < ordered.size(); side++)
          json.value((site->second + side) % HIT_MAP_SIZE);
    });
  }

  void add_callees(ArrayRef<Instruction *> block) {
    SmallSetVector<StringRef, 4> callees;
    for (Instruction *instruction : block)
      if (CallBase *call = real_call(instruction))
        callees.insert(isa<GlobalValue>(call->getCalledOperand()) ? call->getCalledOperand()->getName() : "");
    json.array([&] {
      for (StringRef callee : callees)
        if (!callee.starts_with(MODEL_PREFIX))
          text(callee);
    });
  }

  void add_lines(ArrayRef<Instruction *> block, StringRef own_file) {
    SmallSetVector<std::pair<StringRef, unsigned>, 8> lines;
    for (Instruction *instruction : block)
      if (DILocation *place = instruction->getDebugLoc(); place && place->getLine())
        lines.insert({place->getFilename(), place->getLine()});
    json.array([&] {
      for (auto [file, number] : lines)
        file == own_file ? json.value(number) : text((file + ":" + Twine(number)).str());
    });
  }
};

} // namespace symfleet
