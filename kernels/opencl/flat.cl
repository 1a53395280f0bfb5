// The kernel for a flat job. A work-item has `count` items, each of so many `words` of one `width`.
// Each step takes all of them, so that their loads are in flight together.

// Dealing out four pixels gives a work-item twelve words.
#define MOST_HELD 12
#define EACH_ITEM(k) UP_TO(k, count, MOST_HELD)
#define EACH_WORD(i) UP_TO(i, words, 3)

typedef struct {
  FlatPlace places[MOST_HELD];
  bool is_selected[MOST_HELD];
  uint phases[MOST_HELD];  // The word of the value with which each starts.
} FlatItems;

// The offset of the ith word of the item at `place`.
INLINE long flat_word_at(const int width, long origin, uint place, int i) {
  return origin + ((long)(int)place + i) * width;
}

INLINE Word flat_value_word(const int width, const FlatJob* job, uint number) {
  Word word = zero_word();
  UP_TO(i, (width + 3) / 4, 4) word.parts[i] = flat_pattern_part(job, width, number, i);
  return word;
}

INLINE void select_by_mask(const int size, const int count, const FlatJob* job, Buffers buffers,
                           FlatItems* items) {
  ulong masks[MOST_HELD];
  global const uchar* origin = buffers.selector + job->origin.selector;
  EACH_ITEM(k) masks[k] = load_unsigned(size, origin + (int)items->places[k].selector);
  EACH_ITEM(k) items->is_selected[k] = (masks[k] != 0) != (job->inverted != 0);
}

// `first` is the number of the first item, here and below.
INLINE void prefetch_flat_items(const bool masked, const int width, const int words,
                                const int count, const FlatJob* job, Buffers buffers, uint first,
                                const FlatItems* items) {
  // A work-item has several items only in a full warp, and only that can vote.
  const bool can_vote = masked && count > 1;
  if (job->prefetch == prefetch_selected || (can_vote && job->prefetch == prefetch_unless_in_run &&
                                             holds_for_many(!items->is_selected[0]))) {
    EACH_ITEM(k) {
      global uchar* dst =
          buffers.dst + flat_word_at(width, job->origin.dst, items->places[k].dst, 0);
      if (items->is_selected[k]) prefetch_sector(dst);
      // A long pixel often ends in a sector in which no other starts.
      if (words > 1 && width >= 4 && items->is_selected[k])
        prefetch_sector(dst + (words - 1) * width);
    }
  } else if (!masked && job->prefetch == prefetch_ends) {
    EACH_ITEM(k) {
      global uchar* dst =
          buffers.dst + flat_word_at(width, job->origin.dst, items->places[k].dst, 0);
      if (flat_word_ends_within_sector(job, width, low_bits(dst), first + WARP * k)) {
        prefetch_sector(dst);
      }
    }
  }
}

// Loads the selected items if this is a copy, and stores them.
INLINE void store_flat_items(const bool copies, const int width, const int words, const int count,
                             const FlatJob* job, Buffers buffers, const FlatItems* items) {
  Word held[MOST_HELD];
  EACH_ITEM(k) EACH_WORD(i) {
    const long from = flat_word_at(width, job->origin.src, items->places[k].src, i);
    held[k * words + i] = copies ? zero_word() : flat_value_word(width, job, items->phases[k] + i);
    if (copies && items->is_selected[k]) held[k * words + i] = load(width, buffers.src + from);
  }
  EACH_ITEM(k) EACH_WORD(i) {
    const long to = flat_word_at(width, job->origin.dst, items->places[k].dst, i);
    const Word word = held[k * words + i];
    if (items->is_selected[k]) store(width, buffers.dst + to, &word);
  }
}

// Writes a full warp's pixels with neighbouring work-items on neighbouring words. Those that kept
// their own pixels would write into each sector three times.
INLINE void deal_words(const bool copies, const int width, const int words, const int count,
                       const FlatJob* job, Buffers buffers, uint lane, const FlatItems* pixels) {
  FlatItems dealt;
  EACH_WORD(turn) {
    const uint owner = (turn * WARP + lane) / words;
    const uint word = (turn * WARP + lane) % words;
    EACH_ITEM(k) {
      const int i = k * words + turn;
      const FlatPlace own = pixels->places[k];
      const uint offered = pixels->is_selected[k] ? own.dst : STRIDEFILL_NO_FLAT_PLACE;
      dealt.places[i].dst = from_lane(offered, owner) + word;
      dealt.places[i].src = copies ? from_lane(own.src, owner) + word : 0;
      dealt.is_selected[i] = dealt.places[i].dst < STRIDEFILL_NO_FLAT_PLACE;
      dealt.phases[i] = word;
    }
  }
  store_flat_items(copies, width, 1, count * words, job, buffers, &dealt);
}

INLINE void write_flat_items(const bool masked, const bool copies, const int width, const int words,
                             const int count, const FlatJob* job, Buffers buffers, uint first) {
  FlatItems items;
  place_flat_items(job, first, WARP, count, items.places);
  if (!masked) {
    EACH_ITEM(k) items.is_selected[k] = true;
  } else if (job->selector_size == 1) {
    select_by_mask(1, count, job, buffers, &items);
  } else if (job->selector_size == 4) {
    select_by_mask(4, count, job, buffers, &items);
  } else if (job->selector_size == 8) {
    select_by_mask(8, count, job, buffers, &items);
  } else {
    select_by_mask(2, count, job, buffers, &items);
  }
  prefetch_flat_items(masked, width, words, count, job, buffers, first, &items);
  if (words > 1 && count > 1 && job->deals_words && holds_for_many(items.is_selected[0])) {
    deal_words(copies, width, words, count, job, buffers, first % WARP, &items);
    return;
  }
  EACH_ITEM(k) {
    const uint number = first + WARP * (k % flat_phases);
    items.phases[k] = words > 1 ? 0 : modulo(number, job->words_in_pattern);
  }
  store_flat_items(copies, width, words, count, job, buffers, &items);
}

INLINE void run_flat(const bool masked, const bool copies, const int width, const int words,
                     const int count, const FlatJob* job, Buffers buffers, uint thread) {
  if (thread < job->full_threads) {
    write_flat_items(masked, copies, width, words, count, job, buffers,
                     first_flat_item(thread, WARP, count));
  } else if (thread < job->threads) {
    write_flat_items(masked, copies, width, words, 1, job, buffers,
                     leftover_flat_item(job, thread, count));
  }
}
