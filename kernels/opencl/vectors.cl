// The kernel for contiguous rows under a byte mask, or of an identity: each item is an aligned
// vector of elements. One that is wholly selected gets one wide store.

#define ALL_LANES ((1U << lanes) - 1)

// An item, moved back to where its vector starts.
typedef struct {
  global uchar* dst;
  int lead;     // Lanes by which the row starts after a vector does.
  uint inside;  // The lanes that lie in the row.
} Item;

INLINE Item item_at(const int size, const int lanes, const Job* job, const Cursor* cursor, int ahead) {
  global uchar* dst = cursor->dst + ahead * job->walk.dst;
  const int lead = (int)((size_t)dst & (size * lanes - 1)) / size;
  const int first = (int)((cursor->column + ahead * job->column_step) * lanes) - lead;
  const int left = ahead < cursor->count ? clamp((int)job->length - first, 0, lanes) : 0;
  const Item item = {dst - lead * size, lead, ((1U << left) - 1) & (first < 0 ? ~0U << lead : ~0U)};
  return item;
}

// Loads the lanes of `wanted` only; the others are 0.
INLINE Word gather(const int size, const int lanes, global const uchar* from, uint wanted) {
  Word vector = zero_word();
#pragma unroll
  for (int lane = 0; lane < 16; ++lane) {
    if (lane >= lanes || !(wanted >> lane & 1)) continue;
    const Word word = load(size, from + lane * size);
    vector.parts[lane * size / 4 % PARTS] |= word.parts[0] << lane * size % 4 * 8;
    if (size == 8) vector.parts[(2 * lane + 1) % PARTS] = word.parts[1];
  }
  return vector;
}

INLINE uint nonzero_bytes(const int lanes, const Word* mask) {
  uint bits = 0;
#pragma unroll
  for (int i = 0; i < 4; ++i) {
    const uint tops = (((mask->parts[i] & 0x7F7F7F7FU) + 0x7F7F7F7FU) | mask->parts[i]) & 0x80808080U;
    if (4 * i < lanes) bits |= tops * 0x00204081U >> 28 << 4 * i;
  }
  return bits;
}

INLINE void keep_lanes(const int size, const int lanes, Word* vector, uint kept) {
#pragma unroll
  for (int byte = 0; byte < 4 * PARTS; ++byte) {
    if (byte < size * lanes && !(kept >> byte / size & 1)) {
      vector->parts[byte / 4] &= ~(0xFFU << byte % 4 * 8);
    }
  }
}

INLINE void store_lane(const int size, global uchar* dst, const Word* vector, int lane, int from) {
  Word word = zero_word();
  word.parts[0] = vector->parts[from * size / 4 % PARTS] >> from * size % 4 * 8;
  word.parts[1] = vector->parts[(2 * from + 1) % PARTS];
  store(size, dst + lane * size, &word);
}

// `uniform` says that every lane holds the same element.
INLINE void store_lanes(const int size, const int lanes, const bool uniform, global uchar* dst,
                        const Word* vector, uint bits) {
  if (bits == ALL_LANES) {
    store(size * lanes, dst, vector);
    return;
  }
  if (bits == 0) return;
#if ON_CPU
  // A loop over the set bits is mispredicted once; a test of each lane, half the time.
  const Word copy = *vector;
  for (; bits != 0; bits &= bits - 1) {
    const int lane = 31 - clz(bits & -bits);
    store_lane(size, dst, &copy, lane, uniform ? 0 : lane);
  }
#else
#pragma unroll
  for (int lane = 0; lane < 16; ++lane) {
    if (lane < lanes && (bits >> lane & 1)) store_lane(size, dst, vector, lane, uniform ? 0 : lane);
  }
#endif
}

// Items whose loads are in flight together, against the registers that they take.
#define VECTORS_DEEP (ON_CPU ? 1 : 4)

INLINE void masked_vectors(const bool copies, const int size, const int lanes, const Job* job,
                           const Word value, Cursor cursor) {
#pragma unroll 1
  while (cursor.count > 0) {
    Word masks[VECTORS_DEEP];
#pragma unroll
    for (int k = 0; k < VECTORS_DEEP; ++k) {
      const Item item = item_at(size, lanes, job, &cursor, k);
      global const uchar* mask = cursor.selectors + (cursor.selector + k * job->walk.selector - item.lead);
      masks[k] = item.inside == ALL_LANES ? load(lanes, mask) : gather(1, lanes, mask, item.inside);
    }
    uint bits[VECTORS_DEEP];
    Word vectors[VECTORS_DEEP];
#pragma unroll
    for (int k = 0; k < VECTORS_DEEP; ++k) {
      const Item item = item_at(size, lanes, job, &cursor, k);
      bits[k] = nonzero_bytes(lanes, &masks[k]) ^ (job->inverted ? item.inside : 0);
      vectors[k] = value;
      if (copies && bits[k] != 0) {
        global const uchar* src = cursor.src + (k * job->walk.src - item.lead * size);
        vectors[k] = item.inside == ALL_LANES ? load(size * lanes, src) : gather(size, lanes, src, bits[k]);
      }
    }
#pragma unroll
    for (int k = 0; k < VECTORS_DEEP; ++k, advance(job, &cursor)) {
      const Item item = item_at(size, lanes, job, &cursor, 0);
      if (copies && job->zero_unselected) {
        keep_lanes(size, lanes, &vectors[k], bits[k]);
        bits[k] = item.inside;
      }
      store_lanes(size, lanes, !copies, item.dst, &vectors[k], bits[k]);
    }
  }
}

INLINE void identity_vectors(const int size, const int lanes, const Job* job, const Word value,
                             const Word diagonal_value, Cursor cursor) {
#pragma unroll 1
  for (; cursor.count > 0; advance(job, &cursor)) {
    const Item item = item_at(size, lanes, job, &cursor, 0);
    // The lane of the diagonal, if the vector were long enough to reach it.
    const long diagonal = item.lead - cursor.selector * job->diagonal_step;
    const uint before = (1U << (int)clamp(diagonal, 0L, (long)lanes)) - 1;
    const uint on = diagonal >= 0 && diagonal < lanes ? before + 1 : 0;
    const uint off = (is_written(job, -job->diagonal_step) ? before : 0) |
                     (is_written(job, job->diagonal_step) ? ~(before | on) : 0);
    store_lanes(size, lanes, true, item.dst, &value, off & item.inside);
    if (on & item.inside) store(size, item.dst + diagonal * size, &diagonal_value);
  }
}

INLINE void write_vectors(const int action, const int width, const int lanes, const Job* job,
                          TABLE uint* pattern, Cursor cursor) {
  const int size = width / lanes;
  const Word value = pattern_word(width, pattern, 0);
  if (action == IDENTITY) {
    identity_vectors(size, lanes, job, value, pattern_word(size, pattern + job->pattern_words, 0), cursor);
  } else {
    masked_vectors(action == MASKED_COPY, size, lanes, job, value, cursor);
  }
}
