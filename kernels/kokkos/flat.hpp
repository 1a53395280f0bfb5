/// \file
/// The kernel for a flat job.
#pragma once

#include "kernels/grid/kernel_list.hpp"
#include "kernels/kokkos/flat_items.hpp"

namespace stridefill::detail::grid {

/// Writes a full warp's pixels with neighbouring threads on neighbouring words. Threads that kept
/// their own pixels would write into each sector three times.
template <class Warp, bool Copies, int Width, int Words, int Count>
KOKKOS_FORCEINLINE_FUNCTION void deal_words(const FlatJob& job, uint32_t lane,
                                            const FlatItems<Warp, Width, Words, Count>& pixels) {
  constexpr uint32_t warp_threads = 1U << Warp::shift;
  FlatItems<Warp, Width, 1, Count * Words> dealt;
  STRIDEFILL_UNROLL
  for (uint32_t turn = 0; turn < Words; ++turn) {
    const uint32_t owner = (turn * warp_threads + lane) / Words;
    const uint32_t word = (turn * warp_threads + lane) % Words;
    const Word<Width> value = Copies ? Word<Width>{} : flat_value_word<Width>(job, word);
    STRIDEFILL_UNROLL
    for (uint32_t k = 0; k < Count; ++k) {
      const uint32_t i = k * Words + turn;
      const FlatPlace& own = pixels.places[k];
      dealt.places[i].dst =
          Warp::from_lane(pixels.is_selected[k] ? own.dst : STRIDEFILL_NO_FLAT_PLACE, owner) + word;
      if (Copies) dealt.places[i].src = Warp::from_lane(own.src, owner) + word;
      dealt.is_selected[i] = dealt.places[i].dst < STRIDEFILL_NO_FLAT_PLACE;
      dealt.words[i][0] = value;
    }
  }
  if (Copies) dealt.take_source(job);
  dealt.store_selected(job);
}

/// Writes one thread's items, from number `first` on.
template <class Warp, bool Masked, bool Copies, int Width, int Words, int Count>
KOKKOS_FORCEINLINE_FUNCTION void write_flat_items(const FlatJob& job, uint32_t first) {
  constexpr uint32_t warp_threads = 1U << Warp::shift;
  // A thread has several items only in a full warp, and only that can vote.
  constexpr bool can_vote = Masked && Count > 1;
  FlatItems<Warp, Width, Words, Count> items;
  place_flat_items(&job, first, warp_threads, Count, items.places);
  if (!Masked) {
    items.select_all();
  } else if (job.inputs_leave_first) {
    items.template select_by_mask<true>(job);
  } else {
    items.template select_by_mask<false>(job);
  }

  if (job.prefetch == prefetch_selected || (can_vote && job.prefetch == prefetch_unless_in_run &&
                                            holds_for_many<Warp>(!items.is_selected[0]))) {
    items.prefetch_selected_items(job);
  } else if (!Masked && job.prefetch == prefetch_ends) {
    items.prefetch_ends_of_runs(job, first);
  }

  if constexpr (can_vote && Words > 1) {
    if (job.deals_words && holds_for_many<Warp>(items.is_selected[0])) {
      return deal_words<Warp, Copies>(job, first % warp_threads, items);
    }
  }
  if (Copies) {
    items.take_source(job);
  } else {
    items.take_value(job, first);
  }
  items.store_selected(job);
}

/// The functor for the flat kernel of this number in `kernel_list.hpp`.
template <class Warp, int Number>
struct Flat {
  static constexpr bool masked = flat_work_of_kernel(Number).which == which_masked;
  static constexpr bool copies = flat_work_of_kernel(Number).what == what_source;
  static constexpr int width = flat_shape_of_kernel(Number).width;
  static constexpr int words = flat_shape_of_kernel(Number).words;
  static constexpr int count = flat_shape_of_kernel(Number).items;

  FlatJob job;

  KOKKOS_FORCEINLINE_FUNCTION void operator()(uint32_t thread) const {
    if (count == 1 || thread < job.full_threads) {
      const uint32_t first = first_flat_item(thread, 1U << Warp::shift, count);
      write_flat_items<Warp, masked, copies, width, words, count>(job, first);
    } else {
      const uint32_t item = leftover_flat_item(&job, thread, count);
      write_flat_items<Warp, masked, copies, width, words, 1>(job, item);
    }
  }
};

}  // namespace stridefill::detail::grid
