// Instructions that only compute a value. Each visitor gives the terms of the result, or none if it has no
// model.
#pragma once
#include "segment.h"
#include "x86.h"
#include "llvm/IR/GetElementPtrTypeIterator.h"
#include "llvm/IR/InstVisitor.h"

namespace symfleet {

class ValueSteps : public InstVisitor<ValueSteps, Terms> {
public:
  explicit ValueSteps(Segment &segment) : segment(segment), state(segment.state), recipe(segment.recipe) {}

  Terms visitInstruction(Instruction &) { return {}; }
  Terms visitFreezeInst(FreezeInst &freeze) { return segment.terms(freeze.getOperand(0)); }

  Terms visitUnaryOperator(UnaryOperator &negation) {
    return each_element(negation, [](ArrayRef<Words> x) { return Terms{negate_float(x[0][0])}; });
  }

  // A division also records that its divisor is not zero, which the solver may then try to make it.
  Terms visitBinaryOperator(BinaryOperator &operation) {
    auto op = operator_of(operation.getOpcode());
    if (!op)
      return {};
    bool guarded = operation.isIntDivRem() && state.can_be_symbolic(operation.getOperand(1));
    return each_element(operation, [&](ArrayRef<Words> x) {
      if (guarded && x[1].size() == 1)
        decide(EventKind::MODEL, x[1][0] == 0);
      return arithmetic(*op, x[0], x[1]);
    });
  }

  Terms visitCmpInst(CmpInst &test) {
    return each_element(test, [&](ArrayRef<Words> x) {
      return Terms{test.isIntPredicate() ? compare_integers(test.getPredicate(), x[0], x[1])
                                         : compare_floats(test.getPredicate(), x[0][0], x[1][0])};
    });
  }

  Terms visitCastInst(CastInst &cast) {
    unsigned width = state.layout.getTypeSizeInBits(cast.getType()->getScalarType());
    return each_element(cast, [&](ArrayRef<Words> x) { return cast_scalar(cast.getOpcode(), x[0], width); });
  }

  // The same bits, cut into other lanes.
  Terms visitBitCastInst(BitCastInst &cast) {
    Terms from = segment.terms(cast.getOperand(0)), result;
    for (Lane lane : state.lanes(&cast))
      result.push_back(bits_of(from, lane.bit_offset, lane.width));
    return result;
  }

  Terms visitSelectInst(SelectInst &select) {
    if (select.getCondition()->getType()->isVectorTy())
      return each_element(select, [](ArrayRef<Words> x) { return choose(x[0][0], x[1], x[2]); });
    Term test = segment.term(select.getCondition());
    if (state.can_be_symbolic(select.getCondition()))
      decide(EventKind::SELECT, test);
    return choose(test, segment.terms(select.getTrueValue()), segment.terms(select.getFalseValue()));
  }

  // base + sum of index * stride + constant
  Terms visitGetElementPtrInst(GetElementPtrInst &gep) {
    MapVector<Value *, APInt> strides;
    APInt offset(64, 0);
    if (gep.getType()->isVectorTy() || state.layout.getIndexTypeSizeInBits(gep.getType()) != 64 ||
        !gep.collectOffset(state.layout, 64, strides, offset))
      return {};
    Term address = segment.term(gep.getPointerOperand());
    for (auto &[index, stride] : strides) {
      Term scaled = resize(segment.term(index), 64, true);
      address = address + (stride.isOne() ? scaled : scaled * stride.getZExtValue());
    }
    return {offset.isZero() ? address : address + offset.getZExtValue()};
  }

  Terms visitExtractValueInst(ExtractValueInst &get) {
    Value *whole = get.getAggregateOperand();
    unsigned first = first_lane(state.layout, whole->getType(), get.getIndices());
    return Terms(Words(segment.terms(whole)).slice(first, state.lanes(&get).size()));
  }

  Terms visitInsertValueInst(InsertValueInst &put) {
    Terms result = segment.terms(put.getAggregateOperand());
    copy(segment.terms(put.getInsertedValueOperand()),
         result.begin() + first_lane(state.layout, put.getType(), put.getIndices()));
    return result;
  }

