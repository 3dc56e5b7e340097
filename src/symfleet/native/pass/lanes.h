// Every IR value is a row of lanes of at most 64 bits, and each lane has a label of its own: the elements of
// a vector, the leaves of an aggregate, the words of a wide integer.
#pragma once
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/Module.h"

namespace symfleet {
using namespace llvm;

constexpr unsigned MAX_LANES = 128;

struct Lane {
  unsigned width;
  uint64_t bit_offset; // in memory
  Type *scalar;        // what the lane is, or is a word of
};
using Lanes = SmallVector<Lane, 2>;

inline bool collect_lanes(const DataLayout &layout, Type *type, uint64_t at, Lanes &lanes) {
  if (auto *record = dyn_cast<StructType>(type)) {
    const StructLayout *fields = layout.getStructLayout(record);
    for (unsigned i = 0; i < record->getNumElements(); i++)
      if (!collect_lanes(layout, record->getElementType(i), at + fields->getElementOffsetInBits(i), lanes))
        return false;
  } else if (auto *array = dyn_cast<ArrayType>(type)) {
    uint64_t stride = layout.getTypeAllocSizeInBits(array->getElementType());
    for (uint64_t i = 0; i < array->getNumElements(); i++)
      if (!collect_lanes(layout, array->getElementType(), at + i * stride, lanes))
        return false;
  } else if (auto *vector = dyn_cast<FixedVectorType>(type)) {
    uint64_t stride = layout.getTypeSizeInBits(vector->getElementType());
    for (unsigned i = 0; i < vector->getNumElements(); i++)
      if (!collect_lanes(layout, vector->getElementType(), at + i * stride, lanes))
        return false;
  } else if (type->isIntOrPtrTy() || type->isFloatingPointTy()) {
    unsigned bits = layout.getTypeSizeInBits(type);
    for (unsigned low = 0; low < bits; low += 64)
      lanes.push_back({std::min(64u, bits - low), at + low, type});
  } else {
    return false;
  }
  return lanes.size() <= MAX_LANES;
}

// Empty for a type that cannot be symbolic.
inline Lanes lanes_of(const DataLayout &layout, Type *type) {
  Lanes lanes;
  if (!type->isSized() || !collect_lanes(layout, type, 0, lanes))
    lanes.clear();
  return lanes;
}

// The number of lanes before a member of an aggregate.
inline unsigned first_lane(const DataLayout &layout, Type *type, ArrayRef<unsigned> path) {
  unsigned first = 0;
  for (unsigned index : path) {
    for (unsigned i = 0; i < index; i++)
      first += lanes_of(layout, ExtractValueInst::getIndexedType(type, i)).size();
    type = ExtractValueInst::getIndexedType(type, index);
  }
  return first;
}

// Code that gives one lane as an i64. Constants fold.
inline Value *lane_bits(IRBuilder<> &ir, const DataLayout &layout, Value *value, unsigned lane) {
  Type *type = value->getType();
  if (type->isAggregateType()) {
    for (unsigned i = 0;; i++) {
      unsigned count = lanes_of(layout, ExtractValueInst::getIndexedType(type, i)).size();
      if (lane < count)
        return lane_bits(ir, layout, ir.CreateExtractValue(value, i), lane);
      lane -= count;
    }
  }
  if (type->isVectorTy()) {
    unsigned words = lanes_of(layout, type->getScalarType()).size();
    return lane_bits(ir, layout, ir.CreateExtractElement(value, lane / words), lane % words);
  }
  if (type->isPointerTy())
    return ir.CreatePtrToInt(value, ir.getInt64Ty());
  value = ir.CreateBitCast(value, ir.getIntNTy(layout.getTypeSizeInBits(type)));
  return ir.CreateZExtOrTrunc(lane ? ir.CreateLShr(value, 64 * lane) : value, ir.getInt64Ty());
}

} // namespace symfleet