  Terms visitExtractElementInst(ExtractElementInst &get) {
    Terms vector = segment.terms(get.getVectorOperand());
    unsigned words = state.lanes(&get).size();
    auto element = [&](unsigned i) { return Words(vector).slice(i * words % vector.size(), words); };
    if (auto *index = dyn_cast<ConstantInt>(get.getIndexOperand()))
      return Terms(element(index->getZExtValue()));
    Terms result(element(0));
    for (unsigned i = 1; i < vector.size() / words; i++)
      result = choose(segment.term(get.getIndexOperand()) == i, element(i), result);
    return result;
  }

  Terms visitInsertElementInst(InsertElementInst &put) {
    Terms result = segment.terms(put.getOperand(0)), element = segment.terms(put.getOperand(1));
    auto *index = dyn_cast<ConstantInt>(put.getOperand(2));
    for (unsigned i = 0; i < result.size(); i++) {
      Term word = element[i % element.size()];
      if (!index)
        result[i] = choose(segment.term(put.getOperand(2)) == i / element.size(), word, result[i]);
      else if (index->equalsInt(i / element.size()))
        result[i] = word;
    }
    return result;
  }

  Terms visitShuffleVectorInst(ShuffleVectorInst &shuffle) {
    Terms both = segment.terms(shuffle.getOperand(0)), result;
    both.append(segment.terms(shuffle.getOperand(1)));
    unsigned words = lanes_of(state.layout, shuffle.getType()->getElementType()).size();
    for (int index : shuffle.getShuffleMask())
      append_range(result, Words(both).slice(std::max(index, 0) * words, words));
    return result;
  }

  Terms visitCallBase(CallBase &call) {
    if (call.isTerminator())
      return {};
    SmallVector<Terms> held = operand_terms(call);
    SmallVector<Words> operands(held.begin(), held.end());
    if (auto *assembly = dyn_cast<InlineAsm>(call.getCalledOperand())) {
      Lanes lanes = state.lanes(&call);
      return lanes.size() == 1 ? x86_assembly(*assembly, operands, lanes[0].width) : Terms();
    }
    StringRef name = call.getCalledFunction()->getName();
    bool one_word = call.getArgOperand(0)->getType()->getScalarSizeInBits() <= 64;
    if (name.starts_with("llvm.x86."))
      return x86_intrinsic(name, operands);
    if (name.starts_with("llvm.vector.reduce."))
      return one_word && operands.size() == 1 ? reduction(call.getIntrinsicID(), operands[0]) : Terms();
    if (auto *checked = dyn_cast<WithOverflowInst>(&call))
      return one_word ? with_overflow(*checked, operands[0], operands[1]) : Terms();
    return each_element(call,
                        [&](ArrayRef<Words> x) { return elementwise_intrinsic(call.getIntrinsicID(), x); });
  }

  static iterator_range<Use *> inputs_of(Instruction &instruction) {
    auto *call = dyn_cast<CallBase>(&instruction);
    return call ? call->args() : instruction.operands();
  }

private:
  Segment &segment;
  FunctionState &state;
  Recipe &recipe;

  void decide(EventKind kind, Term test) {
    recipe.decide(kind, test, state.new_sites(2));
    segment.has_effect = true;
  }

  SmallVector<Terms> operand_terms(Instruction &instruction) {
    SmallVector<Terms> terms;
    for (Value *operand : inputs_of(instruction))
      terms.push_back(segment.terms(operand));
    return terms;
  }

  static bool is_odd_float(Value *value) {
    Type *scalar = value->getType()->getScalarType();
    return scalar->isFloatingPointTy() && !scalar->isFloatTy() && !scalar->isDoubleTy();
  }

  // Applies a scalar rule to each element. An operand that is no vector is the same for all.
  template <class Rule> Terms each_element(Instruction &instruction, Rule rule) {
    if (is_odd_float(&instruction) || any_of(inputs_of(instruction), is_odd_float))
      return {};
    SmallVector<Terms> operands = operand_terms(instruction);
    auto *vector = dyn_cast<FixedVectorType>(instruction.getType());
    Terms result;
    for (unsigned i = 0, count = vector ? vector->getNumElements() : 1; i < count; i++) {
      SmallVector<Words> elements;
      for (auto [operand, terms] : zip(inputs_of(instruction), operands)) {
        unsigned words = terms.size() / count;
        elements.push_back(operand->getType()->isVectorTy() ? Words(terms).slice(i * words, words)
                                                            : Words(terms));
      }
      Terms element = rule(elements);
      if (element.empty())
        return {};
      result.append(element);
    }
    return result;
  }
};

} // namespace symfleet
